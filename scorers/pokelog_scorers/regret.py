"""Per-move regret: how much win probability a player gave up, by the judge's values."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import Final, Self

import attrs
import numpy as np

from pokelog.analysis.scorer import (
    Column,
    JudgedDecision,
    Report,
    Row,
    ScoredGame,
    Scorer,
    Table,
)
from pokelog.analysis.statistics import ratio_interval

# A game that is as good as won or lost has nothing left to give up, and would flatter bad play.
LIVE: Final = (0.1, 0.9)
WORST_KEPT: Final = 5

COLUMNS = (
    Column("agent", "Agent"),
    Column("mean", "Regret", ".2f"),
    Column("low", "95%", ".2f", until="high"),
    Column("decisions", "Decisions", ","),
    Column("pairs", "Pairs", ","),
)
WORST_COLUMNS = (
    Column("agent", "Agent"),
    Column("regret", "Regret", ".1f"),
    Column("action", "Chose"),
    Column("best", "Judge's best"),
    Column("game", "--game", ".8"),
    Column("turn", "--turn"),
)
NOTE = (
    "Percentage points of win probability given up in a decision; lower is better. Counts an "
    f"agent's own unforced choices while its win probability was {LIVE[0]:.0%} to {LIVE[1]:.0%}. "
    "Intervals resample seat-swapped pairs."
)


@attrs.define
class Tally:
    """One agent's regret: a total and a count of decisions for each pair that had any."""

    totals: "array[float]" = attrs.Factory(lambda: array("d"))
    counts: "array[int]" = attrs.Factory(lambda: array("I"))
    fallbacks: int = 0


class Regret(Scorer):
    needs = "judgements"

    def __init__(self) -> None:
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self.worst: list[Row] = []

    def add(self, pair: Sequence[ScoredGame]) -> None:
        regrets: dict[str, list[float]] = {agent: [] for agent in pair[0].agents}
        for game in pair:
            for decision in game.judged:
                agent = game.agents[decision.seat]
                if decision.choice.by == "fallback":
                    self.tallies[agent].fallbacks += 1
                elif LIVE[0] <= decision.judgement.win_probability <= LIVE[1]:
                    regrets[agent].append(100 * decision.regret)
                    self.worst.append(_example(game, decision))
        for agent, values in regrets.items():
            tally = self.tallies[agent]
            if values:
                tally.totals.append(sum(sorted(values)))
                tally.counts.append(len(values))
        self._keep_worst()

    def merge(self, other: Self) -> None:
        for agent, theirs in other.tallies.items():
            ours = self.tallies[agent]
            ours.totals += theirs.totals
            ours.counts += theirs.counts
            ours.fallbacks += theirs.fallbacks
        self.worst += other.worst
        self._keep_worst()

    def _keep_worst(self) -> None:
        self.worst.sort(key=lambda row: (-row["regret"], row["game"], row["turn"], row["agent"]))
        del self.worst[WORST_KEPT:]

    def report(self) -> Report:
        rows = [_row(agent, tally) for agent, tally in sorted(self.tallies.items())]
        rows.sort(key=lambda row: (row["mean"] is None, row["mean"]))
        notes = [NOTE]
        if failed := [f"{row['agent']} {row['fallbacks']:,}" for row in rows if row["fallbacks"]]:
            notes.append(f"Fallbacks, which are left out: {', '.join(failed)}.")
        if any(row["pairs"] == 1 for row in rows):
            notes.append("One pair says nothing of the spread, so its interval is the whole scale.")
        worst = Table(
            self.worst, "Costliest decisions (see one with pokelog replay)", WORST_COLUMNS
        )
        return Report(rows, "Regret", COLUMNS, notes, tables={"worst": worst})


def _example(game: ScoredGame, decision: JudgedDecision) -> Row:
    return {
        "agent": game.agents[decision.seat],
        "regret": 100 * decision.regret,
        "action": decision.choice.action,
        "best": decision.judgement.best,
        "game": game.record.id,
        "turn": decision.turn,
    }


def _row(agent: str, tally: Tally) -> Row:
    decisions = sum(tally.counts)
    mean = low = high = None
    if decisions:
        mean = float(np.sort(tally.totals).sum()) / decisions
        low, high = ratio_interval(tally.totals, tally.counts) or (0.0, 100.0)
        low, high = min(low, mean), max(high, mean)
    return {
        "agent": agent,
        "decisions": decisions,
        "mean": mean,
        "low": low,
        "high": high,
        "pairs": len(tally.counts),
        "fallbacks": tally.fallbacks,
    }
