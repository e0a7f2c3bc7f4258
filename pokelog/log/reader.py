"""Reads one log file as a stream of games, with what is wrong with it."""

import os
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from typing import IO, Annotated, Any, Final, Literal, TypeVar

import attrs
import msgspec

from pokelog.errors import Failure
from pokelog.log.events import (
    FORMAT,
    Event,
    Footer,
    GameEnded,
    GameEvent,
    GameStarted,
    Header,
    Step,
    Steps,
    tag_of,
)
from pokelog.log.frames import Frame, Gap, read_frames
from pokelog.text import counted

E = TypeVar("E", bound=Event)

_STARTED: Final = tag_of(GameStarted)
_ENDED: Final = tag_of(GameEnded)
_FOOTER: Final = tag_of(Footer)
_HEADER: Final = tag_of(Header)
_DECODE_ERRORS: Final = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Problem(msgspec.Struct, frozen=True):
    kind: Literal["empty", "torn", "foreign", "newer", "unreadable", "damaged"]
    file: str
    message: str  # follows the file's name
    offset: int | None = None

    @property
    def is_loss(self) -> bool:
        """An empty file or a torn end is only what a crash leaves behind."""
        return self.kind not in ("empty", "torn")

    def __str__(self) -> str:
        return f"{self.file} {self.message}"


class BadGame(Failure):
    """A game whose frames are whole, but whose events make no sense or do not replay."""


@attrs.define
class GameRecord:
    """One game's events in one file. All but the first and last are decoded on demand."""

    path: Path
    start: GameStarted
    first_byte: int
    last_byte: int
    raw: list[tuple[str, memoryview]]  # every event, with its tag
    end: GameEnded | None = None  # None: unfinished, or cut short by damage
    damaged: bool = False  # events were lost; it holds only those from before the loss

    @property
    def id(self) -> str:
        return self.end.digest if self.end else self.start.slot

    def events(self, kind: type[E]) -> list[E]:
        tag = tag_of(kind)
        try:
            return [_decoder(kind).decode(data) for each, data in self.raw if each == tag]
        except _DECODE_ERRORS as error:
            raise BadGame(f"Game {self.id} has an unreadable {tag} event: {error}.") from error

    def steps(self) -> list[Step]:
        return [step for event in self.events(Steps) for step in event.steps]

    def all_events(self, kinds: tuple[type[Event], ...]) -> list[GameEvent]:
        """Its events of these kinds, in order."""
        decoded = {tag_of(kind): iter(self.events(kind)) for kind in kinds}
        events = (next(decoded[tag]) for tag, _ in self.raw if tag in decoded)
        return [event for event in events if isinstance(event, GameEvent)]

    def points(self, seat: int) -> float:
        """1 for a win, a half for a draw, 0 for a loss."""
        assert self.end is not None
        return 0.5 if self.end.winner is None else float(self.end.winner == seat)


class _Envelope(msgspec.Struct, gc=False):
    type: str
    game: Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)] = 0


class _Version(msgspec.Struct):
    """All that is promised of a header in every format."""

    format: int
    writer: str = "an unknown program"


@cache
def _decoder(kind: type[Any]) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)


def read_file(path: Path) -> Iterator[GameRecord | Problem]:
    """Finished games as they end, then unfinished ones. It never raises for a bad file."""
    try:
        with path.open("rb") as file:
            yield from _read_whole(path, file)
    except OSError as error:
        yield Problem("unreadable", str(path), f"cannot be read: {error.strerror}.")


def read_span(path: Path, start: int, end: int, games: Container[int]) -> Iterator[GameRecord]:
    """The games with these numbers, from bytes where an earlier reading found them."""
    assembler = _Assembler(path, games)
    with path.open("rb") as file:
        for part in read_frames(file, start, end):
            yield from (item for item in assembler.feed(part) if isinstance(item, GameRecord))
    yield from assembler.unfinished()


def _read_whole(path: Path, file: IO[bytes]) -> Iterator[GameRecord | Problem]:
    size = file.seek(0, os.SEEK_END)
    if refusal := _refusal(path, file, size):
        yield refusal
        return
    assembler = _Assembler(path)
    for part in read_frames(file, 0, size):
        yield from assembler.feed(part)
    yield from assembler.unfinished()
    yield from assembler.problems()


def _refusal(path: Path, file: IO[bytes], size: int) -> Problem | None:
    """Why this is no file for us. One whose header is damaged still shows its events."""
    if size == 0:
        return Problem("empty", str(path), "is empty, so it was passed over. It can be deleted.")
    for part in read_frames(file, 0, min(size, 1 << 20)):
        if isinstance(part, Gap):
            if part.torn and size < 256:
                return None
            continue
        try:
            envelope = _decoder(_Envelope).decode(part.events[0])
            if envelope.type == _HEADER:
                version = _decoder(_Version).decode(part.events[0])
                return _newer(path, version) if version.format > FORMAT else None
        except _DECODE_ERRORS:
            break
        if part.start > 0:
            return None
        break
    message = "is not a pokelog log, so it was passed over. Logs are written by `pokelog record`."
    return Problem("foreign", str(path), message)


def _newer(path: Path, version: _Version) -> Problem:
    return Problem(
        "newer",
        str(path),
        f"is in the newer log format {version.format}, written by {version.writer[:80]}. "
        f"This pokelog reads format {FORMAT}: upgrade it to read the file.",
    )


class _Assembler:
    """Sorts interleaved events into games."""

    def __init__(self, path: Path, wanted: Container[int] | None = None) -> None:
        self.path = path
        self.wanted = wanted
        self.open: dict[int, GameRecord] = {}
        self.whole_until: dict[int, int] = {}  # events that an open game had before any damage
        self.gaps: list[Gap] = []
        self.highest_game = 0
        self.has_footer = False  # without one, lost frames may have held games we never hear of
        self.intact_games = 0

    def feed(self, part: Frame | Gap) -> Iterator[GameRecord]:
        if isinstance(part, Gap):
            self._note(part)
            return
        read_envelope = _decoder(_Envelope).decode
        for data in part.events:
            try:
                envelope = read_envelope(data)
                finished = self._take(envelope.type, envelope.game, data, part)
            except _DECODE_ERRORS:
                self._note(Gap(part.start, part.end, "an event is unreadable", torn=False))
            else:
                if finished is not None:
                    yield finished

    def _note(self, gap: Gap) -> None:
        if not self.gaps or self.gaps[-1] != gap:
            self.gaps.append(gap)
        if not gap.torn:
            for game, record in self.open.items():
                self.whole_until.setdefault(game, len(record.raw))

    def _take(self, tag: str, game: int, data: memoryview, frame: Frame) -> GameRecord | None:
        if game > self.highest_game:
            self.highest_game = game
        record = self.open.get(game)
        if record is None:
            if tag == _STARTED and (self.wanted is None or game in self.wanted):
                start = _decoder(GameStarted).decode(data)
                self.open[game] = GameRecord(
                    self.path, start, frame.start, frame.end, [(tag, data)]
                )
            elif tag == _FOOTER:
                self.highest_game = max(self.highest_game, _decoder(Footer).decode(data).games)
                self.has_footer = True
            return None
        record.last_byte = frame.end
        if tag != _ENDED:
            record.raw.append((tag, data))
            return None
        end: GameEnded = _decoder(GameEnded).decode(data)
        if end.events != len(record.raw):
            if game not in self.whole_until:
                self._note(Gap(frame.start, frame.end, "a game lacks events", torn=False))
            return self._cut_short(game)
        record.raw.append((tag, data))
        record.end = end
        self.intact_games += 1
        self.whole_until.pop(game, None)
        return self.open.pop(game)

    def _cut_short(self, game: int) -> GameRecord:
        record = self.open.pop(game)
        if game in self.whole_until:
            record.damaged = True
            del record.raw[self.whole_until.pop(game) :]
        else:
            self.intact_games += 1
        return record

    def unfinished(self) -> list[GameRecord]:
        return [self._cut_short(game) for game in list(self.open)]

    def problems(self) -> Iterator[Problem]:
        damage = [gap for gap in self.gaps if not gap.torn]
        if damage:
            places = "; ".join(f"bytes {gap.start}-{gap.end}: {gap.reason}" for gap in damage[:3])
            more = f"; and {counted(len(damage) - 3, 'more place')}" if len(damage) > 3 else ""
            lost = counted(max(0, self.highest_game - self.intact_games), "game")
            at_least = "" if self.has_footer else "at least "
            yield Problem(
                "damaged",
                str(self.path),
                f"is damaged ({places}{more}), which lost {at_least}{lost}. The rest were read. "
                "Restore the file, or run the same `record` command to play them again.",
                damage[0].start,
            )
        if self.gaps and self.gaps[-1].torn:
            message = "stops partway through a write, as after a crash. Its whole games were read."
            yield Problem("torn", str(self.path), message, self.gaps[-1].start)
