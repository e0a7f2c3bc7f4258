"""Runs an audit's checks in turn."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final

from pokelog.analysis.audit import ranking, strength
from pokelog.analysis.audit.figures import Figure
from pokelog.analysis.audit.games import Ground, Played
from pokelog.analysis.audit.luck import luck_adjustment
from pokelog.analysis.audit.plan import CLOSE_POOL, CLOSE_SPAN, WIDE_POOL, Size
from pokelog.analysis.audit.playouts import played_out
from pokelog.analysis.audit.sampling import Sampled, judge_sample
from pokelog.analysis.scorer import Row

SMALLER_CHECKS: Final = ("strength", "wide")
CHECKS: Final = (
    *SMALLER_CHECKS,
    "agreement",
    "close",
    "playouts",
    "luck",
    "faults",
    "budget",
    "depth",
)


class Audit:
    def __init__(self, judge: str, ground: Ground, size: Size) -> None:
        self.judge, self.ground, self.size = judge, ground, size
        self.agents: list[Row] = []  # each pool's ratings and regrets, as they are measured

    def run(self, checks: Sequence[str]) -> Iterator[Figure]:
        for check in checks:
            yield from getattr(self, f"_{check}")()

    @cached_property
    def _wide_games(self) -> Played:
        return self.ground.play(WIDE_POOL, self.size.a_pairing)

    @cached_property
    def _wide_sample(self) -> list[Sampled]:
        return judge_sample(self.ground, self._wide_games, self.judge, self.size.decisions)

    def _list(self, name: str, specs: Sequence[str], pool: ranking.Pool) -> None:
        ratings, regrets = pool.ratings(pool.rows), pool.mean_regrets(pool.rows, 0)
        self.agents += [
            {"pool": name, "agent": spec, "elo": 1500 + elo, "regret": regret}
            for elo, regret, spec in sorted(
                zip(ratings.tolist(), regrets.tolist(), specs, strict=True)
            )[::-1]
        ]

    def _strength(self) -> Iterator[Figure]:
        return strength.against_heuristic(self.ground, self.size)

    def _budget(self) -> Iterator[Figure]:
        return strength.by_budget(self.ground, self.size)

    def _depth(self) -> Iterator[Figure]:
        return strength.by_depth(self.ground, self.size)

    def _wide(self) -> Iterator[Figure]:
        pool = ranking.pool_of(self._wide_games, [self._wide_sample])
        self._list("wide", WIDE_POOL, pool)
        yield ranking.span(pool, "wide", None)
        yield ranking.correlation(pool, "wide", self.ground.setting.wide_correlation)
        if self.ground.setting.is_main:
            yield ranking.noise(self._wide_sample)

    def _agreement(self) -> Iterator[Figure]:
        other = "mcts" if self.judge.partition(",")[0] == "expectimax" else "expectimax"
        second = judge_sample(self.ground, self._wide_games, other, self.size.decisions)
        yield ranking.agreement(
            ranking.pool_of(self._wide_games, [self._wide_sample, second]), other
        )

    def _close(self) -> Iterator[Figure]:
        played = self.ground.play(CLOSE_POOL, self.size.a_pairing)
        sample = judge_sample(self.ground, played, self.judge, self.size.decisions)
        pool = ranking.pool_of(played, [sample])
        self._list("close", CLOSE_POOL, pool)
        yield ranking.span(pool, "close", CLOSE_SPAN)
        yield ranking.correlation(pool, "close", 0.75)

    def _playouts(self) -> Iterator[Figure]:
        return played_out(self.ground, self._wide_games, self._wide_sample, self.size.playouts)

    def _luck(self) -> Iterator[Figure]:
        return luck_adjustment(self.ground, self.size.luck_games)

    def _faults(self) -> Iterator[Figure]:
        from pokelog.analysis.taxonomy.proof import measure_faults

        games = self.size.fault_games
        for each in measure_faults(games=games, seed=self.ground.seed, jobs=self.ground.jobs):
            check = f"Taxonomy: {each.kind}, a faulty agent's rate over its twin's"
            yield Figure(
                check, each.ratio, each.low, each.high, f"{games} games", 3.0, format=".1f"
            )
