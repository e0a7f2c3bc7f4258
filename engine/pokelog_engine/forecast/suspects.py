"""The builds that the foe in play may have, as far as they bear on damage and Speed."""

from msgspec.structs import replace

from pokelog_engine.knowledge.sets import possible_abilities, possible_sets
from pokelog_engine.teams.library import sets_for
from pokelog_engine.teams.picks import Pick
from pokelog_engine.view import MonView


def suspects(mon: MonView, edition: str) -> list[Pick]:
    """The library's sets that fit, and one more for each possible ability that they lack.

    Where none fits, the library's spreads stand in, with the item that was seen or with none.
    """
    if mon.pick is not None:
        return [mon.pick]
    abilities = possible_abilities(mon)
    picks = list(possible_sets(mon, edition)) or [
        _refitted(pick, tuple(mon.pp), abilities[0], mon.first_item or "", mon.gender)
        for pick in sets_for(mon.species, edition)
    ]
    held = {pick.ability for pick in picks}
    picks += [replace(picks[0], ability=each) for each in abilities if each not in held]
    return list({(p.ability, p.item, p.nature, p.evs, p.ivs): p for p in picks}.values())


def _refitted(pick: Pick, seen: tuple[str, ...], ability: str, item: str, gender: str) -> Pick:
    moves = tuple(dict.fromkeys(seen + pick.moves))[:4]
    return replace(pick, moves=moves, ability=ability, item=item, gender=gender)
