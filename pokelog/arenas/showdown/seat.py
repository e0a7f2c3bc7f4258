"""One player's place in a room: what the frames so far ask of it. It sends and stores nothing."""

import re
from collections.abc import Iterator
from typing import Final

import msgspec

from pokelog.arenas.showdown.adapter.observer import ADAPTER, Observer
from pokelog.arenas.showdown.adapter.request import Request
from pokelog.harness.observation import Observation
from pokelog.log.events import GameEvent, Observed, Received, Sent
from pokelog.log.reader import BadGame, GameRecord
from pokelog.log.rooms import decisions_in, room_of
from pokelog.log.transcript import Transcript

_REQUEST: Final = "|request|"
# These errors are about an order that no longer matters, not about what it chose.
_HARMLESS: Final = re.compile("too late|nothing to choose|Can't undo|Can't do anything")


class _Envelope(msgspec.Struct):
    rqid: int = 0
    wait: bool = False


class Seat:
    def __init__(self, format_: str, seat: int) -> None:
        self.transcript = Transcript()
        self.request = ""  # the latest, as JSON
        self.rqid = 0
        self.ordered = ""  # the action sent in answer to it
        self.refused: list[str] = []  # since the server last took a choice
        self.questions = 0  # counts each change in what is asked
        self._waits = True
        self._is_correcting = False
        self._observer = Observer(format_, seat)

    @property
    def must_choose(self) -> bool:
        return not (self._waits or self.ordered or self.transcript.over)

    def feed(self, frame: str) -> None:
        self.transcript.feed(frame)
        for line in frame.split("\n"):
            if line.startswith(_REQUEST):
                self._take_request(line.removeprefix(_REQUEST))
            elif line.startswith("|error|[") and self.ordered and not _HARMLESS.search(line):
                self.refused.append(self.ordered)
                # After "[Unavailable choice]" comes a request that says what was hidden.
                self._is_correcting = self._waits = line.startswith("|error|[Unavailable")
                self.ordered = ""
                self.questions += 1

    def _take_request(self, request: str) -> None:
        if request in ("", "null"):
            return
        try:
            envelope = msgspec.json.decode(request, type=_Envelope)
        except msgspec.DecodeError:
            envelope = _Envelope()
        if not self._is_correcting:
            self.refused = []
        self.request, self.rqid, self._waits = request, envelope.rqid, envelope.wait
        self.ordered, self._is_correcting = "", False
        self.questions += 1

    def repeats_request(self, frame: str) -> bool:
        return bool(self.request) and _REQUEST + self.request in frame.split("\n")

    def observe(self) -> Observation:
        told, asked = self.transcript, msgspec.json.decode(self.request, type=Request)
        return self._observer.observe(told.lines, told.turn, asked, self.refused)

    def follow(self, event: GameEvent) -> None:
        if isinstance(event, Received):
            self.feed(event.text)
        elif isinstance(event, Sent) and event.text.startswith("/choose "):
            self.ordered = event.text.removeprefix("/choose ").partition("|")[0]


def rederive(record: GameRecord) -> Iterator[Observation]:
    """A live game's observations, made again from its frames and orders alone."""
    seat = Seat(record.start.format, room_of(record).seat or 0)
    for event in record.all_events((Received, Sent, Observed)):
        seat.follow(event)
        if isinstance(event, Observed):
            yield seat.observe()


def check_observations(record: GameRecord) -> bool:
    """Raises `BadGame` if one differs. False: other versions made them, so nothing was checked."""
    if room_of(record).adapter != ADAPTER:
        return False
    try:
        for logged, derived in zip(decisions_in(record), rederive(record), strict=True):
            if logged.observation != derived:
                raise ValueError(f"the one in turn {derived.turn} differs")
    except (LookupError, ValueError) as error:
        raise BadGame(
            f"The frames of game {record.id} do not give its observations: {error}."
        ) from error
    return True
