"""The server's request for a choice, which also tells a player all about its own team."""

import msgspec

from pokelog.arenas.showdown.adapter.sightings import read_health


class _Part(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Member(_Part, frozen=True):
    ident: str
    details: str
    condition: str
    active: bool
    stats: dict[str, int]  # all but HP
    moves: tuple[str, ...]
    item: str | None
    ability: str | None = None
    tera_type: str = ""
    terastallized: str = ""
    reviving: bool = False


class Squad(_Part, frozen=True):
    pokemon: tuple[Member, ...]


class Slot(_Part, frozen=True):
    id: str
    pp: int | None = None
    disabled: bool | str = False


class Options(_Part, frozen=True):
    moves: tuple[Slot, ...]
    trapped: bool = False
    can_terastallize: str | bool | None = None


class Request(_Part, frozen=True):
    side: Squad
    active: tuple[Options, ...] = ()
    force_switch: tuple[bool, ...] = ()

    @property
    def is_revival(self) -> bool:
        return any(self.force_switch) and any(each.reviving for each in self.side.pokemon)

    def moves(self) -> list[str]:
        return (
            [slot.id for slot in self.active[0].moves if not slot.disabled] if self.active else []
        )

    def can_terastallize(self) -> bool:
        return bool(self.active and self.active[0].can_terastallize)

    def switches(self) -> list[int]:
        """Slots from 0. Revival Blessing asks for a fainted Pokémon."""
        if self.active and self.active[0].trapped:
            return []
        return [
            slot
            for slot, member in enumerate(self.side.pokemon)
            if not member.active and (read_health(member.condition).hp == 0) == self.is_revival
        ]
