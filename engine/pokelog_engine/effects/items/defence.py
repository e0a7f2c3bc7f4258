"""Items that protect their holder, or answer a hit."""

from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.effect import Effect
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import changes, most
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import CONTACT, EVASION, GRASS, ONE, ONE_AND_A_HALF, POWDER, SPD
from pokelog_engine.battle.trait import LAST, Item
from pokelog_engine.battle.volatile_ids import ATTRACT, DISABLE, ENCORE, HEAL_BLOCK, TAUNT, TORMENT
from pokelog_engine.mechanics.health import hurt
from pokelog_engine.mechanics.holding import lose_item, use_up_item
from pokelog_engine.mechanics.stages import boost
from pokelog_engine.mechanics.volatiles import end_volatile


@final
class AssaultVest(Item):
    blocks_status_moves = True

    def defense_modifier(self, holder: Mon, stat: i64) -> i64:
        return ONE_AND_A_HALF if stat == SPD else ONE


@final
class Eviolite(Item):
    def defense_modifier(self, holder: Mon, stat: i64) -> i64:
        return ONE_AND_A_HALF if holder.build.can_evolve else ONE


@final
class FocusSash(Item):
    def survives(self, b: Battle, holder: Mon) -> bool:
        return holder.hp == holder.max_hp and use_up_item(b, holder)


@final
class AirBalloon(Item):
    """It pops, so Recycle cannot bring it back."""

    levitates = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        if not b.gravity_turns:
            b.say("-item", mon, self.name)

    def when_damaged(self, b: Battle, holder: Mon, user: Mon) -> None:
        self.when_substitute_damaged(b, holder)

    def when_substitute_damaged(self, b: Battle, holder: Mon) -> None:
        b.say("-enditem", holder, self.name)
        lose_item(holder)


@final
class RockyHelmet(Item):
    def lash_back(self, b: Battle, holder: Mon, user: Mon) -> None:
        if b.attack.has(CONTACT):
            hurt(b, user, user.max_hp // 6, self, holder)


_WEAKNESS_POLICY: Final = changes({"atk": 2, "spa": 2})


@final
class WeaknessPolicy(Item):
    def when_damaged(self, b: Battle, holder: Mon, user: Mon) -> None:
        if b.attack.effectiveness > 0 and use_up_item(b, holder):
            boost(b, holder, _WEAKNESS_POLICY, self, holder)


@final
class ClearAmulet(Item):
    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return True


@final
class CovertCloak(Item):
    blocks_added_effects = True


@final
class HeavyDutyBoots(Item):
    blocks_hazards = True


@final
class ShedShell(Item):
    blocks_traps = True


@final
class SafetyGoggles(Item):
    blocks_powder = True
    blocks_sand = True

    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        if b.attack.has(POWDER) and not holder.is_type(GRASS):
            b.say("-activate", holder, self.label, b.attack.move.name)
            return True
        return False


_FETTERS: Final = vec[i64]([ATTRACT, TAUNT, ENCORE, TORMENT, DISABLE, HEAL_BLOCK])


@final
class MentalHerb(Item):
    watches = True

    def react(self, b: Battle, mon: Mon) -> None:
        for fetter in _FETTERS:
            if mon.has(fetter):
                if mon.item is self:
                    use_up_item(b, mon)
                end_volatile(b, mon, fetter)


@final
class WhiteHerb(Item):
    restores_stages = True
    timing: i64 = LAST

    def tidy(self, b: Battle, mon: Mon) -> None:
        before = mon.stages
        for stat in range(i64(EVASION + 1)):
            mon.set_stage(stat, most(mon.stage(stat), 0))
        if mon.stages != before and use_up_item(b, mon):
            b.say("-clearnegativeboost", mon, "[silent]")

    def on_receipt(self, b: Battle, mon: Mon) -> None:
        self.tidy(b, mon)

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        self.tidy(b, mon)
