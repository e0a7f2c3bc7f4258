"""`pokelog verify`: replays games and checks them against the log."""

from pathlib import Path

import click
import msgspec

from pokelog.analysis.verification import verify_archive
from pokelog.cli.common import RUNS, jobs_option, no_games, note, paths_argument, progress, warn
from pokelog.log.archive import Archive
from pokelog.text import counted, printable_json

_PROBLEMS_SHOWN = 20


@click.command()
@paths_argument
@jobs_option
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)
def verify(paths: tuple[Path, ...], jobs: int, form: str) -> None:
    """Replay every game in log files or folders (by default logs/runs), checking each step.

    Exits with 1 if a file is damaged or unreadable, or a game cannot be replayed as recorded.
    """
    archive = Archive(paths or [RUNS], jobs)
    if not archive.files:
        raise no_games(paths)
    with progress("Checked", int(archive.distinct().sum())) as advance:
        verdict = verify_archive(archive, jobs, advance)
    for problem in verdict.problems[:_PROBLEMS_SHOWN]:
        warn(str(problem))
    if (more := len(verdict.problems) - _PROBLEMS_SHOWN) > 0:
        note(f"--format json lists {counted(more, 'more problem')}.")
    for text in verdict.notes:
        note(text)
    if form == "json":
        click.echo(printable_json(msgspec.json.encode(verdict).decode()))
    else:
        click.echo(
            f"{counted(verdict.games, 'game')} verified in {counted(len(archive.files), 'file')}; "
            f"{verdict.unfinished:,} unfinished, {verdict.damaged:,} damaged."
        )
    if verdict.damaged or verdict.unchecked:
        raise SystemExit(1)
