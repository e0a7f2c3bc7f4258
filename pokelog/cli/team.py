"""`pokelog team`: check team files, and print the shipped teams to start from."""

import json
from pathlib import Path

import click
import msgspec

from pokelog.errors import WrongCall, unknown
from pokelog.teams.checking import CheckedTeam
from pokelog.teams.files import check_path
from pokelog.teams.writer import export_teams
from pokelog.text import counted, one_line
from pokelog_engine.dex import DEX, to_id
from pokelog_engine.editions import EDITIONS
from pokelog_engine.teams.picks import Pick, Team
from pokelog_engine.teams.shipped import game_plans, shipped_teams

_edition_option = click.option(
    "--edition",
    type=click.Choice(list(EDITIONS), case_sensitive=False),
    default="v1",
    show_default=True,
    help="v1 has no items or spreads; v2 adds items; v3 adds EVs, IVs and natures.",
)


@click.group()
def team() -> None:
    """Check team files, or print a shipped team to start from."""


@team.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@_edition_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
)
def check(file: Path, edition: str, form: str) -> None:
    """List every problem of the teams in FILE. Exits with 1 if any team is illegal.

    FILE holds Showdown's export (old or new), its packed form, a backup of several teams, or
    JSON. It may also be a folder of such files, or - for standard input.
    """
    reading = check_path(file, edition)
    for note in reading.notes:
        click.echo(f"Note: {note}", err=True)
    if form == "json":
        teams = [_as_json(checked) for checked in reading.teams]
        click.echo(json.dumps({"edition": edition, "teams": teams, "notes": reading.notes}))
    else:
        click.echo("\n".join(_as_text(checked, edition) for checked in reading.teams))
    if not all(checked.legal for checked in reading.teams):
        click.get_current_context().exit(1)


@team.command()
@click.argument("name", required=False)
@_edition_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["showdown", "json", "list"], case_sensitive=False),
    default="showdown",
    show_default=True,
    help="Showdown's export, JSON, or a list of names with each team's plan.",
)
def show(name: str | None, edition: str, form: str) -> None:
    """Print the shipped team NAME, or all eight, in a form that `--teams` reads.

    \b
      pokelog team show --format list
      pokelog team show rain --edition v2 > rain.txt
    """
    shipped = shipped_teams(edition)
    teams = [each for each in shipped if name is None or to_id(name) == to_id(each.name)]
    if not teams:
        raise _no_such_team(name or "", edition)
    if form == "json":
        click.echo(msgspec.json.format(msgspec.json.encode({"teams": teams}).decode()))
    elif form == "list":
        plans = game_plans(edition)
        for each in teams:
            click.echo(f"{each.name}: {_roster(each)}\n  {plans[each.name]}")
    else:
        click.echo(export_teams(teams), nl=False)


def _no_such_team(name: str, edition: str) -> WrongCall:
    for other in EDITIONS:
        if to_id(name) in map(to_id, game_plans(other)):
            return WrongCall(f"No {edition} team is called '{name}'. Try --edition {other}.")
    return unknown(f"{edition} team", name, game_plans(edition))


def _roster(team: Team) -> str:
    return ", ".join(DEX.species[pick.species].name for pick in team.picks)


def _as_text(checked: CheckedTeam, edition: str) -> str:
    name = one_line(checked.team.name)
    if checked.legal:
        return f"{name}: legal in {edition} ({_roster(checked.team)})"
    verdict = f"{name}: not legal in {edition}, {counted(len(checked.findings), 'problem')}"
    return "\n  ".join([verdict, *checked.problem_lines()])


def _as_json(checked: CheckedTeam) -> dict[str, object]:
    return {
        "name": checked.team.name,
        "file": checked.source,
        "line": checked.line,
        "legal": checked.legal,
        "problems": [
            {"line": line, **msgspec.structs.asdict(problem), "message": str(problem)}
            for line, problem in checked.findings
        ],
        "picks": [_pick_as_json(pick) for pick in checked.team.picks],
    }


def _pick_as_json(pick: Pick) -> dict[str, object]:
    """Every field, as ids, also for names outside the pool."""
    return {
        "species": to_id(pick.species),
        "moves": [to_id(move) for move in pick.moves],
        "ability": to_id(pick.ability),
        "gender": pick.gender,
        "item": to_id(pick.item),
        "nature": to_id(pick.nature),
        "evs": msgspec.to_builtins(pick.evs),
        "ivs": msgspec.to_builtins(pick.ivs),
    }
