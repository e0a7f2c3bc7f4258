"""The baseline that a local server's other account plays, on a thread of its own."""

import sys
import threading
from typing import Final, Self

import attrs

from pokelog.arenas.showdown.lifecycle import Deadlines, LiveError
from pokelog.arenas.showdown.matchmaking import Mode
from pokelog.arenas.showdown.session import Session
from pokelog.arenas.showdown.settings import Settings
from pokelog.errors import describe
from pokelog.harness.agent import Agent
from pokelog.log.events import Player

_COUNTERPART: Final[dict[Mode, Mode]] = {
    "ladder": "ladder",
    "challenge": "accept",
    "accept": "challenge",
}


class Partner:
    """`settings` and `mode` are those of the player whom it meets. Its decisions are not logged."""

    def __init__(
        self,
        settings: Settings,
        name: str,
        agent: Agent,
        player: Player,
        mode: Mode,
        deadlines: Deadlines,
    ) -> None:
        self.player = player
        self._turnstile = threading.Barrier(2)
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._session = Session(
            settings=attrs.evolve(settings, username=name, password=""),
            agent=agent,
            player=player,
            mode=_COUNTERPART[mode],
            user=settings.username,
            deadlines=deadlines,
            before_search=self.invite,
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._turnstile.abort()
        self._session.stop()
        self._thread.join()

    def invite(self) -> None:
        """Returns once both players are logged in and free, so that neither searches in vain."""
        try:
            self._turnstile.wait()
        except threading.BrokenBarrierError:
            error = self._error
            fault = error.fault if isinstance(error, LiveError) else "internal"
            cause = describe(error).removesuffix(f" [{fault}]") if error else "it was stopped"
            raise LiveError(fault, f"The local opponent cannot play: {cause}") from error

    def _play(self) -> None:
        try:
            self._session.play(sys.maxsize)
        except Exception as error:
            self._error = error
        finally:
            self._turnstile.abort()
