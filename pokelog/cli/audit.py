"""`pokelog audit`: measures whether a judge's regret can be trusted."""

from pathlib import Path

import attrs
import click
import msgspec

from pokelog.analysis.audit.figures import Figure
from pokelog.analysis.audit.games import Ground
from pokelog.analysis.audit.plan import FULL, QUICK, SETTINGS, SMALLER
from pokelog.analysis.audit.run import CHECKS, SMALLER_CHECKS, Audit
from pokelog.analysis.judgements import DEFAULT_JUDGE, Judgements
from pokelog.analysis.scorer import Column, Row, Table
from pokelog.analysis.tables import cells_of
from pokelog.cli.common import jobs_option, note, note_if_interpreted, progress
from pokelog.cli.terminal import Terminal
from pokelog.errors import Failure, WrongCall
from pokelog.text import counted, printable_json
from pokelog_engine.editions import current_pin

_AGENT_COLUMNS = (
    Column("pool", "Pool"),
    Column("agent", "Agent"),
    Column("elo", "Elo", ".0f"),
    Column("regret", "Regret", ".2f"),
)
_LENIENT = "A quick audit has small samples: a check misses only if its whole interval does."


@click.command()
@click.option(
    "--judge",
    metavar="NAME",
    default=DEFAULT_JUDGE,
    show_default=True,
    help="A judge with any options, or path.py:Name. 'material' is the control.",
)
@click.option("--quick", is_flag=True, help="Small samples, in a few minutes.")
@click.option(
    "--setting",
    type=click.Choice(list(SETTINGS)),
    default="mirror",
    show_default=True,
    help="v1 mirror games get the full audit; the others a smaller one.",
)
@click.option(
    "--check",
    "checks",
    type=click.Choice(CHECKS),
    multiple=True,
    help="Run only this check. May be repeated.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--out",
    type=Path,
    metavar="DIR",
    default=Path("logs/audit"),
    show_default=True,
    help="Where its games are kept, so that the same command continues.",
)
@jobs_option
@click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True
)
def audit(
    judge: str,
    quick: bool,
    setting: str,
    checks: tuple[str, ...],
    seed: int,
    out: Path,
    jobs: int,
    form: str,
) -> None:
    """Measure a judge against results, playouts and another judge. Exits 1 if a bar is missed."""
    info, chosen = Judgements(judge).info, SETTINGS[setting]
    available = CHECKS if chosen.is_main else SMALLER_CHECKS
    if not set(checks) <= set(available):
        raise WrongCall(f"The setting {setting} has only these checks: {', '.join(available)}.")
    note_if_interpreted()
    size = QUICK if quick else FULL if chosen.is_main else SMALLER
    run = Audit(judge, Ground(chosen, seed, out, jobs, progress), size)
    figures = []
    for figure in run.run(list(dict.fromkeys(checks)) or available):
        figures.append(figure)
        note(f"{figure.check}: {figure.value:{figure.format}}")
    pin = str(current_pin(chosen.edition))
    if form == "json":
        rows = [attrs.asdict(each) | {"passed": each.passes(leniently=quick)} for each in figures]
        document = {"judge": info, "pin": pin, "setting": setting, "quick": quick, "seed": seed}
        text = msgspec.json.encode(document | {"rows": rows, "agents": run.agents})
        click.echo(printable_json(msgspec.json.format(text).decode()))
    else:
        terminal = Terminal()
        terminal.table(
            cells_of(
                Table([_row(each, quick) for each in figures]), f"Audit: {setting} (pin {pin})"
            )
        )
        for line in (str(info), *([_LENIENT] if quick else [])):
            terminal.prose(line)
        if run.agents:
            terminal.line()
            terminal.table(cells_of(Table(run.agents, columns=_AGENT_COLUMNS), "The pools"))
    if misses := sum(not each.passes(leniently=quick) for each in figures):
        raise Failure(f"The audit missed {counted(misses, 'bar')}.")


def _row(figure: Figure, quick: bool) -> Row:
    value, low, high = (format(x, figure.format) for x in (figure.value, figure.low, figure.high))
    verdict = "met" if figure.passes() else "MISSED"
    if quick and not figure.passes() and figure.passes(leniently=True):
        verdict = "unclear"
    return {
        "Check": figure.check,
        "Measured": value,
        "95%": f"{low} to {high}",
        "Bar": figure.bar,
        "Verdict": verdict if figure.bar else "",
        "Sample": figure.sample,
    }
