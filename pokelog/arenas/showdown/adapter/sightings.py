"""What a battle's lines have shown of each Pokémon and each side. `None` means not shown."""

import copy

import attrs

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.dex import Species


@attrs.frozen
class Details:
    species: Species
    level: int = 100
    gender: str = "N"
    tera: str = ""


def read_details(text: str) -> Details:
    """From "Garchomp, L74, F, shiny, tera:Steel"."""
    name, *traits = text.split(", ")
    level = next((int(t[1:5]) for t in traits if t[:1] == "L" and t[1:].isdecimal()), 100)
    gender = next((trait for trait in traits if trait in ("M", "F")), "N")
    tera = next((trait[5:].lower() for trait in traits if trait.startswith("tera:")), "")
    return Details(dex.species(name), level, gender, tera)


@attrs.frozen
class Health:
    hp: int = 100
    most: int = 100
    status: str = ""

    @property
    def percent(self) -> int:
        """Rounded up as Showdown does, but 100 only when unhurt."""
        return min(-(-100 * self.hp // self.most), 100 if self.hp == self.most else 99)


def read_health(text: str) -> Health:
    """From "213/280 brn", "50/100y" or "0 fnt"."""
    figure, _, status = text.partition(" ")
    hp, _, most = figure.rstrip("gyr").partition("/")
    full = max(int(most or 100), 1)
    return Health(max(0, min(int(hp), full)), full, "" if status == "fnt" else status)


@attrs.define
class Seen:
    """One Pokémon, as far as it lasts beyond a switch."""

    details: Details
    health: Health = Health()
    spent: dict[str, int] = attrs.Factory(dict)  # PP, by each move that it has shown
    ability: str | None = None
    item: str | None = None
    ruled_out: set[str] = attrs.Factory(set)  # abilities and items that would have shown by now
    lost_item: bool = False
    times_hit: int = 0

    @property
    def possible_abilities(self) -> tuple[str, ...]:
        """Its own, whatever has taken its place for now."""
        options = self.details.species.abilities
        left = tuple(each for each in options if each not in self.ruled_out)
        return (self.ability,) if self.ability else left or options

    def copy(self) -> "Seen":
        twin = copy.copy(self)
        twin.spent, twin.ruled_out = dict(self.spent), set(self.ruled_out)
        return twin


@attrs.define
class Stay:
    """What the Pokémon in play loses when it leaves."""

    name: str = ""
    before: Seen | None = None  # as it had been known, in case this one is an Illusion of it
    boosts: dict[str, int] = attrs.Factory(dict)
    volatiles: list[str] = attrs.Factory(list)
    moves: list[str] = attrs.Factory(list)  # chosen since it came in, in order
    forme: Species | None = None
    copied: Details | None = None  # by Transform
    types: tuple[str, ...] | None = None
    ability: str | None = None  # in place of its own
    failed: bool = False  # its last move


@attrs.define
class Camp:
    team: dict[str, Seen] = attrs.Factory(dict)  # by nickname, in the order seen
    size: int = 6
    stay: Stay = attrs.Factory(Stay)
    conditions: dict[str, int] = attrs.Factory(dict)
    tera_type: str = ""  # once one of them has terastallized

    @property
    def active(self) -> Seen:
        return self.team[self.stay.name]

    def enter(self, name: str, details: Details, health: Health) -> None:
        known = self.team.get(name)
        self.stay = Stay(name, known.copy() if known else None)
        mon = self.team.setdefault(name, Seen(details))
        mon.details, mon.health = details, health

    def unmask(self, name: str, details: Details) -> None:
        """All that seemed to happen to the Pokémon in play happened to this one."""
        stay, mask = self.stay, self.active
        before = stay.before or Seen(mask.details)
        if stay.before:
            self.team[stay.name] = stay.before
        else:
            del self.team[stay.name]
        mon = self.team.setdefault(name, Seen(details))
        mon.details = attrs.evolve(details, tera=details.tera or mask.details.tera)
        mon.health = mask.health
        for move, spent in mask.spent.items():
            if spent != before.spent.get(move):
                mon.spent[move] = mon.spent.get(move, 0) + spent - before.spent.get(move, 0)
        if mask.item != before.item:
            mon.item = mask.item
        stay.name, stay.before = name, mon.copy()
