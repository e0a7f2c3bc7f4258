"""Appends events to a new log file. Whatever a call has written is on the disk when it returns."""

import contextlib
import io
import os
import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final, Self

import msgspec

from pokelog import __version__
from pokelog.errors import Failure
from pokelog.log.events import FORMAT, Event, Footer, GameEnded, GameEvent, Header
from pokelog.log.frames import pack

SUFFIX: Final = ".pklog"

_encode = msgspec.msgpack.Encoder().encode


class LogWriter:
    """One new file in a folder, created by the first write. Threads may share a writer."""

    def __init__(self, folder: Path) -> None:
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        self.path = folder / f"{stamp}-{secrets.token_hex(4)}{SUFFIX}"
        self.games = 0
        self._events_so_far: dict[int, int] = {}  # by open game
        self._file: io.FileIO | None = None
        self._size = 0
        self._refusal = ""  # why nothing more can be written
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, events: Sequence[GameEvent]) -> int:
        """Writes a game's first events, and gives the number to `append` the rest under."""
        with self._lock:
            self.write_games([events])
            return self.games

    def append(self, game: int, events: Sequence[GameEvent]) -> None:
        """Only the write itself takes turns, so that many games can wait for the disk at once."""
        with self._lock:
            numbered = self._numbered(game, events)
        self._write_frame(numbered)

    def write_games(self, games: Iterable[Sequence[GameEvent]]) -> None:
        """Writes several games as one frame, which is smaller and faster than a frame each."""
        with self._lock:
            events: list[Event] = []
            for game in games:
                self.games += 1
                self._events_so_far[self.games] = 0
                events += self._numbered(self.games, game)
            self._write_frame(events)

    def close(self) -> None:
        with self._lock:
            if self._file is not None:
                # The games are safe without a footer, so a full disk is no failure here.
                with contextlib.suppress(Failure):
                    self._write_frame([Footer(games=self.games)])
                self._file.close()
                self._file = None
            self._refusal = self._refusal or f"{self.path} is closed."

    def _numbered(self, game: int, events: Sequence[GameEvent]) -> list[Event]:
        numbered: list[Event] = []
        for event in events:
            if isinstance(event, GameEnded):
                count = self._events_so_far.pop(game)
                numbered.append(msgspec.structs.replace(event, game=game, events=count))
            else:
                self._events_so_far[game] += 1
                numbered.append(msgspec.structs.replace(event, game=game))
        return numbered

    def _write_frame(self, events: Sequence[Event]) -> None:
        if not events:
            return
        data = pack(map(_encode, events))
        with self._lock, self._refusing_after_failure():
            if self._refusal:
                raise Failure(self._refusal)
            if self._file is None:
                self._file = _create(self.path)
                header = Header(format=FORMAT, writer=f"pokelog {__version__}")
                data = pack([_encode(header)]) + data
            unwritten = memoryview(data)
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            self._size += len(data)
            descriptor = self._file.fileno()
        with self._refusing_after_failure():
            os.fsync(descriptor)

    @contextlib.contextmanager
    def _refusing_after_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with self._lock:
                self._refusal = (
                    f"Cannot write to {self.path.parent}: {error.strerror}. Games already saved "
                    "are safe. Free some space or choose another folder, then run the command "
                    "again."
                )
                self._discard_partial_frame()
            raise Failure(self._refusal) from error

    def _discard_partial_frame(self) -> None:
        if self._file is not None:
            with contextlib.suppress(OSError):
                self._file.truncate(self._size)
                if not self._size:
                    self._file.close()
                    self.path.unlink()


def _create(path: Path) -> io.FileIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = io.FileIO(path, "x")
    # The file's name must survive a power cut too. Windows cannot open a folder, and need not.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return file
