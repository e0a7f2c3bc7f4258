import random
from collections import Counter

import numpy as np
import pytest

from pokelog_engine.battle.dice import FOR_ACCURACY, FOR_ROLL
from pokelog_engine.search.dice import StratifiedDice
from pokelog_engine.search.equilibrium import Solver


def solve(games, chances):
    """Each game has a row of payoffs for each of that kind's replies."""
    solver = Solver(len(games))
    solver.begin(games[0].shape[1], len(games))
    for kind, game in enumerate(games):
        for row in game:
            solver.add_reply(kind, chances[kind])
            for action, payoff in enumerate(row):
                solver.set_payoff(action, float(payoff))
    value = solver.solve()
    mix = np.array(list(solver.mix))[: games[0].shape[1]]
    return value, mix, np.array(list(solver.replies))[: sum(map(len, games))]


def test_rock_paper_scissors_is_played_evenly():
    value, mix, replies = solve([np.array([[0.5, 1, 0], [0, 0.5, 1], [1, 0, 0.5]])], [1.0])
    assert value == pytest.approx(0.5)
    assert mix == pytest.approx([1 / 3] * 3)
    assert replies == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize("kinds", [1, 2, 5])
def test_neither_side_can_gain_by_leaving_the_solution(kinds):
    rng = np.random.default_rng(kinds)
    for case in range(300):
        actions = rng.integers(1, 10)
        games = [rng.random((rng.integers(1, 10), actions)) for _ in range(kinds)]
        if case % 2:
            games = [np.round(2 * game) / 2 for game in games]  # full of ties
        chances = rng.dirichlet(np.ones(kinds))
        value, mix, replies = solve(games, list(map(float, chances)))
        assert mix.sum() == pytest.approx(1) and replies.sum() == pytest.approx(1)
        assert min(mix.min(), replies.min()) > -1e-9
        secured = chances @ [(game @ mix).min() for game in games]
        assert secured == pytest.approx(value, abs=1e-6)
        assert (replies @ np.vstack(games)).max() == pytest.approx(value, abs=1e-6)


def draws(dice, seed, sample):
    dice.select(seed, sample)
    return dice.draw(1, 0, FOR_ACCURACY, 100), dice.draw(1, 0, FOR_ROLL, 16)


def test_a_seventy_percent_move_hits_in_seven_samples_of_ten():
    dice = StratifiedDice(10)
    for seed in range(200):
        assert sum(draws(dice, seed, sample)[0] < 70 for sample in range(10)) == 7


def test_each_sample_alone_is_fair_and_its_draws_are_independent():
    dice, rng = StratifiedDice(16), random.Random(0)
    pairs = [draws(dice, rng.getrandbits(40), 3) for _ in range(8000)]
    cells = Counter((accuracy // 25, roll // 4) for accuracy, roll in pairs)
    assert len(cells) == 16
    assert all(420 < count < 580 for count in cells.values())
