"""Abilities that resist stat drops, or the conditions that unsettle a Pokémon."""

from typing import ClassVar, final

from mypy_extensions import i64

from pokelog_engine.battle.effect import Effect
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import change
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import ACCURACY, ATK, DEF, FIGHTING, NORMAL, SPA
from pokelog_engine.battle.trait import Ability
from pokelog_engine.battle.volatile_ids import ATTRACT, CONFUSION, FLINCH, TAUNT
from pokelog_engine.effects.abilities.defence import Breakable
from pokelog_engine.mechanics.stages import boost
from pokelog_engine.mechanics.volatiles import end_volatile


@final
class ClearBody(Breakable):
    guards_every_stat = True

    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return True


@final
class HyperCutter(Breakable):
    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return stat == ATK


@final
class BigPecks(Breakable):
    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return stat == DEF


@final
class KeenEye(Breakable):
    ids: ClassVar[tuple[str, ...]] = ("keeneye", "illuminate")

    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return stat == ACCURACY

    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.ignores_evasion = True


@final
class Defiant(Ability):
    def after_drop(self, b: Battle, holder: Mon) -> None:
        boost(b, holder, change(ATK, 2), self, holder, quiet=True)


@final
class Competitive(Ability):
    def after_drop(self, b: Battle, holder: Mon) -> None:
        boost(b, holder, change(SPA, 2), self, holder, quiet=True)


class Fearless(Breakable):
    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        return cause.id == "intimidate"


@final
class Scrappy(Fearless):
    breakable = False

    def adapt_move(self, b: Battle, user: Mon) -> None:
        b.attack.hits_ghosts = b.attack.type == NORMAL or b.attack.type == FIGHTING


@final
class InnerFocus(Fearless):
    def blocks_volatile(self, b: Battle, holder: Mon, volatile: i64) -> bool:
        return volatile == FLINCH


def _shake_off(b: Battle, mon: Mon, volatile: i64) -> None:
    if mon.has(volatile):
        b.say("-activate", mon, mon.ability.label)
        end_volatile(b, mon, volatile)


@final
class OwnTempo(Fearless):
    watches = True

    def blocks_volatile(self, b: Battle, holder: Mon, volatile: i64) -> bool:
        return volatile == CONFUSION

    def when_hit(self, b: Battle, holder: Mon) -> None:
        if b.attack.move.volatile == CONFUSION:
            b.say("-immune", holder, "confusion", self.credit)

    def react(self, b: Battle, mon: Mon) -> None:
        _shake_off(b, mon, CONFUSION)


@final
class Oblivious(Fearless):
    watches = True

    def blocks_volatile(self, b: Battle, holder: Mon, volatile: i64) -> bool:
        return volatile == ATTRACT

    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        if b.attack.move.volatile == ATTRACT or b.attack.move.volatile == TAUNT:
            b.say_immune(holder, self)
            return True
        return False

    def react(self, b: Battle, mon: Mon) -> None:
        _shake_off(b, mon, ATTRACT)
        _shake_off(b, mon, TAUNT)
