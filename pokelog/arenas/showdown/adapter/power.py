"""An attack's base power, and what multiplies it."""

from bisect import bisect_right
from typing import Final

from pokelog.arenas.showdown.adapter.attacks import SKINS, Attack
from pokelog.arenas.showdown.adapter.fighters import modify

_FLAG_ABILITIES: Final = {
    "ironfist": ("punch", 1.2),
    "megalauncher": ("pulse", 1.5),
    "punkrock": ("sound", 1.3),
    "sharpness": ("slicing", 1.5),
    "strongjaw": ("bite", 1.5),
    "toughclaws": ("contact", 1.3),
}
_TERRAIN_TYPES: Final = {
    "electricterrain": "electric",
    "grassyterrain": "grass",
    "psychicterrain": "psychic",
}
_TYPE_ITEMS: Final = {
    "bug": "silverpowder insectplate",
    "dark": "blackglasses dreadplate",
    "dragon": "dragonfang dracoplate souldew adamantcrystal adamantorb lustrousglobe lustrousorb "
    "griseouscore griseousorb",
    "electric": "magnet zapplate",
    "fairy": "fairyfeather pixieplate",
    "fighting": "blackbelt fistplate",
    "fire": "charcoal flameplate",
    "flying": "sharpbeak skyplate",
    "ghost": "spelltag spookyplate griseouscore griseousorb",
    "grass": "miracleseed meadowplate",
    "ground": "softsand earthplate",
    "ice": "nevermeltice icicleplate",
    "normal": "silkscarf",
    "poison": "poisonbarb toxicplate",
    "psychic": "twistedspoon mindplate souldew",
    "rock": "hardstone stoneplate",
    "steel": "metalcoat ironplate adamantcrystal adamantorb",
    "water": "mysticwater splashplate lustrousglobe lustrousorb",
}
_BOOSTED: Final = {(item, type_) for type_, items in _TYPE_ITEMS.items() for item in items.split()}
_POISONS: Final = ("psn", "tox")


def power(attack: Attack, hit: int = 1) -> int:
    """Of the move's first hit or a later one; 0 where it cannot be told."""
    base = _base_power(attack, hit)
    if not base:
        return 0
    total = max(1, modify(base, _of_move(attack) * _of_field(attack) * _of_user(attack, base)))
    info = attack.move.info
    is_plain = info.power and info.priority <= 0 and attack.move.hits[1] == 1
    varies = attack.id in ("dragonenergy", "eruption", "waterspout")
    return max(total, 60) if attack.type == attack.user.tera and is_plain and not varies else total


def _base_power(attack: Attack, hit: int) -> int:
    user, target, printed = attack.user, attack.target, attack.move.info.power
    match attack.id:
        case "lowkick" | "grassknot":
            return 20 + 20 * bisect_right((10, 25, 50, 100, 200), target.kilograms())
        case "heavyslam" | "heatcrash":
            return 40 + 20 * bisect_right((2, 3, 4, 5), user.kilograms() / target.kilograms())
        case "gyroball":
            return min(150, 25 * target.speed(attack.scene) // max(user.speed(attack.scene), 1) + 1)
        case "electroball":
            ratio = user.speed(attack.scene) // max(target.speed(attack.scene), 1)
            return (40, 60, 80, 120, 150)[min(ratio, 4)]
        case "dragonenergy" | "eruption" | "waterspout":
            return max(1, int(printed * user.share_of_hp))
        case "flail" | "reversal":
            step = bisect_right((2, 5, 10, 17, 33), int(48 * user.share_of_hp))
            return (200, 150, 100, 80, 40, 20)[step]
        case "hardpress" | "crushgrip":
            return max(1, int((100 if attack.id == "hardpress" else 120) * target.share_of_hp))
        case "storedpower" | "powertrip":
            return printed * (1 + sum(max(stage, 0) for stage in user.boosts.values()))
        case "ragefist":
            return printed * (1 + min(user.times_hit, 6))
        case "lastrespects":
            return printed * (1 + user.fainted_allies)
        case "tripleaxel" | "triplekick":
            return printed * hit
        case "terablast" if user.tera == "stellar":
            return 100
    return printed * (2 if _is_doubled(attack) else 1)


def _is_doubled(attack: Attack) -> bool:
    user, target, scene = attack.user, attack.target, attack.scene
    match attack.id:
        case "acrobatics":
            return not user.item
        case "hex" | "infernalparade":
            return bool(target.status) or target.ability == "comatose"
        case "payback":
            return attack.moves_last()
        case "stompingtantrum" | "temperflare":
            return user.failed
        case "weatherball":
            return bool(scene.weather)
        case "risingvoltage":
            return scene.terrain == "electricterrain" and target.is_grounded(scene)
    return False


def _of_move(attack: Attack) -> float:
    user, target, scene = attack.user, attack.target, attack.scene
    match attack.id:
        case "facade" if user.status not in ("", "slp"):
            return 2.0
        case "venoshock" | "barbbarrage" if target.status in _POISONS:
            return 2.0
        case "brine" if target.share_of_hp <= 0.5:
            return 2.0
        case "knockoff" if target.item and target.item not in target.species.items:
            return 1.5
        case "expandingforce" if scene.terrain == "psychicterrain" and user.is_grounded(scene):
            return 1.5
        case "psyblade" if scene.terrain == "electricterrain":
            return 1.5
        case "collisioncourse" | "electrodrift" if attack.effectiveness() > 1:
            return 4 / 3
        case "solarbeam" | "solarblade" if scene.weather not in ("", "sunnyday"):
            return 0.5
    return 1.0


def _of_field(attack: Attack) -> float:
    scene, factor = attack.scene, 1.0
    if _TERRAIN_TYPES.get(scene.terrain) == attack.type and attack.user.is_grounded(scene):
        factor = 1.3
    softened = (scene.terrain == "mistyterrain" and attack.type == "dragon") or (
        scene.terrain == "grassyterrain" and attack.id in ("earthquake", "bulldoze")
    )
    if softened and attack.target.is_grounded(scene):
        factor /= 2
    return factor * (1.25 if attack.guard == "dryskin" and attack.type == "fire" else 1.0)


def _of_user(attack: Attack, base: int) -> float:
    user, factor = attack.user, _of_ability(attack, base)
    if (user.item, attack.type) in _BOOSTED or user.item.endswith("mask"):
        factor *= 1.2
    if user.item == ("muscleband" if attack.physical else "wiseglasses"):
        factor *= 1.1
    return factor * (2 if "charge" in user.volatiles and attack.type == "electric" else 1)


def _of_ability(attack: Attack, base: int) -> float:
    user, move = attack.user, attack.move
    if user.ability in _FLAG_ABILITIES:
        flag, factor = _FLAG_ABILITIES[user.ability]
        return factor if flag in move.flags else 1.0
    match user.ability:
        case "technician" if base <= 60:
            return 1.5
        case "toxicboost" if attack.physical and user.status in _POISONS:
            return 1.5
        case "steelyspirit" if attack.type == "steel":
            return 1.5
        case "sheerforce" if move.has_secondary:
            return 1.3
        case "analytic" if attack.moves_last():
            return 1.3
        case "sandforce" if attack.scene.weather == "sandstorm":
            return 1.3 if attack.type in ("rock", "ground", "steel") else 1.0
        case "reckless" if move.data.get("recoil") or move.data.get("hasCrashDamage"):
            return 1.2
        case "supremeoverlord":
            return 1 + min(user.fainted_allies, 5) / 10
    is_skinned = move.info.type == "normal" and SKINS.get(user.ability) == attack.type
    return 1.2 if is_skinned else 1.0
