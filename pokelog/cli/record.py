"""`pokelog record`: plays a tournament into the log."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Final, get_args

import click

from pokelog.arenas.engine.schedule import Pairing, Tournament, matchups
from pokelog.arenas.engine.tournament import missing, record_games
from pokelog.cli.common import RUNS, jobs_option, note, note_if_interpreted, progress, warn
from pokelog.errors import Failure, WrongCall
from pokelog.log.archive import Archive
from pokelog.plugins import installed
from pokelog.teams.files import load_teams
from pokelog.text import command_line, counted
from pokelog_engine.editions import EDITIONS, current_pin
from pokelog_engine.teams.picks import Team
from pokelog_engine.teams.shipped import shipped_teams

BASELINES: Final = ("random", "maxdamage", "heuristic")


@click.command(epilog=f"Installed agents: {', '.join(installed('agent'))}.")
@click.argument("agents", metavar="[AGENT]...", nargs=-1)
@click.option(
    "--against",
    metavar="AGENT",
    multiple=True,
    help="Play each AGENT only against this one, not in a round robin. May be repeated.",
)
@click.option(
    "--games",
    type=click.IntRange(min=1, max=100_000_000),
    metavar="N",
    default=16,
    show_default=True,
    help="Games for each two agents. They come in seat-swapped pairs.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0, max=2**63 - 1),
    metavar="N",
    default=0,
    show_default=True,
    help="Decides the dice and which teams play.",
)
@click.option("--edition", type=click.Choice(list(EDITIONS)), default="v1", show_default=True)
@click.option(
    "--pairing",
    type=click.Choice(get_args(Pairing)),
    default="mirror",
    show_default=True,
    help="One known team for both seats, or two different, hidden ones.",
)
@click.option(
    "--teams",
    metavar="FILE|random",
    show_default="the edition's shipped teams",
    help="A team file or a folder of them, or teams drawn from the set library.",
)
@click.option(
    "--out", type=Path, metavar="DIR", default=RUNS, show_default=True, help="The archive."
)
@jobs_option
def record(
    agents: tuple[str, ...],
    against: tuple[str, ...],
    games: int,
    seed: int,
    edition: str,
    pairing: Pairing,
    teams: str | None,
    out: Path,
    jobs: int,
) -> None:
    """Play a tournament into the log. The same command again plays only what is missing.

    An AGENT is a name with options after commas, such as heuristic,noise=0.1 or
    mcts,iterations=1000,name=strong, or your own class as path.py:Name. With none, random,
    maxdamage and heuristic play.
    """
    tournament = Tournament(
        matchups(agents or BASELINES, against),
        pairs=(games + 1) // 2,
        seed=seed,
        edition=edition,
        pairing=pairing,
        teams=_teams(teams, edition),
    )
    if games % 2:
        note(f"Games come in seat-swapped pairs, so --games {games} plays {games + 1}.")
    _play(tournament, _open_for_writing(out, jobs), out, jobs)


def _teams(source: str | None, edition: str) -> Sequence[Team] | None:
    if source is None:
        return shipped_teams(edition)
    return None if source == "random" else load_teams(Path(source), edition)


def _open_for_writing(out: Path, jobs: int) -> Archive:
    """Finds out now, not after the first game, whether games can be saved."""
    if out.exists() and not out.is_dir():
        raise WrongCall(f"--out needs a folder, but {out} is a file. Name a folder.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise Failure(f"Cannot write to {out}: {error.strerror}. Choose another --out.") from error
    archive = Archive([out], jobs)
    for problem in archive.problems:
        if problem.is_loss:
            warn(str(problem))
    return archive


def _play(tournament: Tournament, archive: Archive, out: Path, jobs: int) -> None:
    total = tournament.games
    due = sum(map(len, missing(tournament, archive))) if len(archive.rows) else total
    if not due:
        click.echo(f"Nothing to play: {out} already has all {counted(total, 'game')}.")
        return
    note_if_interpreted()
    already = f"; {total - due:,} already recorded" if due < total else ""
    pin = current_pin(tournament.edition)
    note(f"Playing {counted(due, 'game')} ({tournament.pairing} pairing, pin {pin}){already}.")
    saved, began = 0, time.monotonic()
    try:
        with progress("Saved", due) as advance:

            def on_saved(games: int) -> None:
                nonlocal saved
                saved += games
                advance(games)

            record_games(missing(tournament, archive), out, jobs, on_saved)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(
            f"Saved {saved:,} of {counted(due, 'game')} to {out}. The same command plays the rest."
        ) from None
    click.echo(f"Saved {counted(saved, 'game')} to {out} in {time.monotonic() - began:.1f} s.")
    where = [] if out == RUNS else [out]
    note(f"Next: {command_line('score', *where, '--scorer', 'winrate', '--scorer', 'elo')}")
