"""Items that act at the end of a turn, or make a field effect last."""

from typing import final

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import BURN, POISON, RAIN, SAND, SNOW, SUN, TOXIC
from pokelog_engine.battle.trait import EARLY, LATE, Item
from pokelog_engine.mechanics.health import heal, hurt
from pokelog_engine.mechanics.status import inflict


@final
class Leftovers(Item):
    timing: i64 = EARLY

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        heal(b, mon, mon.max_hp >> 4, self, mon)


@final
class BlackSludge(Item):
    timing: i64 = EARLY

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        if mon.is_type(POISON):
            heal(b, mon, mon.max_hp >> 4, self, mon)
        else:
            hurt(b, mon, mon.max_hp >> 3, self, mon)


@final
class FlameOrb(Item):
    timing: i64 = LATE

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        inflict(b, mon, BURN, self, mon)


@final
class ToxicOrb(Item):
    timing: i64 = LATE

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        inflict(b, mon, TOXIC, self, mon)


@final
class LightClay(Item):
    extends_screens = True


@final
class TerrainExtender(Item):
    extends_terrain = True


@final
class HeatRock(Item):
    extends_weather: i64 = SUN


@final
class DampRock(Item):
    extends_weather: i64 = RAIN


@final
class SmoothRock(Item):
    extends_weather: i64 = SAND


@final
class IcyRock(Item):
    extends_weather: i64 = SNOW
