"""Bradley-Terry ratings on the Elo scale, fitted to all games at once."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Final, Self

import numpy as np

from pokelog.analysis.scorer import Column, Report, Row, ScoredGame, Scorer
from pokelog.analysis.statistics import Crosstable, Floats, HeadToHead, middle_of, seeded_generator

MEAN: Final = 1500
POINTS_A_LOGIT: Final = 400 / math.log(10)

Matchup = tuple[str, str, HeadToHead]

COLUMNS = (
    Column("agent", "Agent"),
    Column("elo", "Elo", ".0f"),
    Column("low", "95%", ".0f", until="high"),
    Column("games", "Games", ","),
)
NOTE = (
    f"Relative to this pool, whose mean is {MEAN}: not comparable with a ladder or another pool. "
    "Bradley-Terry fit; intervals resample seat-swapped pairs."
)


class Elo(Scorer):
    def __init__(self) -> None:
        self.crosstable = Crosstable()

    def add(self, pair: Sequence[ScoredGame]) -> None:
        self.crosstable.add(pair)

    def merge(self, other: Self) -> None:
        self.crosstable.merge(other.crosstable)

    def report(self) -> Report:
        groups = _connected(list(self.crosstable))
        rows = [
            {**row, "group": number}
            for number, group in enumerate(groups, 1)
            for row in _rate(group)
        ]
        notes = [NOTE]
        if extreme := [row["agent"] for row in rows if row["points"] in (0, row["games"])]:
            notes.append(
                f"Won or lost every game: {', '.join(extreme)}. The true gap may be far wider "
                "than the rating and its interval show."
            )
        if len(groups) < 2:
            return Report(rows, "Elo", COLUMNS, notes)
        warning = (
            f"The pool is disconnected: no games link its {len(groups)} groups of agents, so "
            "ratings compare only within a group. Record games between the groups."
        )
        return Report(rows, "Elo", (Column("group", "Group"), *COLUMNS), notes, [warning])


def _connected(matchups: list[Matchup]) -> list[list[Matchup]]:
    groups: list[tuple[set[str], list[Matchup]]] = []
    for matchup in matchups:
        agents, members = set(matchup[:2]), [matchup]
        for linked in [group for group in groups if group[0] & set(matchup[:2])]:
            groups.remove(linked)
            agents |= linked[0]
            members += linked[1]
        groups.append((agents, members))
    return [members for _, members in sorted(groups, key=lambda group: min(group[0]))]


def _rate(matchups: list[Matchup]) -> list[Row]:
    opponents = Counter(agent for matchup in matchups for agent in matchup[:2])
    agents = sorted(opponents)
    signs = np.zeros((len(matchups), len(agents)))
    for row, (agent, opponent, _) in enumerate(matchups):
        signs[row, [agents.index(agent), agents.index(opponent)]] = 1, -1
    # Each agent gets at most one imaginary draw, spread over its opponents. That keeps an unbeaten
    # agent's rating finite without squeezing a large pool together.
    draws = np.array(
        [1 / max(opponents[first], opponents[second]) for first, second, _ in matchups]
    )
    games = np.array([results.games for _, _, results in matchups])
    points = np.array([results.points for _, _, results in matchups])
    ratings = fit(signs, points + draws / 2, games + draws, np.zeros(len(agents)))
    generator = seeded_generator()
    rates = np.column_stack(
        [
            results.resampled_rates(generator, prior=share / 2)
            for (_, _, results), share in zip(matchups, draws, strict=True)
        ]
    )
    resampled = [fit(signs, rate * games + draws / 2, games + draws, ratings) for rate in rates]
    elos = MEAN + POINTS_A_LOGIT * np.array([ratings, *resampled])
    rows: list[Row] = []
    for place, agent in enumerate(agents):
        elo = float(elos[0, place])
        low, high = middle_of(elos[1:, place], elo)
        sign = signs[:, place]
        rows.append(
            {
                "agent": agent,
                "elo": elo,
                "low": low,
                "high": high,
                "games": int(games[sign != 0].sum()),
                "points": float(points[sign > 0].sum() + (games - points)[sign < 0].sum()),
            }
        )
    return sorted(rows, key=lambda row: -round(row["elo"], 6))


def fit(signs: Floats, points: Floats, games: Floats, ratings: Floats) -> Floats:
    """The likeliest ratings, in logits with a mean of 0, by Newton's method from a first guess.

    Each row of `signs` is a matchup: 1 for the agent that took `points`, -1 for its opponent.
    """

    def log_likelihood(guess: Floats) -> float:
        gaps = signs @ guess
        return float(points @ gaps - games @ np.logaddexp(0, gaps))

    for _ in range(200):
        expected = 0.5 + np.tanh(signs @ ratings / 2) / 2
        # Only gaps matter, so the curvature is singular; adding 1 everywhere holds the mean still.
        curvature = (signs.T * (games * expected * (1 - expected) + 1e-12)) @ signs + 1
        step = np.linalg.solve(curvature, signs.T @ (points - games * expected))
        if np.abs(step).max() < 1e-6:
            return np.asarray(ratings + step)
        before = log_likelihood(ratings)
        while np.abs(step).max() > 1e-2 and log_likelihood(ratings + step) < before:
            step /= 2
        ratings = ratings + step
    return ratings
