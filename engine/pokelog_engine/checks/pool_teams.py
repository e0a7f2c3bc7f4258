"""Legal teams drawn from the whole pool, with no regard for whether they are any good."""

from collections.abc import Sequence

from pokelog_engine.battle.dice import Stream
from pokelog_engine.dex import DEX
from pokelog_engine.editions import EDITIONS
from pokelog_engine.knowledge.sets import one_of
from pokelog_engine.teams.legality import TEAM_SIZE
from pokelog_engine.teams.picks import NO_EVS, PERFECT_IVS, Pick, Spread, Team


def pool_team(edition: str, stream: Stream, theme: Sequence[str] = ()) -> Team:
    """A theme lists moves, abilities and items to crowd the team with."""
    picks: list[Pick] = []
    while len(picks) < TEAM_SIZE:
        pick = pool_pick(one_of(list(DEX.species), stream), edition, stream, theme)
        if not clashes(pick, picks):
            picks.append(pick)
    return Team("pool", tuple(picks))


def clashes(pick: Pick, mates: Sequence[Pick]) -> bool:
    """Under Species Clause or Item Clause."""
    return any(pick.species == m.species or (pick.item and pick.item == m.item) for m in mates)


def pool_pick(species: str, edition: str, stream: Stream, theme: Sequence[str] = ()) -> Pick:
    entry, rules = DEX.species[species], EDITIONS[edition]
    moves = [_leaning(entry.moves, theme, stream) for _ in range(4)]
    evs = [one_of((0, 85, stream.below(86)), stream) for _ in range(6)]
    ivs = [one_of((31, 0, stream.below(32)), stream) for _ in range(6)]
    return Pick(
        species=species,
        moves=tuple(dict.fromkeys(moves)),
        ability=_leaning(entry.abilities, theme, stream),
        gender=entry.gender or one_of("MF", stream),
        item=_leaning(["", *DEX.items], theme, stream) if rules.items else "",
        nature=one_of(list(DEX.natures), stream) if rules.spreads else "",
        evs=Spread(*evs) if rules.spreads else NO_EVS,
        ivs=Spread(*ivs) if rules.spreads else PERFECT_IVS,
    )


def _leaning(options: Sequence[str], theme: Sequence[str], stream: Stream) -> str:
    fitting = [id for id in theme if id in options]
    return one_of(fitting if fitting and stream.below(4) else options, stream)
