"""Versioned Jinja templates. A shipped template's text never changes: a new one gets a new name."""

import traceback
from importlib.resources import files
from pathlib import Path

import attrs
import jinja2

from pokelog.errors import WrongCall, did_you_mean
from pokelog.harness.environment import decode_text, read_text
from pokelog.harness.prompts import texts
from pokelog.harness.prompts.brief import WORDING, Brief
from pokelog.hashing import short_hash

DEFAULT = "default-1"

_SHIPPED = {
    file.name.removesuffix(".jinja"): decode_text(file.read_bytes())
    for file in files(__package__).joinpath("templates").iterdir()
}
_END_OF_PREFIX = "\0"
_LONGEST_PROMPT = 500_000


@attrs.frozen
class Prompt:
    prefix: str  # the same all game, so that providers can cache it
    turn: str


class Template:
    """A shipped template's name, or the path of the user's own, which is trusted like code."""

    def __init__(self, name: str) -> None:
        self._name = name
        source = _SHIPPED[name] if name in _SHIPPED else _read(Path(name).expanduser())
        environment = jinja2.Environment(
            loader=jinja2.DictLoader(_SHIPPED),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        try:
            self._template = environment.from_string(source)
        except jinja2.TemplateSyntaxError as error:
            raise WrongCall(f"The template {name}, line {error.lineno}: {error.message}") from error
        # Its path is left out: moving a file does not make another agent.
        extended = [text for shipped, text in sorted(_SHIPPED.items()) if shipped in source]
        digest = short_hash(source, extended, texts.SOURCE, WORDING)[:12]
        self.identity = f"{name if name in _SHIPPED else 'custom'}@{digest}"

    def render(self, brief: Brief, *, list_actions: bool = True) -> Prompt:
        """`list_actions` is false for a provider that takes the actions apart from the text."""
        try:
            text = self._template.render(
                brief=brief,
                observation=brief.observation,
                list_actions=list_actions,
                end_of_prefix=_END_OF_PREFIX,
            )
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
            place = f", line {lines[-1]}" if lines else ""
            raise WrongCall(
                f"The template {self._name}{place}: {error}. docs/models.md lists what it can use."
            ) from error
        prefix, _, turn = text.rpartition(_END_OF_PREFIX)
        if not turn.strip() or len(text) > _LONGEST_PROMPT:
            raise WrongCall(
                f"The template {self._name} must give some text after its prefix, "
                f"and at most {_LONGEST_PROMPT:,} characters in all."
            )
        return Prompt(prefix.replace(_END_OF_PREFIX, "").strip(), turn.strip())


def _read(path: Path) -> str:
    if not path.exists():
        raise WrongCall(
            f"There is no template {path}.{did_you_mean(str(path), _SHIPPED)} "
            f"Give a file, or one of: {', '.join(sorted(_SHIPPED))}."
        )
    return read_text(path, "template")
