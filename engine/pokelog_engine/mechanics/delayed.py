"""Future Sight and Wish, which land on whoever is there when their time comes."""

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import WORKED
from pokelog_engine.battle.trait import NO_ITEM
from pokelog_engine.battle.volatile_ids import ENDURE
from pokelog_engine.mechanics.defences import get_through
from pokelog_engine.mechanics.faints import check_result
from pokelog_engine.mechanics.health import restore
from pokelog_engine.mechanics.hits import strike
from pokelog_engine.mechanics.volatiles import drop_volatile


def tick_future_sight(b: Battle, target: Mon) -> None:
    side = target.side
    side.future_sight_turns -= 1
    if side.future_sight_turns or not target.on_field:
        return
    user = side.foe.team[side.future_sight_user]
    move = b.rules.future_sight
    b.say("-end", target, move.label)
    drop_volatile(target, ENDURE)
    b.attack.begin(move, 0)
    b.attack.infiltrates = user.ability.infiltrates
    item = user.item
    if not user.on_field:
        user.item = NO_ITEM  # items do not work from the bench
    if get_through(b, user, target, move) == WORKED:
        strike(b, user, target, move)
    if user.on_field:
        user.item.after_success(b, user)  # QUIRK: a Life Orb hurts even if the hit has missed
    else:
        user.item = item
    check_result(b, user.seat)


def tick_wish(b: Battle, mon: Mon) -> None:
    side = mon.side
    side.wish_turns -= 1
    wisher = side.team[side.wisher]
    if side.wish_turns == 0 and restore(mon, wisher.max_hp >> 1) and b.narrating:
        b.say_health("-heal", mon, "[from] move: Wish", "[wisher] " + wisher.build.name)
