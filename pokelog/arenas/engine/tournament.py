"""Records the games that an archive lacks, for agents that cost nothing to ask again."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final

import numpy as np

from pokelog.arenas.engine.play import play_whole
from pokelog.arenas.engine.schedule import Fixture, Tournament
from pokelog.arenas.engine.suite import Exam
from pokelog.log.archive import Archive
from pokelog.log.events import GameEvent
from pokelog.log.writer import LogWriter
from pokelog.parallel import run_tasks

# Damage to a frame, or a crash, costs a batch; so batches are small and brief.
_BATCH_GAMES: Final = 8
_BATCH_SECONDS: Final = 0.25
_FILE_GAMES: Final = 20_000  # files are read in parallel


def missing(tournament: Tournament | Exam, archive: Archive) -> Iterator[list[Fixture]]:
    """For each pair that the archive has not finished, the games still to play."""
    done = np.sort(archive.rows["slot"][archive.rows["finished"]])

    def is_done(fixture: Fixture) -> bool:
        slot = np.uint64(int(fixture.slot, 16))
        place = done.searchsorted(slot)
        return bool(place < len(done) and done[place] == slot)

    for pair in tournament.fixtures():
        if fixtures := [fixture for fixture in pair if not is_done(fixture)]:
            yield fixtures


def record_games(
    pairs: Iterable[Sequence[Fixture]], out: Path, jobs: int, on_saved: Callable[[int], None]
) -> None:
    """Plays the fixtures. `on_saved` is told of games only once they are on the disk."""
    seconds_a_game: dict[frozenset[str], float] = {}

    def batches() -> Iterator[list[Fixture]]:
        batch: list[Fixture] = []
        for pair in pairs:
            batch += pair
            seconds = sum(seconds_a_game.get(_matchup(each), _BATCH_SECONDS) for each in batch)
            if len(batch) >= _BATCH_GAMES or seconds >= _BATCH_SECONDS:
                yield batch
                batch = []
        if batch:
            yield batch

    writer = LogWriter(out)
    try:
        with contextlib.closing(run_tasks(_play_batch, batches(), jobs, ordered=False)) as results:
            for games, timings in results:
                if writer.games >= _FILE_GAMES:
                    writer.close()
                    writer = LogWriter(out)
                writer.write_games(games)
                on_saved(len(games))
                seconds_a_game.update(timings)
    finally:
        writer.close()


def _matchup(fixture: Fixture) -> frozenset[str]:
    return frozenset(entrant.player.id for entrant in fixture.entrants)


def _play_batch(
    fixtures: list[Fixture],
) -> tuple[list[list[GameEvent]], dict[frozenset[str], float]]:
    games, timings = [], {}
    for fixture in fixtures:
        began = time.perf_counter()
        games.append(play_whole(fixture))
        timings[_matchup(fixture)] = time.perf_counter() - began
    return games, timings
