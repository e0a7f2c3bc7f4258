"""Reads Showdown's replays, as a .log, a .json or a saved page, into a game's events."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import attrs
import msgspec

from pokelog.arenas.showdown.settings import has_poke_env
from pokelog.errors import Failure
from pokelog.harness.environment import decode_text
from pokelog.hashing import short_hash
from pokelog.log.events import GameEvent, GameStarted, Received, Room
from pokelog.log.rooms import ARENA, IMPORTED, ending, pin_of, stranger
from pokelog.log.transcript import Transcript

SUFFIXES: Final = (".log", ".json", ".html", ".htm", ".txt")
LARGEST_FILE: Final = 20_000_000

_MOST_LINES: Final = 200_000  # a battle ends in a tie at turn 1,000
_LONGEST_LINE: Final = 100_000
_LONGEST_NAME: Final = 100
_LINES_AN_EVENT: Final = 40  # so that even the longest lines fit the log's limit
_LOG_SCRIPT: Final = re.compile(
    r"""class=["']?(?:battle-log-data|log)["']?[^<>]{0,200}>(?=\s*\|)"""
)


class NoReplay(Failure):
    def __init__(self, path: Path, why: str) -> None:
        super().__init__(f"{path} {why}")


class _Saved(msgspec.Struct):
    log: str | list[str]


@attrs.frozen
class ReplayedGame:
    source: str
    lines: list[str]
    transcript: Transcript

    @property
    def slot(self) -> str:
        """The same for each form in which one battle can be saved."""
        return short_hash(ARENA, IMPORTED, self.transcript.story())

    def events(self) -> list[GameEvent]:
        told, slot = self.transcript, self.slot
        format_ = told.format[:_LONGEST_NAME] or "unknown"
        first, second = (stranger(name[:_LONGEST_NAME], IMPORTED) for name in told.names)
        events: list[GameEvent] = [
            GameStarted(
                slot=slot,
                pair=None,
                started=told.began,
                arena=ARENA,
                format=format_,
                pin=pin_of(format_, IMPORTED),
                players=(first, second),
                pairing=IMPORTED,
            ),
            Room(name=self.source),
        ]
        for start in range(0, len(self.lines), _LINES_AN_EVENT):
            events.append(Received(text="\n".join(self.lines[start : start + _LINES_AN_EVENT])))
        if has_poke_env():
            from pokelog.arenas.showdown.adapter.hindsight import reconstruct

            events += reconstruct(told)
        return [*events, ending(slot, told, ())] if told.over else events


def read_replays(path: Path) -> list[ReplayedGame]:
    """Raises `NoReplay`. A plain log may hold several battles, one after another."""
    games = []
    for lines in _battles(_protocol_lines(path)):
        told = Transcript(lines)
        if told.has_stranger:
            raise NoReplay(path, "is not a battle between two players, which is all that is read.")
        if all(told.names) and any(line.startswith("|switch|") for line in told.lines):
            games.append(ReplayedGame(path.name.encode(errors="replace").decode(), lines, told))
    if not games:
        raise NoReplay(
            path,
            "holds no Showdown battle. Give a replay's .log or .json, or the page that "
            "'Download' saves.",
        )
    return games


def _protocol_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise NoReplay(path, f"cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise NoReplay(path, "is over 20 MB, which no replay is. Check that it is the right file.")
    text = decode_text(data).lstrip()
    if text.startswith("{"):
        try:
            log = msgspec.json.decode(text, type=_Saved).log
        except (msgspec.DecodeError, RecursionError) as error:
            raise NoReplay(path, f"is not a replay's JSON ({error}). Download it again.") from error
        text = (log if isinstance(log, str) else "\n".join(log)).replace("\r\n", "\n")
    elif text.startswith("<"):
        script = _LOG_SCRIPT.search(text)
        text = text[script.end() :].partition("</script")[0].replace("\\/", "/") if script else ""
    lines = [line.strip() for line in text.split("\n", _MOST_LINES)]
    if len(lines) > _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        limits = f"{_MOST_LINES:,} lines, or a line of over {_LONGEST_LINE:,} characters"
        raise NoReplay(path, f"has over {limits}. Check that it is the right file.")
    return lines


def _battles(lines: list[str]) -> Iterator[list[str]]:
    battle: list[str] = []
    for index, line in enumerate(lines):
        # In the simulator's own log, "|split|" is followed by a line in full and its public form.
        is_split = line.startswith("|split|") or (index > 1 and lines[index - 2][:7] == "|split|")
        if line.startswith("|") and not is_split:
            battle.append(line)
        if line.startswith(("|win|", "|tie|")) or line == "|tie":
            yield battle
            battle = []
    yield battle
