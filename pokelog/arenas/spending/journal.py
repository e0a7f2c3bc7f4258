"""Writes one game as it is played, and hands back the replies that a resumed game has paid for."""

from collections.abc import Callable, Sequence

import attrs

from pokelog.arenas.spending.gate import Gate
from pokelog.harness.calls import Attempt, Call, Journal
from pokelog.log.attempts import LoggedAttempt, attempts_of, to_event
from pokelog.log.events import EVENTS, GameEvent
from pokelog.log.frames import MAX_FRAME_BYTES
from pokelog.log.packing import Packer
from pokelog.log.reader import GameRecord
from pokelog.log.writer import LogWriter


class GameJournal:
    """For one thread at a time. Nothing is written until a call is made or the game ends."""

    def __init__(
        self, writer: LogWriter, gate: Gate, opening: Sequence[GameEvent] | GameRecord
    ) -> None:
        """An unfinished record is copied whole, so that the new copy supersedes it."""
        self.gate = gate
        self._writer = writer
        self._game: int | None = None
        self._packer = Packer()
        self._paid: dict[tuple[int, int, str], Attempt] = {}
        self._unwritten: list[GameEvent] = []
        if not isinstance(opening, GameRecord):
            self._unwritten += opening
            return
        too_large = sum(len(data) for _, data in opening.raw) > MAX_FRAME_BYTES // 2
        for event in opening.all_events(EVENTS):
            self.add(event)
            if too_large:
                self.flush()
        for logged in attempts_of(opening):
            to_event(logged, self._packer)
            if logged.attempt.outcome.answered:
                key = (logged.step, logged.seat, logged.attempt.outcome.fingerprint)
                self._paid[key] = logged.attempt

    def decision(self, step: int, seat: int) -> Journal:
        return _DecisionJournal(self, step, seat)

    def add(self, event: GameEvent) -> None:
        """It is written with the next attempt, or by `flush`."""
        self._unwritten.append(event)

    def flush(self) -> None:
        events, self._unwritten = self._unwritten, []
        if self._game is None:
            self._game = self._writer.start(events)
        elif events:
            self._writer.append(self._game, events)

    def suspend(self) -> None:
        """Leaves the game resumable. One that made no call leaves nothing."""
        if self._game is not None:
            self.flush()

    def recall(self, step: int, seat: int, fingerprint: str) -> Attempt | None:
        return self._paid.pop((step, seat, fingerprint), None)

    def write(self, logged: LoggedAttempt) -> None:
        self.add(to_event(logged, self._packer))
        self.flush()


@attrs.frozen
class _DecisionJournal(Journal):
    game: GameJournal
    step: int
    seat: int

    def recall(self, fingerprint: str) -> Attempt | None:
        return self.game.recall(self.step, self.seat, fingerprint)

    def make(self, call: Call, send: Callable[[], Attempt]) -> Attempt:
        def send_and_write() -> Attempt:
            attempt = send()
            self.game.write(LoggedAttempt(self.step, self.seat, attempt))
            return attempt

        return self.game.gate.make(call, send_and_write)

    def wait(self, seconds: float) -> None:
        self.game.gate.wait(seconds)
