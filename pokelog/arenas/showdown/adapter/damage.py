"""The damage of an attack that hits, with no critical hit but a certain one."""

from typing import Final

import attrs

from pokelog.arenas.showdown.adapter.attacks import Attack
from pokelog.arenas.showdown.adapter.fighters import modify
from pokelog.arenas.showdown.adapter.power import power

_ROLLS: Final = range(85, 101)
_TWO_TO_FIVE: Final = {2: 0.35, 3: 0.35, 4: 0.15, 5: 0.15}
_IN_A_PINCH: Final = {"blaze": "fire", "overgrow": "grass", "swarm": "bug", "torrent": "water"}
_TYPE_ABILITIES: Final = {
    ("dragonsmaw", "dragon"): 1.5,
    ("rockypayload", "rock"): 1.5,
    ("steelworker", "steel"): 1.5,
    ("transistor", "electric"): 1.3,
    ("waterbubble", "water"): 2.0,
}
_HALVED_BY: Final = {
    "fire": ("heatproof", "thickfat", "waterbubble"),
    "ice": ("thickfat",),
    "ghost": ("purifyingsalt",),
}
_WEATHER: Final = {
    ("sunnyday", "fire"): 1.5,
    ("sunnyday", "water"): 0.5,
    ("raindance", "water"): 1.5,
    ("raindance", "fire"): 0.5,
}
_BREAK_SCREENS: Final = ("brickbreak", "psychicfangs", "ragingbull")


@attrs.frozen
class Strike:
    low: int
    high: int
    knockout: float


def strike(attack: Attack, target_hp: range) -> Strike | None:
    """`target_hp` is every HP that fits what is shown. None where the damage cannot be told."""
    odds: dict[tuple[int, ...], float] = {}  # of each set of equally likely totals
    if (fixed := _fixed_damage(attack, target_hp)) is not None:
        odds = {(amount,): 1 / len(fixed) for amount in fixed}
    elif hits := _hits(attack):
        # Each hit is given the same roll, which keeps the range exact.
        for count, share in _hit_counts(attack).items():
            totals = tuple(map(sum, zip(*hits[:count], strict=True)))
            odds[totals] = odds.get(totals, 0.0) + share
    else:
        return None
    knockout = sum(
        share * sum(min(max(total - target_hp[0] + 1, 0), len(target_hp)) for total in totals)
        / (len(totals) * len(target_hp))
        for totals, share in odds.items()
    )  # fmt: skip
    low, high = min(map(min, odds)), max(map(max, odds))
    return Strike(low, high, 0.0 if _survives(attack) else knockout)


def is_shielded(attack: Attack) -> bool:
    """A Disguise or an Ice Face takes the first hit."""
    forme = attack.target.species.id
    return (attack.guard, forme) == ("disguise", "mimikyu") or (
        (attack.guard, forme) == ("iceface", "eiscue") and attack.physical
    )


def _survives(attack: Attack) -> bool:
    if attack.id in ("superfang", "ruination", "endeavor", "falseswipe"):
        return True
    is_sturdy = attack.guard == "sturdy" or attack.target.item == "focussash"
    endures = attack.meets_substitute or (is_sturdy and attack.target.share_of_hp == 1)
    return endures and attack.move.hits[1] == 1


def _fixed_damage(attack: Attack, target_hp: range) -> set[int] | None:
    ends = (target_hp[0], target_hp[-1])
    if is_shielded(attack) and attack.move.hits[1] == 1:
        return {0}
    if attack.id in ("superfang", "ruination"):
        return {max(1, hp // 2) for hp in ends}
    if attack.id == "endeavor":
        return {max(0, hp - attack.user.hp) for hp in ends}
    if attack.id == "finalgambit":
        return {attack.user.hp}
    return {attack.user.level} if attack.move.data.get("damage") == "level" else None


def _hit_counts(attack: Attack) -> dict[int, float]:
    (fewest, most), user = attack.move.hits, attack.user
    if user.ability == "skilllink" or most == 1:
        return {most: 1.0}
    if attack.move.data.get("multiaccuracy") and user.item != "loadeddice":
        each = attack.hit_chance()
        shares = {n: each ** (n - 1) * (1 - each * (n < most)) for n in range(1, most + 1)}
        return {count: share for count, share in shares.items() if share}
    if user.item == "loadeddice" and most >= 5:
        return dict.fromkeys(range(4, most + 1), 1 / (most - 3))
    return {most: 1.0} if fewest == most else _TWO_TO_FIVE


def _hits(attack: Attack) -> list[list[int]]:
    """The 16 rolls of each hit."""
    if not (first := power(attack)):
        return []
    hits = [[0] * len(_ROLLS) if is_shielded(attack) else _rolls(attack, first, is_first=True)]
    shift = {"weakarmor": -1, "stamina": 1}.get(attack.target.ability, 0) * attack.physical
    for hit in range(2, attack.move.hits[1] + 1):
        if shift:
            target = attack.target
            stage = max(-6, min(6, target.boosts.get("def", 0) + shift))
            shaken = attrs.evolve(target, boosts=target.boosts | {"def": stage})
            attack = attrs.evolve(attack, target=shaken)
        is_new = shift or hit == 2 or attack.id in ("tripleaxel", "triplekick")
        hits.append(_rolls(attack, power(attack, hit), is_first=False) if is_new else hits[-1])
    return hits


def _rolls(attack: Attack, base_power: int, *, is_first: bool) -> list[int]:
    user, scene = attack.user, attack.scene
    critical = bool(attack.move.data.get("willCrit"))
    critical &= attack.guard not in ("battlearmor", "shellarmor")
    offence, defence = _offence(attack, critical), _defence(attack, critical)
    base = (2 * user.level // 5 + 2) * base_power * offence // defence // 50 + 2
    in_sun = attack.id == "hydrosteam" and scene.weather == "sunnyday"
    base = modify(base, 1.5 if in_sun else _WEATHER.get((scene.weather, attack.type), 1.0))
    base = base * 3 // 2 if critical else base
    effect = attack.effectiveness()
    if attack.guard == "terashell" and attack.target.share_of_hp == 1:
        effect = 0.5
    burned = user.status == "brn" and attack.physical
    burn = 2 if burned and user.ability != "guts" and attack.id != "facade" else 1
    stab, last = _stab(attack), _last_factor(attack, effect, critical, is_first)
    return [
        max(1, modify(int(modify(base * roll // 100, stab) * effect) // burn, last))
        for roll in _ROLLS
    ]


def _stab(attack: Attack) -> float:
    user = attack.user
    natural = attack.type in user.natural_types
    if user.tera == "stellar":
        return 2.0 if natural else 1.2
    if user.ability in ("protean", "libero") and not user.tera and not user.has_changed_type:
        return 1.5
    adapts = user.ability == "adaptability" and attack.type in user.types
    if natural and attack.type == user.tera:
        return 2.25 if adapts else 2.0
    return 2.0 if adapts else 1.5 if natural or attack.type == user.tera else 1.0


def _offence(attack: Attack, critical: bool) -> int:
    user, data = attack.user, attack.move.data
    kind = "atk" if attack.physical else "spa"
    stat = data.get("overrideOffensiveStat", kind)
    source = attack.target if data.get("overrideOffensivePokemon") else user
    stage = 0 if attack.guard == "unaware" else source.boosts.get(stat, 0)
    value = source.staged(stat, max(stage, 0) if critical else stage)
    factor = _TYPE_ABILITIES.get((user.ability, attack.type), 1.0) * _own_boost(attack)
    factor *= 1.3 if user.is_boosted(kind) else 1.0
    factor *= 1.5 if user.item == ("choiceband" if attack.physical else "choicespecs") else 1.0
    factor *= 2 if user.item == "lightball" and user.species.base == "pikachu" else 1
    factor *= 0.5 if attack.guard in _HALVED_BY.get(attack.type, ()) else 1.0
    ruin = "tabletsofruin" if attack.physical else "vesselofruin"
    factor *= 0.75 if attack.target.ability == ruin != user.ability else 1.0
    return max(1, modify(value, factor))


def _own_boost(attack: Attack) -> float:
    user, scene = attack.user, attack.scene
    if _IN_A_PINCH.get(user.ability) == attack.type and user.share_of_hp <= 1 / 3:
        return 1.5
    if "flashfire" in user.volatiles and attack.type == "fire":
        return 1.5
    match user.ability, attack.physical:
        case "stakeout", _ if attack.target.is_entering:
            return 2.0
        case "hugepower" | "purepower", True:
            return 2.0
        case "hustle" | "gorillatactics", True:
            return 1.5
        case "guts", True if user.status:
            return 1.5
        case "solarpower", False if scene.weather == "sunnyday":
            return 1.5
        case "orichalcumpulse", True if scene.weather == "sunnyday":
            return 4 / 3
        case "hadronengine", False if scene.terrain == "electricterrain":
            return 4 / 3
    return 0.5 if attack.physical and "slowstart" in user.volatiles else 1.0


def _defence(attack: Attack, critical: bool) -> int:
    target, data, weather = attack.target, attack.move.data, attack.scene.weather
    stat = data.get("overrideDefensiveStat", "def" if attack.physical else "spd")
    ignored = attack.user.ability == "unaware" or data.get("ignoreDefensive")
    stage = 0 if ignored else target.boosts.get(stat, 0)
    value = target.staged(stat, min(stage, 0) if critical else stage)
    shelter = ("snowscape", "ice") if stat == "def" else ("sandstorm", "rock")
    if weather == shelter[0] and shelter[1] in target.types:
        value = modify(value, 1.5)
    factor = 1.3 if target.is_boosted(stat) else 1.0
    factor *= 1.5 if target.item == "eviolite" and target.species.can_evolve else 1.0
    if stat == "def":
        factor *= 2 if attack.guard == "furcoat" else 1
        factor *= 1.5 if attack.guard == "marvelscale" and target.status else 1.0
    elif target.item == "assaultvest":
        factor *= 1.5
    ruin = "swordofruin" if stat == "def" else "beadsofruin"
    factor *= 0.75 if attack.user.ability == ruin != target.ability else 1.0
    return max(1, modify(value, factor))


def _last_factor(attack: Attack, effect: float, critical: bool, is_first: bool) -> float:
    user, target, guard = attack.user, attack.target, attack.guard
    screens = ("auroraveil", "reflect" if attack.physical else "lightscreen")
    pierces = critical or user.ability == "infiltrator" or attack.id in _BREAK_SCREENS
    halvings = (
        (not pierces and any(screen in target.conditions for screen in screens))
        + (guard in ("multiscale", "shadowshield") and is_first and target.share_of_hp == 1)
        + (guard == "fluffy" and attack.makes_contact)
        + (guard == "punkrock" and "sound" in attack.move.flags)
        + (guard == "icescales" and not attack.physical)
    )
    doublings = (
        (guard == "fluffy" and attack.type == "fire")
        + (user.ability == "tintedlens" and effect < 1)
        + ("glaiverush" in target.volatiles)
    )
    factor = 2.0 ** (doublings - halvings)
    if effect > 1:
        factor *= 0.75 if guard in ("filter", "solidrock", "prismarmor") else 1.0
        factor *= 1.2 if user.item == "expertbelt" else 1.0
    return factor * (5324 / 4096 if user.item == "lifeorb" else 1.0)
