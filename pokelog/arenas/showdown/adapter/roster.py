"""Both teams in the observation's terms: one's own from the request, the foe's from sightings."""

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.dex import Species
from pokelog.arenas.showdown.adapter.lines import name_in
from pokelog.arenas.showdown.adapter.request import Member, Request
from pokelog.arenas.showdown.adapter.sightings import Camp, Seen, Stay, read_details, read_health
from pokelog.harness.observation import KnownMove, Pokemon, Side


def shape(own: Species, stay: Stay) -> Species:
    """The species whose types and stats it has for now."""
    return stay.forme or (stay.copied.species if stay.copied else own)


def natural_types(own: Species, stay: Stay) -> tuple[str, ...]:
    return stay.types or shape(own, stay).types


def _types(own: Species, stay: Stay, tera: str) -> tuple[str, ...]:
    return natural_types(own, stay) if tera in ("", "stellar") else (tera,)


def own_side(request: Request, camp: Camp, has_tera: bool) -> Side:
    pp = {slot.id: slot.pp for options in request.active for slot in options.moves}
    team = tuple(_own(member, camp, pp if member.active else {}) for member in request.side.pokemon)
    return _side(team, len(team), camp, has_tera)


def _own(member: Member, camp: Camp, pp: dict[str, int | None]) -> Pokemon:
    details, health = read_details(member.details), read_health(member.condition)
    stay = camp.stay if member.active else Stay()
    seen = camp.team.get(name_in(member.ident))
    spent = seen.spent if seen else {}
    most = health.most if health.hp else seen.health.most if seen else 0
    tera = member.terastallized.lower()
    return Pokemon(
        species=details.species.id,
        name=details.species.name,
        level=details.level,
        types=_types(details.species, stay, tera),
        base_stats=shape(details.species, stay).base_stats,
        hp_percent=health.percent,
        moves=tuple(_known(id_, spent.get(id_, 0), pp.get(id_)) for id_ in member.moves),
        all_moves_known=True,
        ability=member.ability,
        item=member.item,
        active=member.active,
        gender=details.gender,
        status=health.status,
        hp=health.hp,
        stats={"hp": most} | member.stats,
        tera_type=member.tera_type.lower() or None,
        terastallized=bool(tera),
    )


def foe_side(camp: Camp, has_tera: bool) -> Side:
    team = tuple(
        _foe(mon, camp.stay if name == camp.stay.name else None) for name, mon in camp.team.items()
    )
    return _side(team, max(camp.size, len(team)), camp, has_tera)


def _foe(mon: Seen, in_play: Stay | None) -> Pokemon:
    details, stay = mon.details, in_play or Stay()
    options = stay.copied.species.abilities if stay.copied else mon.possible_abilities
    ability = stay.ability
    if ability is None and len(options) == 1:
        ability = options[0]
    if stay.copied:
        moves = [KnownMove(dex.move(id_).info, None) for id_ in dict.fromkeys(stay.moves)]
    else:
        moves = [_known(id_, spent) for id_, spent in mon.spent.items()]
    return Pokemon(
        species=details.species.id,
        name=details.species.name,
        level=details.level,
        types=_types(details.species, stay, details.tera),
        base_stats=shape(details.species, stay).base_stats,
        hp_percent=mon.health.percent,
        moves=tuple(moves),
        # More than four mean that an Illusion used some of them.
        all_moves_known=len(moves) == 4,
        ability=ability,
        item=mon.item,
        active=in_play is not None,
        gender=details.gender,
        status=mon.health.status,
        possible_abilities=options if ability is None else (),
        tera_type=details.tera or None,
        terastallized=bool(details.tera),
    )


def _known(id_: str, spent: int, told: int | None = None) -> KnownMove:
    info = dex.move(id_).info
    counted = max(0, info.max_pp - spent) if info.max_pp else None
    return KnownMove(info, counted if told is None else told)


def _side(team: tuple[Pokemon, ...], size: int, camp: Camp, has_tera: bool) -> Side:
    stay = camp.stay
    return Side(
        team=team,
        size=size,
        boosts={stat: stage for stat, stage in stay.boosts.items() if stage},
        volatiles=(*stay.volatiles, *["transform"] * bool(stay.copied)),
        last_move=stay.moves[-1] if stay.moves else "",
        conditions=dict(camp.conditions),
        can_terastallize=has_tera and not camp.tera_type,
    )
