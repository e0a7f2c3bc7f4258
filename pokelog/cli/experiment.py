"""`--config FILE`: a TOML file that gives a command's arguments. The command line overrides it."""

import tomllib
from pathlib import Path
from typing import Any

import click

from pokelog.errors import WrongCall, unknown
from pokelog.harness.environment import read_text

_AGENT_LISTS = ("agents", "against")


def _load(ctx: click.Context, own: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        table = tomllib.loads(read_text(path, "config file"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise WrongCall(f"{path} is not valid TOML: {error}.") from error
    parameters = {each.name: each for each in ctx.command.params if each.name and each is not own}
    defaults = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in parameters:
            raise unknown(f"setting in {path}:", key, parameters)
        try:
            defaults[name] = _as_typed(parameters[name], value)
            parameters[name].type_cast_value(ctx, defaults[name])
        except click.BadParameter as error:
            raise WrongCall(f"{path}, setting {key}: {error.message}") from error
    ctx.default_map = defaults


def _as_typed(parameter: click.Parameter, value: Any) -> str | list[str]:
    """The value as the text that the command line would hold, so that one check serves both."""
    if not (parameter.multiple or parameter.nargs == -1):
        return _word(value)
    if parameter.name in _AGENT_LISTS:
        return [_spec(each) for each in (value if isinstance(value, list) else [value])]
    if isinstance(value, dict):
        return [f"{key}={_word(each)}" for key, each in value.items()]
    return [_word(each) for each in (value if isinstance(value, list) else [value])]


def _spec(agent: Any) -> str:
    if not isinstance(agent, dict):
        return _word(agent)
    options = {key: _word(value) for key, value in agent.items()}
    if "agent" not in options:
        raise click.BadParameter('each table needs a line like agent = "openai/MODEL".')
    for key, value in options.items():
        if "," in value and key != "agent":
            raise click.BadParameter(f"{key} cannot hold a comma.")
    return ",".join([options.pop("agent"), *(f"{key}={value}" for key, value in options.items())])


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | dict):
        raise click.BadParameter("expected one value, not a list or a table.")
    return str(value)


config_option = click.option(
    "--config",
    type=Path,
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_load,
    help="A TOML file that sets the agents and any of these options.",
)
