"""The paired difference between two agents, and how many more games would settle it."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple, Self

from pokelog.analysis.luck import luck_note, luck_of
from pokelog.analysis.ratios import Difference, Ratios, Sums, paired_difference, sample_of
from pokelog.analysis.scorer import Column, Report, Row, ScoredGame, Scorer
from pokelog.errors import did_you_mean
from pokelog.hashing import short_hash
from pokelog.log.events import Setup
from pokelog.log.identity import teams_hash
from pokelog.log.positions import is_answer


class Measure(NamedTuple):
    sign: int  # 1 where more is better
    typical: float  # a large difference in one game or decision, in points


MEASURES: Final = {
    "win rate": Measure(1, 100),
    "adjusted win rate": Measure(1, 100),
    "regret": Measure(-1, 10),
    "regret with fallbacks": Measure(-1, 10),
}
_SUITE: Final = ""  # the opponent in an answer to a position

COLUMNS = (
    Column("agent", "Agent"),
    Column("other", "Other"),
    Column("measure", "Measure"),
    Column("basis", "On"),
    Column("games", "Games", ","),
    Column("difference", "Difference", "+.1f"),
    Column("low", "95%", ".1f", until="high"),
    Column("better", "Better"),
    Column("games_needed", "More needed", ","),
)
NOTE = (
    "The agent's figure less the other's, in percentage points, over only the seeds and teams, or "
    "the positions, that both played. More needed is how many more games (or positions) give an "
    "80% chance of separating them, if the true difference is the one seen: a rough guide. "
    "Intervals make no allowance for the number of rows, or for stopping at the first clear one."
)


class Compare(Scorer):
    """`a` and `b` choose agents by label. `luck` and `regret` add those measures for games."""

    scope = "pairs_and_answers"
    takes_unjudged = True

    def __init__(self, a: str = "", b: str = "", luck: bool = False, regret: bool = False) -> None:
        if a and a == b:
            raise ValueError("a and b must be two different agents")
        self.chosen = [name for name in (a, b) if name]
        self.with_luck = luck
        self.needs = "judgements" if regret else "decisions" if luck else "results"
        self.scores: Ratios[tuple[str, str, str]] = Ratios()  # by measure, agent and opponent

    def add(self, pair: Sequence[ScoredGame]) -> None:
        first = pair[0].record
        if is_answer(first.start):
            self._add_regret(pair[0], sample_of(first), (_SUITE, _SUITE))
            return
        # Every matchup of a tournament plays the same seeds and teams, which make one sample.
        setups = [(teams_hash(each.teams), each.seed, each.told) for each in first.events(Setup)]
        sample = short_hash(setups) if setups else sample_of(first)
        lucks = [luck_of(game.record) if self.with_luck else None for game in pair]
        for game, luck in zip(pair, lucks, strict=True):
            opponents = game.agents[::-1]
            for seat, agent in enumerate(game.agents):
                points = game.record.points(seat)
                self.scores.add(("win rate", agent, opponents[seat]), sample, 100 * points)
                if luck:
                    key = ("adjusted win rate", agent, opponents[seat])
                    self.scores.add(key, sample, 100 * (points - luck[seat]))
            if self.needs == "judgements":
                self._add_regret(game, sample, opponents)

    def _add_regret(self, game: ScoredGame, sample: str, opponents: Sequence[str]) -> None:
        for decision in game.live:
            seats = (game.agents[decision.seat], opponents[decision.seat])
            self.scores.add(("regret with fallbacks", *seats), sample, 100 * decision.regret)
            if decision.choice.by == "agent":
                self.scores.add(("regret", *seats), sample, 100 * decision.regret)

    def merge(self, other: Self) -> None:
        self.scores.merge(other.scores)

    def report(self) -> Report:
        opponents: defaultdict[str, set[str]] = defaultdict(set)
        for _, agent, opponent in self.scores:
            opponents[agent].add(opponent)
        rows = [
            row
            for first, second in self._couples()
            for basis, meetings in _bases(first, second, opponents)
            for row in self._rows(first, second, basis, meetings)
        ]
        notes = [NOTE, luck_note()] if self.with_luck else [NOTE]
        warnings = [
            f"compare found no agent labelled {name}.{did_you_mean(name, opponents)}"
            for name in self.chosen
            if name not in opponents
        ]
        if not rows and not warnings:
            notes = ["No two agents met, or played the same seeds and opponents or positions."]
        return Report(rows, "Paired comparison", COLUMNS, notes, warnings)

    def _couples(self) -> list[tuple[str, str]]:
        """Those who met, or met a third in one sample: not every two strangers of a ladder."""
        met: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        couples = set()
        for key in self.scores:
            _, agent, opponent = key
            if opponent != _SUITE and agent < opponent:
                couples.add((agent, opponent))
            for sample in self.scores[key]:
                met[opponent, sample].add(agent)
        for agents in set(map(frozenset, met.values())):
            couples.update(itertools.combinations(sorted(agents), 2))
        return sorted(
            (second, first) if self.chosen[:1] == [second] else (first, second)
            for first, second in couples
            if set(self.chosen) <= {first, second}
        )

    def _rows(
        self, first: str, second: str, basis: str, meetings: list[tuple[str, str]]
    ) -> Iterator[Row]:
        def pooled(measure: str) -> tuple[Sums, Sums]:
            return _pooled(
                (self.scores[measure, first, ours], self.scores[measure, second, theirs])
                for ours, theirs in meetings
            )

        played = pooled("win rate")
        seats_a_game = 2 if basis == "each other" else 1
        for measure, (_, typical) in MEASURES.items():
            sums = pooled(measure)
            if measure == "regret with fallbacks" and sums == pooled("regret"):
                continue
            if difference := paired_difference(*sums, typical, top=100.0):
                seats = sum(each[sample][1] for each in played if each for sample in sums[0])
                games = seats // seats_a_game or difference.samples
                yield _row(first, second, measure, basis, difference, games)


def _bases(
    first: str, second: str, opponents: dict[str, set[str]]
) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each way to compare them, with the opponent that each had."""
    shared = sorted((opponents[first] & opponents[second]) - {first, second})
    yield "each other", [(second, first)]
    yield "positions" if shared == [_SUITE] else "same opponents", [(foe, foe) for foe in shared]


def _pooled(meetings: Iterable[tuple[Sums, Sums]]) -> tuple[Sums, Sums]:
    """Adds up the opponents. Against each, only the samples that both agents have count."""
    pools: tuple[dict[str, tuple[int, int]], ...] = ({}, {})
    for both in meetings:
        for sample in both[0].keys() & both[1].keys():
            for pool, sums in zip(pools, both, strict=True):
                total, count = pool.get(sample, (0, 0))
                pool[sample] = (total + sums[sample][0], count + sums[sample][1])
    return pools[0], pools[1]


def _row(
    first: str, second: str, measure: str, basis: str, difference: Difference, games: int
) -> Row:
    better, needed = "unclear", None
    if difference.is_clear:
        better, needed = first if MEASURES[measure].sign * difference.value > 0 else second, 0
    elif difference.samples_needed is not None:
        more = max(difference.samples_needed - difference.samples, 1)
        needed = math.ceil(more * games / difference.samples)
    return {
        "agent": first,
        "other": second,
        "measure": measure,
        "basis": basis,
        "samples": difference.samples,
        "games": games,
        "agent_value": difference.first,
        "other_value": difference.second,
        "difference": difference.value,
        "low": difference.low,
        "high": difference.high,
        "separated": difference.is_clear,
        "better": better,
        "games_needed": needed,
    }
