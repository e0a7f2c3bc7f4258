"""Which sets a hidden Pokémon may have. The prior is the public library, each set alike."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from msgspec.structs import replace

from pokelog_engine.battle.dice import Stream
from pokelog_engine.dex import DEX
from pokelog_engine.teams.library import sets_for
from pokelog_engine.teams.picks import Pick
from pokelog_engine.view import MonView, SideView

T = TypeVar("T")


def one_of(options: Sequence[T], stream: Stream) -> T:
    return options[stream.below(len(options))]


def fits(pick: Pick, mon: MonView) -> bool:
    return (
        all(move in pick.moves for move in mon.pp)
        and mon.ability in (None, pick.ability)
        and mon.first_item in (None, pick.item)
        and pick.ability not in mon.ruled_out
        and pick.item not in mon.ruled_out
    )


def possible_sets(mon: MonView, edition: str) -> tuple[Pick, ...]:
    """Its own set if that is known, else the library's that fit what was seen: perhaps none."""
    if mon.pick is not None:
        return (mon.pick,)
    library = sets_for(mon.species, edition)
    return tuple(replace(pick, gender=mon.gender) for pick in library if fits(pick, mon))


def possible_abilities(mon: MonView) -> tuple[str, ...]:
    if mon.ability is not None:
        return (mon.ability,)
    return tuple(a for a in DEX.species[mon.species].abilities if a not in mon.ruled_out)


def sample_team(side: SideView, edition: str, stream: Stream) -> list[Pick]:
    """A legal team that fits: the Pokémon seen, in their order, then the rest."""
    taken = {mon.first_item for mon in side.team if mon.first_item}
    options = [possible_sets(mon, edition) for mon in side.team]
    picks: dict[int, Pick] = {}
    # The most constrained choose first, so that Item Clause seldom leaves one without a set.
    for index in sorted(range(len(options)), key=lambda index: len(options[index])):
        mon = side.team[index]
        free = [p for p in options[index] if p.item == mon.first_item or p.item not in taken]
        pick = picks[index] = (
            one_of(free, stream) if free else _improvise(mon, edition, taken, stream)
        )
        taken |= {pick.item} - {""}
    team = [picks[index] for index in range(len(picks))]
    while len(team) < side.size:
        pick = one_of(sets_for(one_of(_species(), stream), edition), stream)
        if pick.item not in taken and all(pick.species != mate.species for mate in team):
            team.append(pick)
            taken |= {pick.item} - {""}
    return team


@cache
def _species() -> tuple[str, ...]:
    return tuple(DEX.species)


def _improvise(mon: MonView, edition: str, taken: set[str], stream: Stream) -> Pick:
    """A set from outside the library. An unseen move is from the library or the learnset."""
    model = one_of(sets_for(mon.species, edition), stream)
    moves = list(mon.pp)
    while len(moves) < 4:
        move = one_of(one_of((model.moves, DEX.species[mon.species].moves), stream), stream)
        if move not in moves:
            moves.append(move)
    item = mon.first_item
    if item is None:
        item = "" if model.item in taken or model.item in mon.ruled_out else model.item
    ability = one_of(possible_abilities(mon), stream)
    return replace(model, moves=tuple(moves), ability=ability, item=item, gender=mon.gender)
