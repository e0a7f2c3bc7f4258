"""Abilities that set, use or negate the weather."""

from typing import final

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    DOUBLE,
    FIFTH_LESS,
    GROUND,
    NONE,
    ONE,
    ONE_AND_A_HALF,
    RAIN,
    ROCK,
    SAND,
    SNOW,
    SPECIAL,
    STEEL,
    SUN,
    THIRTY_PERCENT_MORE,
)
from pokelog_engine.battle.trait import Ability
from pokelog_engine.effects.abilities.defence import Breakable
from pokelog_engine.mechanics.field import set_weather
from pokelog_engine.mechanics.health import heal, hurt


@final
class Drought(Ability):
    def on_entry(self, b: Battle, mon: Mon) -> None:
        set_weather(b, SUN, self, mon)


@final
class CloudNine(Ability):
    negates_weather = True
    announces_itself = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        if mon.build.ability is self:
            b.say("-ability", mon, self.name)


class WeatherSpeed(Ability):
    alters_speed = True
    weather: i64 = NONE

    def speed_modifier(self, b: Battle, mon: Mon) -> i64:
        return DOUBLE if b.felt_weather() == self.weather else ONE


@final
class Chlorophyll(WeatherSpeed):
    weather: i64 = SUN


@final
class SwiftSwim(WeatherSpeed):
    weather: i64 = RAIN


@final
class SandRush(WeatherSpeed):
    weather: i64 = SAND
    blocks_sand = True


class WeatherCloak(Breakable):
    weather: i64 = NONE

    def evasion_modifier(self, b: Battle, holder: Mon) -> i64:
        return FIFTH_LESS if b.felt_weather() == self.weather else ONE


@final
class SandVeil(WeatherCloak):
    weather: i64 = SAND
    blocks_sand = True


@final
class SnowCloak(WeatherCloak):
    weather: i64 = SNOW


class WeatherHealing(Ability):
    weather: i64 = NONE

    def in_weather(self, b: Battle, mon: Mon, weather: i64) -> None:
        if weather == self.weather:
            heal(b, mon, mon.max_hp >> 4, self, mon)


@final
class RainDish(WeatherHealing):
    weather: i64 = RAIN


@final
class IceBody(WeatherHealing):
    weather: i64 = SNOW


@final
class SandForce(Ability):
    blocks_sand = True

    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        earthy = b.attack.type == ROCK or b.attack.type == GROUND or b.attack.type == STEEL
        return THIRTY_PERCENT_MORE if earthy and b.felt_weather() == SAND else ONE


@final
class SolarPower(Ability):
    def attack_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE_AND_A_HALF if b.attack.category == SPECIAL and b.felt_weather() == SUN else ONE

    def in_weather(self, b: Battle, mon: Mon, weather: i64) -> None:
        if weather == SUN:
            hurt(b, mon, mon.max_hp >> 3, self, mon)
