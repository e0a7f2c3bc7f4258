"""What a server says outside any room: the login, its formats, searches and challenges."""

import contextlib
from typing import Final

import attrs
import msgspec

from pokelog_engine.dex import to_id

# Flags in the list of formats.
DEALS_TEAMS: Final = 1
HAS_LADDER: Final = 2


class _Searches(msgspec.Struct):
    searching: list[str] = []


@attrs.define
class Lobby:
    """Of one connection."""

    user: str  # the id of the account
    challstr: str = ""  # what the login server must sign
    is_logged_in: bool = False
    refusal: str = ""  # of the name
    formats: dict[str, int] = attrs.Factory(dict)
    popup: str = ""
    is_searching: bool = False
    is_challenging: bool = False
    challengers: dict[str, str] = attrs.Factory(dict)  # the format, by user id

    @property
    def is_waiting(self) -> bool:
        return self.is_searching or self.is_challenging

    def hear(self, frame: str) -> None:
        for line in frame.split("\n"):
            kind, _, rest = line.removeprefix("|").partition("|")
            with contextlib.suppress(ValueError):
                self._note(kind, rest)

    def _note(self, kind: str, rest: str) -> None:
        match kind, rest.split("|"):
            case "challstr", _:
                self.challstr = rest
            case "updateuser", [name, named, *_]:
                # After a name may come "@" and a status.
                self.is_logged_in = named == "1" and to_id(name[1:].split("@")[0]) == self.user
            case "nametaken", [_, *reason]:
                self.refusal = " ".join(reason) or "no reason was given"
            case "popup", parts:
                self.popup = " ".join(filter(None, parts))[:300]
            case "updatesearch", _:
                self.is_searching = bool(msgspec.json.decode(rest, type=_Searches).searching)
            case "formats", entries:
                named_flags = (entry.rpartition(",") for entry in entries if entry[:1] == "[")
                self.formats = {to_id(name): int(flags, 16) for name, _, flags in named_flags}
            case "pm", [sender, receiver, text, *_]:
                self._note_message(to_id(sender[1:]), to_id(receiver[1:]), text)

    def _note_message(self, sender: str, receiver: str, text: str) -> None:
        command, _, argument = text.partition(" ")
        if command == "/error":
            self.popup = argument[:300]
        elif command == "/challenge" and argument and sender != self.user:
            self.challengers[sender] = argument
        elif command == "/challenge":
            self.is_challenging = bool(argument)
            self.challengers.pop(receiver if sender == self.user else sender, None)
