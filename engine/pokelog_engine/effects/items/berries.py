"""Berries."""

from typing import ClassVar, Final, final

from mypy_extensions import i64

from pokelog_engine.battle.effect import Effect
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import change
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ATK,
    DARK,
    ELECTRIC,
    FIGHTING,
    FIRE,
    GRASS,
    GROUND,
    HALF,
    ICE,
    ONE,
    SLEEP,
    SPA,
    SPE,
    WATER,
)
from pokelog_engine.battle.trait import Item
from pokelog_engine.battle.volatile_ids import CONFUSION, HEAL_BLOCK
from pokelog_engine.mechanics.defences import meets_substitute
from pokelog_engine.mechanics.health import heal
from pokelog_engine.mechanics.holding import eat_berry
from pokelog_engine.mechanics.stages import boost
from pokelog_engine.mechanics.status import cure
from pokelog_engine.mechanics.volatiles import end_volatile

_RESISTED_TYPES: Final[dict[str, i64]] = {
    "chopleberry": FIGHTING,
    "colburberry": DARK,
    "occaberry": FIRE,
    "passhoberry": WATER,
    "rindoberry": GRASS,
    "shucaberry": GROUND,
    "wacanberry": ELECTRIC,
    "yacheberry": ICE,
}


class Berry(Item):
    is_berry = True
    watches = True


@final
class ResistBerry(Berry):
    ids: ClassVar[tuple[str, ...]] = tuple(_RESISTED_TYPES)
    watches = False

    def __init__(self, id: str, name: str, number: i64) -> None:
        super().__init__(id, name, number)
        self.type = _RESISTED_TYPES[id]

    def damage_taken_modifier(self, b: Battle, holder: Mon) -> i64:
        if b.attack.type != self.type or b.attack.effectiveness <= 0:
            return ONE
        if meets_substitute(b, holder) or not eat_berry(b, holder):
            return ONE
        b.say("-enditem", holder, self.name, "[weaken]")
        return HALF


class PinchBerry(Berry):
    stat: i64 = ATK

    def react(self, b: Battle, mon: Mon) -> None:
        share: i64 = 2 if mon.ability.eats_early and mon.entered else 4
        if share * mon.hp <= mon.max_hp:
            eat_berry(b, mon)

    def when_eaten(self, b: Battle, eater: Mon) -> None:
        boost(b, eater, change(self.stat, 1), self, eater)


@final
class LiechiBerry(PinchBerry):
    stat: i64 = ATK


@final
class PetayaBerry(PinchBerry):
    stat: i64 = SPA


@final
class SalacBerry(PinchBerry):
    stat: i64 = SPE


@final
class SitrusBerry(Berry):
    def react(self, b: Battle, mon: Mon) -> None:
        if 2 * mon.hp <= mon.max_hp and not mon.has(HEAL_BLOCK):
            eat_berry(b, mon)

    def when_eaten(self, b: Battle, eater: Mon) -> None:
        heal(b, eater, eater.max_hp >> 2, self, eater)


@final
class ChestoBerry(Berry):
    def react(self, b: Battle, mon: Mon) -> None:
        if mon.status == SLEEP:
            eat_berry(b, mon)

    def when_eaten(self, b: Battle, eater: Mon) -> None:
        if eater.status == SLEEP:
            cure(b, eater)


@final
class LumBerry(Berry):
    def after_status(self, b: Battle, holder: Mon, source: Mon, cause: Effect) -> None:
        eat_berry(b, holder)

    def react(self, b: Battle, mon: Mon) -> None:
        if mon.status or mon.has(CONFUSION):
            eat_berry(b, mon)

    def when_eaten(self, b: Battle, eater: Mon) -> None:
        cure(b, eater)
        end_volatile(b, eater, CONFUSION)
