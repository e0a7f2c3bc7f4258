"""One move of one fighter against another: its type, category, priority and accuracy."""

from typing import Final

import attrs

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.dex import Move
from pokelog.arenas.showdown.adapter.fighters import Fighter, Scene, scene_for

SKINS: Final = {
    "aerilate": "flying",
    "galvanize": "electric",
    "pixilate": "fairy",
    "refrigerate": "ice",
}
_MOLD_BREAKERS: Final = ("moldbreaker", "teravolt", "turboblaze")
_UNBREAKABLE: Final = ("shadowshield", "prismarmor", "comatose", "tabletsofruin", "vesselofruin")
_WEATHER_TYPES: Final = {
    "sunnyday": "fire",
    "raindance": "water",
    "sandstorm": "rock",
    "snowscape": "ice",
}
_FORME_TYPES: Final = {
    "ragingbull": {"combat": "fighting", "blaze": "fire", "aqua": "water"},
    "ivycudgel": {"wellspring": "water", "hearthflame": "fire", "cornerstone": "rock"},
    "aurawheel": {"hangry": "dark"},
    "terastarstorm": {"stellar": "stellar"},
}
_SURE_IN: Final = {"blizzard": "snowscape"} | dict.fromkeys(
    ("thunder", "hurricane", "bleakwindstorm", "wildboltstorm", "sandsearstorm"), "raindance"
)
_VEILS: Final = {"sandveil": "sandstorm", "snowcloak": "snowscape"}


@attrs.frozen
class Attack:
    move: Move
    user: Fighter
    target: Fighter
    scene: Scene
    guard: str  # the target's ability, unless the move ignores it
    type: str
    physical: bool

    @property
    def id(self) -> str:
        return self.move.info.id

    @property
    def is_status(self) -> bool:
        return self.move.info.category == "status"

    @property
    def makes_contact(self) -> bool:
        return "contact" in self.move.flags and self.user.ability != "longreach"

    @property
    def meets_substitute(self) -> bool:
        passes = "bypasssub" in self.move.flags or self.user.ability == "infiltrator"
        return "substitute" in self.target.volatiles and not passes

    def moves_last(self) -> bool:
        lead = self.user.speed(self.scene) - self.target.speed(self.scene)
        return lead > 0 if "trickroom" in self.scene.effects else lead < 0

    def priority(self) -> int:
        user, info = self.user, self.move.info
        grassy = self.scene.terrain == "grassyterrain" and user.is_grounded(self.scene)
        return (
            info.priority
            + (user.ability == "prankster" and self.is_status)
            + (user.ability == "galewings" and self.type == "flying" and user.share_of_hp == 1)
            + (self.id == "grassyglide" and grassy)
            + 3 * (user.ability == "triage" and "heal" in self.move.flags)
        )

    def effectiveness(self) -> float:
        """By the type chart, and the rules that bend it."""
        if self.type == "stellar":
            return 2.0 if self.target.tera else 1.0
        total = 1.0
        for defender in self.target.types:
            factor = dex.multiplier(self.type, defender)
            if self.id == "freezedry" and defender == "water":
                factor = 2.0
            elif self.id == "flyingpress":
                factor *= dex.multiplier("flying", defender)
            elif not factor and self._reaches(defender):
                factor = 1.0
            total *= factor
        data = self.move.data
        return float(total > 0) if "damage" in data or "damageCallback" in data else total

    def _reaches(self, immune_type: str) -> bool:
        if immune_type == "flying":
            return self.id == "thousandarrows" or self.target.is_pinned(self.scene)
        return immune_type == "ghost" and self.user.ability in ("scrappy", "mindseye")

    def hit_chance(self) -> float:
        info, user, weather = self.move.info, self.user, self.scene.weather
        sure = (
            "noguard" in (user.ability, self.target.ability)
            or _SURE_IN.get(self.id) == weather
            or (self.id == "toxic" and "poison" in user.types)
            or "glaiverush" in self.target.volatiles
        )
        if info.accuracy is None or info.target != "foe" or sure:
            return 1.0
        dimmed = self.id in ("thunder", "hurricane") and weather == "sunnyday"
        chance = 0.5 if dimmed else info.accuracy / 100
        sees_through = self.move.data.get("ignoreEvasion") or user.ability in (
            "keeneye",
            "mindseye",
            "unaware",
        )
        stage = 0 if self.guard == "unaware" else user.boosts.get("accuracy", 0)
        stage = max(-6, min(6, stage - self.target.boosts.get("evasion", 0) * (not sees_through)))
        chance *= max(3, 3 + stage) / max(3, 3 - stage)
        chance *= 1.3 if user.ability == "compoundeyes" else 1.0
        chance *= 0.8 if user.ability == "hustle" and self.physical else 1.0
        chance *= 0.8 if _VEILS.get(self.guard) == weather else 1.0
        chance *= 1.1 if user.item == "widelens" else 1.0
        chance *= 5 / 3 if "gravity" in self.scene.effects else 1.0
        return min(1.0, round(chance, 2))


def aim(move: Move, user: Fighter, target: Fighter, scene: Scene) -> Attack:
    scene = scene_for(scene, user, target)
    breaks = user.ability in _MOLD_BREAKERS or move.data.get("ignoreAbility")
    breaks = breaks or (user.ability == "myceliummight" and move.info.category == "status")
    guard = "" if breaks and target.ability not in _UNBREAKABLE else target.ability
    type_ = _type(move, user, scene)
    return Attack(move, user, target, scene, guard, type_, _is_physical(move, user, target))


def _type(move: Move, user: Fighter, scene: Scene) -> str:
    id_, printed = move.info.id, move.info.type
    if id_ == "weatherball":
        return _WEATHER_TYPES.get(scene.weather, printed)
    if id_ == "terablast" and user.tera:
        return user.tera
    if id_ == "revelationdance":
        return user.types[0]
    if id_ == "judgment" and user.species.base == "arceus":
        return user.species.types[0]
    if id_ in _FORME_TYPES:
        formes = _FORME_TYPES[id_].items()
        return next((type_ for forme, type_ in formes if forme in user.species.id), printed)
    if user.ability == "liquidvoice" and "sound" in move.flags:
        return "water"
    return SKINS.get(user.ability, printed) if printed == "normal" else printed


def _is_physical(move: Move, user: Fighter, target: Fighter) -> bool:
    id_ = move.info.id
    if id_ == "photongeyser" or (id_ in ("terablast", "terastarstorm") and user.tera):
        return user.staged("atk") > user.staged("spa")
    if id_ == "shellsidearm":
        return user.staged("atk") * target.staged("spd") > user.staged("spa") * target.staged("def")
    return move.info.category == "physical"
