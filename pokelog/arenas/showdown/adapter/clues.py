"""What a line gives away of a Pokémon's moves, ability and item."""

from collections.abc import Sequence
from typing import Final

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.lines import Line, effect_id, name_in, seat_in
from pokelog.arenas.showdown.adapter.sightings import Camp, Seen
from pokelog_engine.dex import to_id

_CHOICE_ITEMS: Final = ("choiceband", "choicescarf", "choicespecs")
_ANNOUNCED: Final = (
    "cloudnine",
    "intimidate",
    "moldbreaker",
    "neutralizinggas",
    "pressure",
    "unnerve",
)
_THEFTS: Final = ("thief", "covet", "magician", "pickpocket")
_SHOWN_BEFORE_USE: Final = ("focuspunch", "beakblast", "chillyreception")


def note_return(mon: Seen, before: Seen) -> None:
    """Whether it has healed on the bench tells whether it has Regenerator."""
    if mon.health.percent > before.health.percent > 0:
        if "regenerator" in mon.possible_abilities:
            mon.ability = "regenerator"
    elif mon.health.percent == before.health.percent < 100:
        mon.ruled_out.add("regenerator")


def note_quiet_entry(camp: Camp, foe: Camp) -> None:
    """Call it once both Pokémon in play have had their chance to announce an ability."""
    if camp.active.ability is None and _ability(foe) != "neutralizinggas":
        camp.active.ruled_out.update(_ANNOUNCED)


def note_move(camp: Camp, foe: Camp, line: Line) -> None:
    id_, mon, stay = to_id(line.args[1]), camp.active, camp.stay
    if line.cause not in ("", "sleeptalk", "lockedmove", id_):
        return  # not its own, as with Dancer, Magic Bounce and Copycat
    if not line.cause:
        if stay.moves and stay.moves[-1] != id_ and id_ != "struggle":
            mon.ruled_out.update(_CHOICE_ITEMS)
        stay.moves.append(id_)
    if stay.copied or id_ == "struggle":
        return
    info = dex.move(id_).info
    if info.category == "status":
        mon.ruled_out.add("assaultvest")
    aimed = info.target in ("foe", "field") or "mustpressure" in dex.move(id_).flags
    pressed = aimed and foe.active.health.hp > 0 and _ability(foe) == "pressure"
    mon.spent[id_] = mon.spent.get(id_, 0) + (0 if line.cause else 1 + pressed)


def _ability(camp: Camp) -> str | None:
    return camp.active.ability if camp.stay.ability is None else camp.stay.ability


def note_clues(camps: Sequence[Camp], line: Line) -> None:
    subject, other = _in_play(camps, line.args[0]), _in_play(camps, line.tags.get("of", ""))
    if subject and len(line.args) > 1:
        _note_statement(subject, other, line)
    source, _, name = line.tags.get("from", "").partition(": ")
    # "[of]" mostly names the holder, but after healing it names whoever caused that.
    holders = [subject, other] if line.kind == "-heal" else [other, subject]
    if line.cause in _THEFTS:
        holders = [subject] if line.kind == "-item" else []
    suspects = [camp for camp in holders if camp]
    if source == "ability" and line.cause != "trace":
        fitting = [camp for camp in suspects if to_id(name) in _abilities(camp)]
        if fitting:
            _shows_ability(fitting[0], to_id(name))
    elif source == "item" and suspects and suspects[0].active.item is None:
        suspects[0].active.item = to_id(name)


def _in_play(camps: Sequence[Camp], ident: str) -> Camp | None:
    if not ident.startswith(("p1", "p2")):
        return None
    camp = camps[seat_in(ident)]
    return camp if camp.stay.name and name_in(ident) == camp.stay.name else None


def _note_statement(camp: Camp, other: Camp | None, line: Line) -> None:
    mon, what = camp.active, effect_id(line.args[1])
    if line.kind == "-ability":
        if line.cause == "trace" and other:
            _shows_ability(camp, "trace")
            _shows_ability(other, what)
        if line.cause:
            camp.stay.ability = what
        else:
            _shows_ability(camp, what)
    elif line.kind == "-item":
        mon.item = what
        if line.cause in _THEFTS and other:
            other.active.item, other.active.lost_item = "", True
    elif line.kind == "-enditem":
        mon.item, mon.lost_item = "", True
    elif line.args[1].startswith("ability: "):
        _shows_ability(camp, what)
    elif line.args[1].startswith("item: ") and mon.item is None:
        mon.item = what
    elif line.kind == "-activate" and what == "poltergeist":
        mon.item = to_id(line.args[2])
    elif line.kind in ("-singleturn", "-prepare") and what in _SHOWN_BEFORE_USE:
        _shows_move(camp, what)
    if line.kind == "cant" and len(line.args) > 2:
        _shows_move(other or camp, to_id(line.args[2]))
    elif line.kind == "-activate" and what == "forewarn" and other:
        _shows_move(other, to_id(line.args[2]))


def _shows_move(camp: Camp, move: str) -> None:
    if not camp.stay.copied and dex.move(move).data:
        camp.active.spent.setdefault(move, 0)


def _abilities(camp: Camp) -> tuple[str, ...]:
    if camp.stay.ability is not None:
        return (camp.stay.ability,)
    own = camp.active.details
    return own.species.abilities + (camp.stay.copied or own).species.abilities


def _shows_ability(camp: Camp, ability: str) -> None:
    """One that its species cannot have is only a name for a part of another, as with As One."""
    if camp.stay.ability is not None:
        return
    if ability in camp.active.details.species.abilities:
        camp.active.ability = ability
    elif camp.stay.copied:
        camp.stay.ability = ability
