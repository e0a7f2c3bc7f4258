"""A Pokémon with nothing left unknown, and the field that it stands on: what a forecast needs."""

from typing import Final

import attrs

from pokelog.arenas.showdown.adapter.dex import Species

_WEATHER_SPEED: Final = {
    "chlorophyll": "sunnyday",
    "swiftswim": "raindance",
    "sandrush": "sandstorm",
    "slushrush": "snowscape",
}


@attrs.frozen
class Scene:
    weather: str
    terrain: str
    effects: tuple[str, ...]
    has_sleep_clause: bool


@attrs.frozen
class Fighter:
    species: Species
    level: int
    natural_types: tuple[str, ...]  # before any Terastallization
    tera: str  # "" until it terastallizes
    stats: dict[str, int]
    hp: int
    status: str
    ability: str
    item: str
    conditions: dict[str, int]  # of its side
    boosts: dict[str, int] = attrs.Factory(dict)
    volatiles: tuple[str, ...] = ()
    has_moved: bool = False  # since it came in
    has_changed_type: bool = False
    is_entering: bool = False  # in place of a move, this turn
    failed: bool = False  # its last move
    lost_item: bool = False
    times_hit: int = 0
    fainted_allies: int = 0
    standing_allies: int = 0
    sleeping_allies: int = 0

    @property
    def types(self) -> tuple[str, ...]:
        return self.natural_types if self.tera in ("", "stellar") else (self.tera,)

    @property
    def share_of_hp(self) -> float:
        return self.hp / self.stats["hp"]

    def staged(self, stat: str, stage: int | None = None) -> int:
        stage = self.boosts.get(stat, 0) if stage is None else stage
        return self.stats[stat] * max(2, 2 + stage) // max(2, 2 - stage)

    def is_boosted(self, stat: str) -> bool:
        """By Protosynthesis or Quark Drive."""
        return f"protosynthesis{stat}" in self.volatiles or f"quarkdrive{stat}" in self.volatiles

    def is_pinned(self, scene: Scene) -> bool:
        """Held to the ground, whatever would lift it."""
        pinned = "smackdown" in self.volatiles or "ingrain" in self.volatiles
        return pinned or self.item == "ironball" or "gravity" in scene.effects

    def is_grounded(self, scene: Scene) -> bool:
        floats = self.ability == "levitate" or self.item == "airballoon"
        airborne = floats or "flying" in self.types or "magnetrise" in self.volatiles
        return not airborne or self.is_pinned(scene)

    def kilograms(self) -> float:
        factor = {"heavymetal": 2.0, "lightmetal": 0.5}.get(self.ability, 1.0)
        return self.species.kilograms * factor

    def speed(self, scene: Scene) -> int:
        doubled = (
            _WEATHER_SPEED.get(self.ability) == scene.weather
            or (self.ability == "surgesurfer" and scene.terrain == "electricterrain")
            or (self.ability == "unburden" and self.lost_item and not self.item)
        )
        quick_feet = self.ability == "quickfeet" and bool(self.status)
        factor = 2.0 ** (doubled + ("tailwind" in self.conditions))
        factor *= 1.5 ** ((self.item == "choicescarf") + self.is_boosted("spe") + quick_feet)
        factor /= 2 ** (("slowstart" in self.volatiles) + (self.item == "ironball"))
        speed = modify(self.staged("spe"), factor)
        return speed // 2 if self.status == "par" and not quick_feet else speed


def scene_for(scene: Scene, *fighters: Fighter) -> Scene:
    if scene.weather and any(each.ability in ("airlock", "cloudnine") for each in fighters):
        return attrs.evolve(scene, weather="")
    return scene


def modify(value: int, factor: float) -> int:
    """As the games multiply: in 4096ths, with halves rounded down."""
    return (value * round(4096 * factor) + 2047) // 4096
