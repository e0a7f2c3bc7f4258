"""What a player has learned of each Pokémon, read from its own narration and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pokelog_engine.battle.rules import Rules
from pokelog_engine.dex import DEX, to_id
from pokelog_engine.mechanics.field import USUAL_TURNS

_EXTENDERS = {
    "sunnyday": "heatrock",
    "raindance": "damprock",
    "sandstorm": "smoothrock",
    "snowscape": "icyrock",
    **dict.fromkeys(("reflect", "lightscreen", "auroraveil"), "lightclay"),
    **dict.fromkeys(
        ("electricterrain", "grassyterrain", "mistyterrain", "psychicterrain"), "terrainextender"
    ),
}
_CHOICE_ITEMS = ("choiceband", "choicescarf", "choicespecs")
_SWAPS = ("[from] move: Trick", "[from] move: Switcheroo")
_HAZARDS = ("[from] Spikes", "[from] Stealth Rock")
_WEAR = (*_HAZARDS, "[from] psn", "[from] brn", "[from] Sandstorm", "[from] Leech Seed")
_THEFTS = ("[from] move: Thief", "[from] move: Covet")


def extender(condition: str) -> str:
    """The item that makes a weather, terrain or side condition last longer, or ""."""
    return _EXTENDERS.get(condition, "")


@dataclass
class Dossier:
    species: str
    percent: int = 100
    moves: set[str] = field(default_factory=set)
    ability: str | None = None
    traced: str = ""
    item: str | None = None
    first_item: str | None = None
    first_move: str = ""  # since it entered, or got its item
    ruled_out: set[str] = field(default_factory=set)

    def shows_ability(self, ability: str) -> None:
        if not self.traced:
            self.ability = ability

    def shows_item(self, item: str) -> None:
        if self.first_item is None:
            self.first_item = item
        self.item = item

    def gets_item(self, item: str) -> None:
        self.item = item
        self.first_move = ""

    def lacks_items(self, *items: str) -> None:
        if self.first_item is None:
            self.ruled_out.update(items)

    def lacks_ability(self, ability: str) -> None:
        if not self.traced and ability in DEX.species[self.species].abilities:
            self.ruled_out.add(ability)

    def may_have(self, ability: str) -> bool:
        if self.traced or self.ability:
            return ability == (self.traced or self.ability)
        return ability in DEX.species[self.species].abilities and ability not in self.ruled_out


@dataclass
class _Lasting:
    setter: Dossier
    item: str
    age: int = 0


class Dossiers:
    """Reads one seat's narration as it grows."""

    def __init__(self, rules: Rules) -> None:
        self.teams: tuple[dict[str, Dossier], ...] = ({}, {})  # by name, in the order seen
        self._rules = rules
        self._read = 0
        self._active: dict[int, Dossier] = {}
        self._entering: list[Dossier] = []
        self._entered_in_gravity = False
        self._lasting: dict[str, _Lasting] = {}
        self._ended: list[_Lasting] = []  # since the last blank line
        self._mover: Dossier | None = None
        self._is_stealing = False
        self._has_hit = False
        self._swapped: list[tuple[Dossier, str]] | None = None
        self._used_at_once: list[Dossier] = []
        self._wounded: set[int] = set()  # seats that Leftovers would have healed this turn
        self._heal_blocked: set[int] = set()

    def catch_up(self, narration: Sequence[str]) -> None:
        for line in narration[self._read :]:
            self._read_line(line)
        self._read = len(narration)

    def _find(self, ident: str) -> Dossier:
        name = ident.partition(": ")[2]
        return self.teams[_seat(ident)].setdefault(name, Dossier(to_id(name)))

    def _read_line(self, line: str) -> None:
        kind, *parts = line.split("|")[1:]
        if kind in ("move", "turn", "upkeep"):
            self._note_quiet_entries()
        if kind in ("move", "", "drag"):
            self._end_move()
        if kind == "":
            self._ended.clear()
            self._wounded = {seat for seat, mon in self._active.items() if 0 < mon.percent < 100}
        elif kind == "upkeep":
            self._end_turn()
        elif kind in ("-weather", "-fieldstart", "-fieldend", "-sidestart", "-sideend"):
            self._read_field(kind, parts)
        elif parts and parts[0].startswith(("p1", "p2")) and kind != "win":
            self._read_about(self._find(parts[0]), kind, parts)

    def _read_about(self, mon: Dossier, kind: str, parts: list[str]) -> None:
        seat = _seat(parts[0])
        other = self._find(parts[-1][5:]) if parts[-1].startswith("[of] ") else mon
        if kind in ("switch", "drag"):
            self._enter(mon, seat, _percent(parts[2]))
        elif kind in ("-damage", "-heal", "-sethp", "faint"):
            mon.percent = 0 if kind == "faint" else _percent(parts[1])
            if mon.percent in (0, 100):
                self._wounded.discard(seat)
            if mon.percent == 0:
                self._entering.clear()  # abilities that need a foe may have had none
            if kind == "-damage":
                self._read_damage(mon, parts[2] if len(parts) > 2 else "")
        elif kind == "move":
            self._use(mon, to_id(parts[1]), is_called="[from] move: Sleep Talk" in parts)
        elif kind == "cant" and len(parts) > 2:
            other.moves.add(to_id(parts[2]))
        elif kind == "-ability":
            self._read_ability(mon, parts, other)
            return
        elif kind in ("-item", "-enditem"):
            self._read_item(mon, kind, parts)
        elif len(parts) > 1:
            self._read_activation(mon, seat, parts, other)
        for part in parts[1:]:
            owner = other if part.startswith("[from] ") and kind != "-heal" else mon
            source, _, name = part.removeprefix("[from] ").partition(": ")
            if source == "ability":
                owner.shows_ability(to_id(name))
            elif source == "item" and kind not in ("-boost", "-unboost") and "Berry" not in name:
                owner.shows_item(to_id(name))  # the rest are credited after they are gone

    def _enter(self, mon: Dossier, seat: int, percent: int) -> None:
        if percent > mon.percent:
            mon.shows_ability("regenerator")
        elif percent < 100:
            mon.lacks_ability("regenerator")
        mon.percent = percent
        mon.traced = mon.first_move = ""
        self._active[seat] = mon
        self._wounded.discard(seat)
        self._entering.append(mon)
        self._entered_in_gravity = "gravity" in self._lasting

    def _note_quiet_entries(self) -> None:
        if self._entering and all(active.percent for active in self._active.values()):
            for mon in self._entering:
                abilities = DEX.species[mon.species].abilities
                loud = [a for a in abilities if self._rules.abilities[a].announces_itself]
                mon.ruled_out.update(loud if mon.ability is None else ())
                mon.lacks_items(*(() if self._entered_in_gravity else ("airballoon",)))
        self._entering.clear()

    def _use(self, mon: Dossier, move: str, is_called: bool) -> None:
        self._mover = mon
        self._is_stealing = move in ("thief", "covet")
        if move == "struggle":
            return
        mon.moves.add(move)
        if is_called:
            return
        if DEX.moves[move].category == "status":
            mon.lacks_items("assaultvest")
        if mon.first_move not in ("", "sleeptalk", move):  # a called rampage outlasts a lock
            mon.lacks_items(*_CHOICE_ITEMS)
        mon.first_move = mon.first_move or move

    def _read_damage(self, mon: Dossier, source: str) -> None:
        if not source and mon is not self._mover:
            self._has_hit = True
        if source in _WEAR:
            mon.lacks_ability("magicguard")
        if source in _HAZARDS:
            mon.lacks_items("heavydutyboots")

    def _end_move(self) -> None:
        mon = self._mover
        if mon is not None and self._has_hit and mon.percent:
            is_spared = mon.may_have("magicguard") or mon.may_have("sheerforce")
            mon.lacks_items(*(() if is_spared else ("lifeorb",)))
        self._mover = None
        self._is_stealing = self._has_hit = False

    def _read_ability(self, mon: Dossier, parts: list[str], other: Dossier) -> None:
        ability = to_id(parts[1])
        if "[from] ability: Trace" in parts:
            mon.shows_ability("trace")
            other.shows_ability(ability)
            mon.traced = ability
        else:
            mon.shows_ability(ability)

    def _read_item(self, mon: Dossier, kind: str, parts: list[str]) -> None:
        item = to_id(parts[1])
        if self._swapped is not None:
            if any(tag in parts for tag in _SWAPS):
                self._read_swap([*self._swapped, (mon, item if kind == "-item" else "")])
            elif kind == "-enditem":  # a White Herb, used as it arrives
                self._used_at_once.append(mon)
        elif self._is_stealing and mon is self._mover and (kind, item) == ("-enditem", "whiteherb"):
            self._used_at_once.append(mon)
        elif kind == "-enditem":
            mon.shows_item(item)
            mon.gets_item("")
        elif any(tag in parts for tag in _THEFTS):
            victim = self._find(parts[-1][5:])
            victim.shows_item(item)
            victim.gets_item("")
            mon.shows_item("")
            mon.gets_item("" if self._used_at_once else item)
            self._used_at_once.clear()
        else:
            mon.shows_item(item)

    def _read_swap(self, received: list[tuple[Dossier, str]]) -> None:
        self._swapped = received
        if len(received) == 2:
            self._swapped = None
            for (mon, new), (_, old) in zip(received, reversed(received), strict=True):
                mon.shows_item(old)
                mon.gets_item("" if any(mon is user for user in self._used_at_once) else new)
            self._used_at_once.clear()

    def _read_activation(self, mon: Dossier, seat: int, parts: list[str], other: Dossier) -> None:
        match parts[1]:
            case "move: Trick":
                self._swapped = []
            case "move: Poltergeist":
                mon.shows_item(to_id(parts[2]))
            case "ability: Forewarn":
                other.moves.add(to_id(parts[2]))
            case "move: Focus Punch":
                mon.moves.add("focuspunch")
            case "move: Heal Block":
                self._heal_blocked.add(seat)  # for good, since Baton Pass hands it on

    def _read_field(self, kind: str, parts: list[str]) -> None:
        place = parts.pop(0) if kind.startswith("-side") else ""
        condition = to_id(parts[0].removeprefix("move: "))
        key = "weather" if kind == "-weather" else place + condition
        key = "terrain" if condition.endswith("terrain") else key
        setter = self._mover
        if "[from] ability: Drought" in parts:
            setter = self._find(parts[-1][5:])
            setter.shows_ability("drought")
        if kind.endswith("end") or condition == "none":
            if key in self._lasting:
                self._ended.append(self._lasting.pop(key))
        elif "[upkeep]" not in parts and setter is not None:
            # Only a first item can be learned this way: any other changed hands in plain sight.
            item = extender(condition) if setter.first_item is None else ""
            self._lasting[key] = _Lasting(setter, item)

    def _end_turn(self) -> None:
        for seat in self._wounded - self._heal_blocked:
            mon = self._active[seat]
            mon.lacks_items("leftovers", *(() if mon.may_have("magicguard") else ("blacksludge",)))
        for lasting in self._ended:
            if lasting.item:
                lasting.setter.lacks_items(lasting.item)
        for lasting in self._lasting.values():
            lasting.age += 1
            if lasting.age == USUAL_TURNS and lasting.item and lasting.setter.first_item is None:
                lasting.setter.shows_item(lasting.item)


def _seat(ident: str) -> int:
    return int(ident[1]) - 1


def _percent(health: str) -> int:
    """The foe's HP is heard in percent already; this is exact for it, and rough for one's own."""
    hp, _, most = health.split()[0].partition("/")
    return -(-100 * int(hp) // int(most)) if most else 0
