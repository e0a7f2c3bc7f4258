"""Abilities that strengthen or change the holder's own moves."""

from typing import final

from mypy_extensions import i64

from pokelog_engine.battle.dice import FOR_ABILITY
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import change, modify
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ATK,
    BUG,
    CONTACT,
    DOUBLE,
    FIFTH_LESS,
    FIFTH_MORE,
    FIRE,
    GRASS,
    ONE,
    ONE_AND_A_HALF,
    PHYSICAL,
    POISONED,
    PUNCH,
    THIRTY_PERCENT_MORE,
    TYPELESS,
    WATER,
)
from pokelog_engine.battle.trait import NO_ABILITY, Ability
from pokelog_engine.mechanics.stages import boost
from pokelog_engine.mechanics.status import inflict


class Pinch(Ability):
    """At a third of its HP or less, moves of one type are stronger."""

    type: i64 = TYPELESS

    def attack_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE_AND_A_HALF if b.attack.type == self.type and 3 * user.hp <= user.max_hp else ONE


@final
class Blaze(Pinch):
    type: i64 = FIRE


@final
class Overgrow(Pinch):
    type: i64 = GRASS


@final
class Swarm(Pinch):
    type: i64 = BUG


@final
class Torrent(Pinch):
    type: i64 = WATER


@final
class Guts(Ability):
    ignores_burn = True

    def attack_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE_AND_A_HALF if user.status and b.attack.category == PHYSICAL else ONE


@final
class Hustle(Ability):
    def attack_stat(self, b: Battle, stat: i64) -> i64:
        return modify(stat, ONE_AND_A_HALF) if b.attack.category == PHYSICAL else stat

    def accuracy_modifier(self, b: Battle, user: Mon) -> i64:
        return FIFTH_LESS if b.attack.move.category == PHYSICAL else ONE


@final
class Analytic(Ability):
    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return ONE if target.side.will_move else THIRTY_PERCENT_MORE


@final
class IronFist(Ability):
    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return FIFTH_MORE if b.attack.has(PUNCH) else ONE


@final
class Reckless(Ability):
    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return FIFTH_MORE if b.attack.move.recoil or b.attack.move.crashes else ONE


@final
class Rivalry(Ability):
    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        if target.build.gender == "N" or user.build.gender == "N":
            return ONE
        return ONE * 5 // 4 if user.build.gender == target.build.gender else ONE * 3 // 4


@final
class Technician(Ability):
    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return ONE_AND_A_HALF if power <= 60 else ONE


@final
class SheerForce(Ability):
    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.sheer_force = b.attack.move.has_secondaries

    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return THIRTY_PERCENT_MORE if b.attack.sheer_force else ONE


@final
class Sniper(Ability):
    def damage_modifier(self, b: Battle) -> i64:
        return ONE_AND_A_HALF if b.attack.is_critical else ONE


@final
class TintedLens(Ability):
    def damage_modifier(self, b: Battle) -> i64:
        return DOUBLE if b.attack.effectiveness < 0 else ONE


@final
class CompoundEyes(Ability):
    def accuracy_modifier(self, b: Battle, user: Mon) -> i64:
        return THIRTY_PERCENT_MORE


@final
class NoGuard(Ability):
    never_misses = True


@final
class SereneGrace(Ability):
    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.chance_factor = 2


@final
class SkillLink(Ability):
    steadies_hits = True

    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.fewest_hits = b.attack.move.most_hits


@final
class Stench(Ability):
    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.may_flinch = not b.attack.move.may_flinch


@final
class Infiltrator(Ability):
    infiltrates = True

    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.infiltrates = True


@final
class MoldBreaker(Ability):
    announces_itself = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        b.say("-ability", mon, self.name)

    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.mold_breaker = user.seat
        if user.foe().ability.breakable:
            user.foe().ability = NO_ABILITY


@final
class PoisonTouch(Ability):
    def after_damaging(self, b: Battle, user: Mon, target: Mon) -> None:
        if target.ability.blocks_added_effects or target.item.blocks_added_effects:
            return
        if b.attack.has(CONTACT) and b.chance(user, FOR_ABILITY, 3, 10):
            inflict(b, target, POISONED, self, user)


@final
class Moxie(Ability):
    def after_knockout(self, b: Battle, user: Mon) -> None:
        boost(b, user, change(ATK, 1), self, user)


@final
class RockHead(Ability):
    blocks_recoil = True
