"""Replays every game of an archive against its log."""

import contextlib
from collections import Counter
from collections.abc import Callable

import msgspec

from pokelog.log.archive import Archive, Batch
from pokelog.log.events import EVENTS
from pokelog.log.reader import BadGame, Problem
from pokelog.log.replay import Replay, why_not_replayable
from pokelog.parallel import run_tasks
from pokelog.text import counted

_GAMES_A_BATCH = 500


class Verdict(msgspec.Struct):
    games: int  # that replayed exactly
    unfinished: int
    damaged: int  # damaged or unreadable files, and games that did not replay
    unchecked: int  # games that this version cannot replay
    problems: list[Problem]
    notes: list[str]


def verify_archive(archive: Archive, jobs: int, on_checked: Callable[[int], None]) -> Verdict:
    problems = list(archive.problems)
    verified = 0
    unchecked: Counter[str] = Counter()
    batches = (batch for _, batch in archive.batches(archive.distinct(), _GAMES_A_BATCH))
    with contextlib.closing(run_tasks(_verify_batch, batches, jobs)) as results:
        for games, failures, skipped in results:
            verified += games - len(failures) - skipped.total()
            unchecked += skipped
            problems += failures
            on_checked(games)
    # A torn end is an unfinished game, even when it took that game's start with it.
    rows = archive.rows
    with_open_games = {str(archive.files[n]) for n in set(rows["file"][~rows["finished"]].tolist())}
    torn = {problem.file for problem in problems if problem.kind == "torn"}
    notes = [f"Could not check {counted(n, 'game')} {why}." for why, n in unchecked.items()]
    return Verdict(
        games=verified,
        unfinished=int((archive.unfinished() & ~rows["damaged"]).sum())
        + len(torn - with_open_games),
        damaged=sum(problem.is_loss for problem in problems),
        unchecked=unchecked.total(),
        problems=problems,
        notes=notes + archive.irregularities(),
    )


def _verify_batch(batch: Batch) -> tuple[int, list[Problem], Counter[str]]:
    failures = []
    skipped: Counter[str] = Counter()
    records = batch.load()
    for record in records:
        if reason := why_not_replayable(record):
            skipped[reason] += 1
            continue
        try:
            record.all_events(EVENTS)
            Replay(record, narrate=False).finish()
        except BadGame as error:
            message = f"holds a bad game. {error}"
            failures.append(Problem("damaged", str(record.path), message, record.first_byte))
    return len(records), failures, skipped
