"""Abilities that concern the holder's item."""

from typing import final

from mypy_extensions import i64

from pokelog_engine.battle.dice import FOR_ABILITY
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import DOUBLE, ONE, SUN
from pokelog_engine.battle.trait import LATE, NO_ITEM, Ability


@final
class Gluttony(Ability):
    eats_early = True


@final
class Unburden(Ability):
    alters_speed = True

    def speed_modifier(self, b: Battle, mon: Mon) -> i64:
        return DOUBLE if mon.lost_item and mon.item is NO_ITEM else ONE


@final
class Harvest(Ability):
    timing: i64 = LATE

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        if mon.hp == 0 or mon.item is not NO_ITEM or not mon.last_item.is_berry:
            return
        if b.felt_weather() == SUN or b.chance(mon, FOR_ABILITY, 1, 2):
            mon.item, mon.last_item = mon.last_item, NO_ITEM
            b.say("-item", mon, mon.item.name, self.credit)
