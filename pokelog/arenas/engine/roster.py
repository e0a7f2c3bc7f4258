"""A view's moves, Pokémon and sides, in the observation's terms."""

from functools import cache, lru_cache

from pokelog.harness.observation import Field, KnownMove, MoveInfo, Pokemon, Side
from pokelog_engine.dex import DEX, LEVEL, MoveData
from pokelog_engine.editions import EDITIONS
from pokelog_engine.knowledge.sets import possible_abilities, possible_sets
from pokelog_engine.registry import UNLEARNED_MOVES
from pokelog_engine.teams.picks import Pick
from pokelog_engine.view import MonView, SideView, View

# Healing that the data file leaves to the move's own rule, in clear weather.
_HEALS = {"rest": 1.0} | dict.fromkeys(("synthesis", "moonlight", "morningsun", "wish"), 0.5)
_SHOWDOWN_IDS = {"charging": "twoturnmove", "rampage": "lockedmove"}
_TAGGED_FLAGS = ("charge", "recharge", "contact", "sound", "powder", "punch")


@cache
def move_info(id: str) -> MoveInfo:
    data = UNLEARNED_MOVES.get(id) or DEX.moves[id]
    own, foes = (data.boosts, {}) if data.target == "self" else (data.self_boosts, data.boosts)
    for effect in data.secondaries:
        if effect.chance == 100:
            own, foes = own | effect.self_boosts, foes | effect.boosts
    return MoveInfo(
        id=id,
        name=data.name,
        type=data.type,
        category=data.category,
        power=data.power,
        accuracy=data.accuracy,
        priority=data.priority,
        max_pp=data.max_pp,
        target=data.target,
        status=data.status or next((e.status for e in data.secondaries if e.chance == 100), ""),
        volatile=data.volatile,
        user_boosts=own,
        foe_boosts=foes,
        heals=data.heal[0] / data.heal[1] if data.heal else _HEALS.get(id, 0.0),
        side_condition=data.side_condition,
        weather=data.weather,
        terrain=data.terrain,
        tags=_tags(data),
    )


def _tags(data: MoveData) -> tuple[str, ...]:
    traits = {
        "pivot": data.switches_user,
        "phaze": data.switches_target,
        "selfdestruct": data.faints_user,
        "recoil": data.recoil,
        "drain": data.drain,
        "multihit": data.hits[1] > 1,
    }
    return (*filter(traits.get, traits), *(flag for flag in _TAGGED_FLAGS if flag in data.flags))


def describe_field(view: View) -> Field:
    lasting = {"trickroom": view.trick_room_turns, "gravity": view.gravity_turns}
    return Field(
        weather=view.weather.id if view.weather else "",
        terrain=view.terrain.id if view.terrain else "",
        effects=tuple(filter(lasting.get, lasting)),
    )


def describe_side(side: SideView, edition: str) -> Side:
    active = side.active
    return Side(
        team=tuple(
            _pokemon(mon, edition, index == active.index) for index, mon in enumerate(side.team)
        ),
        size=side.size,
        boosts=active.stages,
        volatiles=tuple([_SHOWDOWN_IDS.get(each, each) for each in active.volatiles]),
        last_move=active.last_move,
        conditions={timer.id: 1 for timer in side.timers} | dict(side.hazards),
    )


def _pokemon(mon: MonView, edition: str, is_active: bool) -> Pokemon:
    species = DEX.species[mon.species]
    # Without EVs, IVs and natures, a species' stats are common knowledge.
    built = mon.pick or (None if EDITIONS[edition].spreads else Pick(mon.species, ()))
    ability = mon.traced if is_active and mon.traced else mon.ability
    return Pokemon(
        species=mon.species,
        name=species.name,
        level=LEVEL,
        types=species.types,
        base_stats=species.base_stats,
        hp_percent=mon.percent,
        moves=tuple([KnownMove(move_info(id), pp) for id, pp in mon.pp.items()]),
        all_moves_known=mon.pick is not None or len(mon.pp) == 4,
        ability=ability,
        item=mon.item,
        active=is_active,
        gender=mon.gender,
        status=mon.status,
        hp=mon.hp,
        stats=_stats(built) if built else None,
        possible_abilities=possible_abilities(mon) if ability is None else (),
        possible_sets=possible_sets(mon, edition) if mon.pick is None else (),
    )


_stats = lru_cache(maxsize=4096)(Pick.stats)
