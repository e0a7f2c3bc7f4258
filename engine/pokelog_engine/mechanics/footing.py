"""Where a Pokémon is: on the ground, in the air, or out of reach."""

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.move import NO_MOVE, Move
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import AIRBORNE, FLYING
from pokelog_engine.battle.volatile_ids import CHARGING, INGRAIN, MAGNET_RISE, SMACK_DOWN
from pokelog_engine.mechanics.volatiles import drop_volatile


def is_pinned_down(b: Battle, mon: Mon) -> bool:
    return b.gravity_turns > 0 or mon.has(INGRAIN) or mon.has(SMACK_DOWN)


def is_grounded(b: Battle, mon: Mon) -> bool:
    if is_pinned_down(b, mon):
        return True
    return not (
        mon.is_type(FLYING) or mon.ability.levitates or mon.has(MAGNET_RISE) or mon.item.levitates
    )


def charging_move(b: Battle, mon: Mon) -> Move:
    return b.rules.numbered_moves[mon.values[CHARGING]] if mon.has(CHARGING) else NO_MOVE


def is_hiding(b: Battle, mon: Mon) -> bool:
    return mon.has(CHARGING) and charging_move(b, mon).hides_user


def stands_on(b: Battle, mon: Mon, terrain: i64) -> bool:
    return b.terrain == terrain and is_grounded(b, mon) and not is_hiding(b, mon)


def bring_down(b: Battle, mon: Mon) -> bool:
    """End its flight or its Magnet Rise. False if it had neither."""
    was_flying = charging_move(b, mon).flags & AIRBORNE != 0
    if was_flying:
        drop_volatile(mon, CHARGING)
        mon.side.will_move = False
    was_floating = mon.has(MAGNET_RISE)
    drop_volatile(mon, MAGNET_RISE)
    return was_flying or was_floating
