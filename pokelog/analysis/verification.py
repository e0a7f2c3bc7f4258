"""Replays every game of an archive against its log."""

import contextlib
from collections.abc import Callable

import msgspec

from pokelog.log.archive import Archive, Batch
from pokelog.log.events import EVENTS
from pokelog.log.reader import BadGame, Problem
from pokelog.log.replay import Replay
from pokelog.parallel import run_tasks

_GAMES_A_BATCH = 500


class Verdict(msgspec.Struct):
    games: int  # that replayed exactly
    unfinished: int
    damaged: int  # damaged or unreadable files, and games that did not replay
    problems: list[Problem]
    notes: list[str]


def verify_archive(archive: Archive, jobs: int, on_checked: Callable[[int], None]) -> Verdict:
    problems = list(archive.problems)
    verified = 0
    batches = (batch for _, batch in archive.batches(archive.distinct(), _GAMES_A_BATCH))
    with contextlib.closing(run_tasks(_verify_batch, batches, jobs)) as results:
        for games, failures in results:
            verified += games - len(failures)
            problems += failures
            on_checked(games)
    # A torn end is an unfinished game, even when it took that game's start with it.
    rows = archive.rows
    with_open_games = {str(archive.files[n]) for n in set(rows["file"][~rows["finished"]].tolist())}
    torn = {problem.file for problem in problems if problem.kind == "torn"}
    return Verdict(
        games=verified,
        unfinished=int((archive.unfinished() & ~rows["damaged"]).sum())
        + len(torn - with_open_games),
        damaged=sum(problem.is_loss for problem in problems),
        problems=problems,
        notes=archive.irregularities(),
    )


def _verify_batch(batch: Batch) -> tuple[int, list[Problem]]:
    failures = []
    records = batch.load()
    for record in records:
        try:
            record.all_events(EVENTS)
            Replay(record, narrate=False).finish()
        except BadGame as error:
            failures.append(Problem("damaged", str(record.path), str(error), record.first_byte))
    return len(records), failures
