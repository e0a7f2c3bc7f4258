"""Each agent's win rate against each opponent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

from pokelog.analysis.scorer import Column, Report, Row, ScoredGame, Scorer
from pokelog.analysis.statistics import (
    Crosstable,
    Floats,
    HeadToHead,
    middle_of,
    seeded_generator,
    wilson,
)

COLUMNS = (
    Column("agent", "Agent"),
    Column("opponent", "Opponent"),
    Column("games", "Games", ","),
    Column("wins", "W", ","),
    Column("losses", "L", ","),
    Column("draws", "D", ","),
    Column("rate", "Rate", ".1%"),
    Column("low", "Wilson 95%", ".1%", until="high"),
    Column("pair_low", "By pairs 95%", ".1%", until="pair_high"),
)
NOTE = (
    "A draw is half a win. Wilson's interval treats games as independent; the other resamples "
    "seat-swapped pairs, whose games share teams and dice."
)


class WinRate(Scorer):
    def __init__(self) -> None:
        self.crosstable = Crosstable()

    def add(self, pair: Sequence[ScoredGame]) -> None:
        self.crosstable.add(pair)

    def merge(self, other: Self) -> None:
        self.crosstable.merge(other.crosstable)

    def report(self) -> Report:
        rows = []
        for agent, opponent, results in self.crosstable:
            resampled = results.resampled_rates(seeded_generator())
            rows.append(_row(agent, opponent, results, resampled))
            rows.append(_row(opponent, agent, results.reversed(), 1 - resampled))
        rates = defaultdict(list)
        for row in rows:
            rates[row["agent"]].append(row["rate"])
        strength = {agent: sum(each) / len(each) for agent, each in rates.items()}
        rows.sort(key=lambda row: (-strength[row["agent"]], row["agent"], row["rate"]))
        return Report(rows, "Win rate", COLUMNS, notes=[NOTE])


def _row(agent: str, opponent: str, results: HeadToHead, resampled: Floats) -> Row:
    rate = results.points / results.games
    low, high = wilson(results.points, results.games)
    pair_low, pair_high = middle_of(resampled, rate)
    return {
        "agent": agent,
        "opponent": opponent,
        "games": results.games,
        "wins": results.outcomes[1.0],
        "losses": results.outcomes[0.0],
        "draws": results.outcomes[0.5],
        "rate": rate,
        "low": low,
        "high": high,
        "pairs": results.shares.total(),
        "pair_low": pair_low,
        "pair_high": pair_high,
    }
