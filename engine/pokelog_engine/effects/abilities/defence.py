"""Abilities that stop or soften the foe's moves."""

from typing import ClassVar, final

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import change
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ELECTRIC,
    FIRE,
    GRASS,
    HALF,
    ICE,
    ONE,
    ONE_AND_A_HALF,
    POWDER,
    RAIN,
    SOUND,
    SPA,
    STATUS,
    SUN,
    TYPELESS,
    WATER,
    WORKED,
)
from pokelog_engine.battle.trait import Ability
from pokelog_engine.battle.volatile_ids import CONFUSION, FLASH_FIRE
from pokelog_engine.mechanics.health import heal, hurt
from pokelog_engine.mechanics.stages import boost
from pokelog_engine.mechanics.volatiles import add_volatile


class Breakable(Ability):
    breakable = True


class Absorbing(Breakable):
    """Moves of one type do it good instead of harm."""

    type: i64 = TYPELESS

    def absorb(self, b: Battle, holder: Mon, user: Mon) -> bool:
        """False if there was nothing to gain."""
        return heal(b, holder, holder.max_hp >> 2, self, user)

    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        if b.attack.type != self.type:
            return False
        if not self.absorb(b, holder, user):
            b.say_immune(holder, self)
        return True


@final
class VoltAbsorb(Absorbing):
    type: i64 = ELECTRIC


@final
class WaterAbsorb(Absorbing):
    type: i64 = WATER


@final
class DrySkin(Absorbing):
    type: i64 = WATER

    def power_taken_modifier(self, b: Battle) -> i64:
        return ONE * 5 // 4 if b.attack.type == FIRE else ONE

    def in_weather(self, b: Battle, mon: Mon, weather: i64) -> None:
        if weather == RAIN:
            heal(b, mon, mon.max_hp >> 3, self, mon)
        elif weather == SUN:
            hurt(b, mon, mon.max_hp >> 3, self, mon)


@final
class LightningRod(Absorbing):
    type: i64 = ELECTRIC

    def absorb(self, b: Battle, holder: Mon, user: Mon) -> bool:
        return boost(b, holder, change(SPA, 1), self, holder)


@final
class FlashFire(Absorbing):
    type: i64 = FIRE

    def absorb(self, b: Battle, holder: Mon, user: Mon) -> bool:
        return add_volatile(b, holder, FLASH_FIRE, self, user) == WORKED

    def attack_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE_AND_A_HALF if b.attack.type == FIRE and user.has(FLASH_FIRE) else ONE


@final
class Soundproof(Breakable):
    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        if b.attack.has(SOUND):
            b.say_immune(holder, self)
            return True
        return False


@final
class Overcoat(Breakable):
    blocks_powder = True
    blocks_sand = True

    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        if b.attack.has(POWDER) and not holder.is_type(GRASS):
            b.say_immune(holder, self)
            return True
        return False


@final
class Levitate(Breakable):
    levitates = True


@final
class Damp(Breakable):
    blocks_explosions = True


@final
class BattleArmor(Breakable):
    ids: ClassVar[tuple[str, ...]] = ("battlearmor", "shellarmor")
    blocks_crits = True


@final
class ShieldDust(Breakable):
    blocks_added_effects = True


@final
class StickyHold(Breakable):
    keeps_item = True


@final
class Unaware(Breakable):
    ignores_stages = True


@final
class Filter(Breakable):
    def damage_taken_modifier(self, b: Battle, holder: Mon) -> i64:
        return ONE * 3 // 4 if b.attack.effectiveness > 0 else ONE


@final
class Multiscale(Breakable):
    def damage_taken_modifier(self, b: Battle, holder: Mon) -> i64:
        return HALF if holder.hp == holder.max_hp else ONE


@final
class ThickFat(Breakable):
    def attack_taken_modifier(self, b: Battle) -> i64:
        return HALF if b.attack.type == FIRE or b.attack.type == ICE else ONE


@final
class Sturdy(Breakable):
    def survives(self, b: Battle, holder: Mon) -> bool:
        if holder.hp < holder.max_hp:
            return False
        b.say("-ability", holder, self.name)
        return True


@final
class TangledFeet(Breakable):
    def evasion_modifier(self, b: Battle, holder: Mon) -> i64:
        return HALF if holder.has(CONFUSION) else ONE


@final
class WonderSkin(Breakable):
    def base_accuracy(self, b: Battle, accuracy: i64) -> i64:
        return 50 if b.attack.move.category == STATUS else accuracy


@final
class MagicGuard(Ability):
    blocks_indirect_damage = True
