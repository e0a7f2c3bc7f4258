"""Where a battle's events go: to the log, and to whoever is watching."""

import threading
from collections.abc import Callable, Sequence

from pokelog.arenas.spending.gate import Gate
from pokelog.arenas.spending.journal import GameJournal
from pokelog.harness.calls import Journal, Outcome
from pokelog.log.attempts import LoggedAttempt
from pokelog.log.events import GameEnded, GameEvent
from pokelog.log.reader import GameRecord
from pokelog.log.writer import LogWriter

Opening = Sequence[GameEvent] | GameRecord


class Scribe:
    """This base keeps nothing, as for the opponent of a local game."""

    outcomes: Sequence[Outcome] = ()  # of this run's model calls in the battle

    def add(self, event: GameEvent) -> None:
        """It is on the disk after the next `flush` or model call."""

    def flush(self) -> None: ...

    def decision(self, step: int, seat: int) -> Journal:
        return Journal()


class LogScribe(GameJournal, Scribe):
    """The battle's thread adds frames while the agent's thread adds its calls."""

    def __init__(
        self, writer: LogWriter, gate: Gate, watch: Callable[[GameEvent], None], opening: Opening
    ) -> None:
        self._lock = threading.RLock()
        self._watch = watch
        self._has_ended = False
        super().__init__(writer, gate, opening if isinstance(opening, GameRecord) else ())
        for event in () if isinstance(opening, GameRecord) else opening:
            self.add(event)

    def add(self, event: GameEvent) -> None:
        with self._lock:
            if not self._has_ended:
                self._has_ended = isinstance(event, GameEnded)
                super().add(event)
                self._watch(event)

    def flush(self) -> None:
        with self._lock:
            super().flush()

    def write(self, logged: LoggedAttempt) -> None:
        with self._lock:
            self.outcomes = (*self.outcomes, logged.attempt.outcome)
            super().write(logged)
