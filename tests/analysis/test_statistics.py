from collections import Counter

import numpy as np
import pytest
from scipy import stats

from pokelog.analysis.statistics import (
    HeadToHead,
    middle_of,
    ratio_interval,
    seeded_generator,
    wilson,
)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (1, 2), (81, 263), (100, 100)])
def test_wilson_agrees_with_scipy(wins, games):
    reference = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson(wins, games) == pytest.approx((reference.low, reference.high))


def test_the_interval_over_pairs_covers_the_truth_when_a_pairs_games_go_alike():
    """Both games of a pair always go the same way here, so Wilson's interval is too narrow."""
    dice = np.random.default_rng(1)
    covered = Counter()
    for truth in dice.uniform(0.1, 0.9, size=400):
        won = int(dice.binomial(40, truth))
        results = HeadToHead(shares=Counter({1.0: won, 0.0: 40 - won}))
        low, high = middle_of(results.resampled_rates(seeded_generator()), won / 40)
        covered["pairs"] += low <= truth <= high
        low, high = wilson(2 * won, 80)
        covered["games"] += low <= truth <= high
    assert 0.92 < covered["pairs"] / 400 < 0.98
    assert covered["games"] / 400 < 0.9


def test_a_ratios_interval_covers_the_truth_with_few_samples():
    dice = np.random.default_rng(2)
    covered = 0
    for _ in range(200):
        counts = dice.integers(10, 40, size=8)
        low, high = ratio_interval(counts * dice.normal(5, 2, size=8), counts)
        covered += low <= 5 <= high
    assert 0.9 < covered / 200 < 0.99


def test_a_ratios_interval_ignores_order_and_needs_two_samples():
    totals, counts = [3.0, 9.0, -1.0, 4.5, 7.0], [2, 5, 1, 3, 3]
    assert ratio_interval(totals, counts) == ratio_interval(totals[::-1], counts[::-1])
    assert ratio_interval([3.0], [2]) is None
