"""One model attempt on the terminal: the prompt as the model read it, and the raw reply."""

import json
import textwrap
from collections.abc import Iterator

from pokelog.cli.terminal import Terminal
from pokelog.harness.calls import Attempt
from pokelog.text import one_line

_ONE_LINE = 400  # characters of JSON


def show_attempt(terminal: Terminal, number: int, attempt: Attempt) -> None:
    outcome = attempt.outcome
    facts = [outcome.verdict, outcome.detail, outcome.served and f"served by {outcome.served}"]
    facts.append(f"{outcome.milliseconds:,} ms")
    if usage := outcome.usage:
        facts.append(f"{usage.input:,} tokens in, {usage.output:,} out")
    if outcome.probabilities == "rejected":
        facts.append("probabilities rejected")
    terminal.line()
    heading = f"Attempt {number}, {outcome.model}: {'; '.join(filter(None, facts))}"
    terminal.line(one_line(heading), "bold")
    reply = "Raw reply (cut off at 1 MB):" if outcome.cut else "Raw reply:"
    for title, text in (("Request:", _legible(attempt.request)), (reply, attempt.reply)):
        terminal.line(title)
        # Indented, so that a model's text cannot pass for one of our lines.
        terminal.line(textwrap.indent(text or "(none)", "  | ", lambda _: True))


def _legible(request: str) -> str:
    """A JSON body field by field, with its texts unescaped. `export` has the bytes."""
    try:
        return "\n".join(_fields("", json.loads(request)))
    except (ValueError, RecursionError):
        return request


def _fields(path: str, value: object) -> Iterator[str]:
    compact = json.dumps(value, ensure_ascii=False)
    whole = len(compact) <= _ONE_LINE and "\\n" not in compact
    if isinstance(value, str) and not whole:
        yield f"[{path}]\n{value}"
    elif isinstance(value, dict | list) and not whole:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{path}.{key}" if path else str(key), item)
    else:
        yield f"[{path}] {compact}"
