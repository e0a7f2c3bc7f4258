"""What the heuristic expects of a move beyond its damage. Amounts are in percent of HP."""

from collections.abc import Mapping

from pokelog.harness.observation import MoveInfo, Observation, Pokemon, Side
from pokelog_agents.baselines.duel import Duel, hits_physically, stage_factor

_HAZARDS = {"stealthrock": 16.0, "spikes": 11.0, "toxicspikes": 8.0, "stickyweb": 9.0}  # an entry
_SCREENS = {"reflect": (True,), "lightscreen": (False,), "auroraveil": (True, False)}
_CLEARERS = ("rapidspin", "mortalspin", "defog", "tidyup")
_WEATHER_ABILITIES = {
    "raindance": ("swiftswim", "raindish", "hydration"),
    "sunnyday": ("chlorophyll", "solarpower", "protosynthesis"),
    "sandstorm": ("sandrush", "sandforce"),
    "snowscape": ("slushrush", "icebody"),
}
_WEATHER_TYPES = {"raindance": "water", "sunnyday": "fire"}
_STATUS_WORTH = {"slp": 35.0, "par": 25.0, "brn": 20.0, "tox": 25.0, "psn": 12.0}
_STAGE_WORTH = 35.0  # to a Pokémon that outlasts this foe at full HP


def benched(side: Side) -> int:
    return side.size - 1 - sum(not each.hp_percent for each in side.team if not each.active)


def after_effects(observation: Observation, move: MoveInfo, duel: Duel) -> Duel:
    """The duel once the move's healing, stages, status and screens have acted."""
    own, foe = observation.own, observation.foe
    if move.heals:
        duel = duel._replace(hp=min(duel.hp + 100 * move.heals, 100))
    if move.id == "rest":
        talks = any(known.move.id == "sleeptalk" for known in own.active.moves)
        duel = duel._replace(idle=1 if talks else 2)
    if move.id == "bellydrum":
        duel = duel._replace(hp=duel.hp - 50)
    if gains := stage_changes(own, move):
        dealt, taken = _stage_effects(own, foe, gains)
        duel = duel._replace(dealt=duel.dealt * dealt, taken=duel.taken * taken)
    if move.foe_boosts:
        taken, dealt = _stage_effects(foe, own, move.foe_boosts)
        duel = duel._replace(dealt=duel.dealt * dealt, taken=duel.taken * taken)
    if "spe" in gains and "trickroom" not in observation.field.effects:
        duel = duel._replace(first=float(_speed(own, gains["spe"]) > _speed(foe, 0)))
    if hits_physically(foe.active) in _SCREENS.get(move.side_condition, ()):
        duel = duel._replace(taken=duel.taken / 2)
    if move.volatile == "leechseed":
        duel = duel._replace(dealt=duel.dealt + 12, taken=max(duel.taken - 12, 0))
    return _after_status(observation, move.status, duel) if not foe.active.status else duel


def _after_status(observation: Observation, status: str, duel: Duel) -> Duel:
    match status:
        case "slp":
            return duel._replace(foe_idle=2)
        case "par":
            first = _speed(observation.own, 0) > _speed(observation.foe, 0) / 2
            return duel._replace(taken=0.75 * duel.taken, first=float(first))
        case "brn":
            halved = hits_physically(observation.foe.active)
            return duel._replace(dealt=duel.dealt + 6, taken=duel.taken / (2 if halved else 1))
        case "psn" | "tox":
            return duel._replace(dealt=duel.dealt + 14)
    return duel


def stage_changes(side: Side, move: MoveInfo) -> Mapping[str, int]:
    if move.id == "curse" and "ghost" not in side.active.types:
        return {"atk": 1, "def": 1, "spe": -1}
    return {"atk": 6} if move.id == "bellydrum" else move.user_boosts


def _stage_effects(side: Side, other: Side, changes: Mapping[str, int]) -> tuple[float, float]:
    """The factors on the damage that this side deals and takes."""
    if other.active.ability == "unaware":
        return 1.0, 1.0

    def growth(stat: str) -> float:
        stage = side.boosts.get(stat, 0)
        return stage_factor(stage + changes.get(stat, 0)) / stage_factor(stage)

    guard = "def" if hits_physically(other.active) else "spd"
    return growth(_attacking_stat(side.active)), 1 / growth(guard)


def _attacking_stat(pokemon: Pokemon) -> str:
    return "atk" if hits_physically(pokemon) else "spa"


def _speed(side: Side, change: int) -> float:
    pokemon = side.active
    typical = (2 * pokemon.base_stats["spe"] + 52) * pokemon.level / 100 + 5
    stat = pokemon.stats["spe"] if pokemon.stats else typical
    stat *= stage_factor(side.boosts.get("spe", 0) + change)
    return stat / 2 if pokemon.status == "par" else stat


def prize(observation: Observation, changes: Mapping[str, int]) -> float:
    """What the active Pokémon's stages, after these changes, are worth against later foes."""
    own = observation.own

    def stage(stat: str, most: int) -> int:
        return min(own.boosts.get(stat, 0) + changes.get(stat, 0), most)

    stages = stage(_attacking_stat(own.active), 3) + 0.7 * stage("spe", 1)
    stages += 0.3 * (stage("def", 2) + stage("spd", 2))
    return _STAGE_WORTH * stages * min(benched(observation.foe), 3) / 3


def lasting_gain(observation: Observation, move: MoveInfo) -> float:
    """What the move is worth after this duel, whoever wins it."""
    own, foe = observation.own, observation.foe
    gain = _HAZARDS.get(move.side_condition, 0.0) * benched(foe)
    if move.id in _CLEARERS:
        gain += _burden(own) - (_burden(foe) if move.id in ("defog", "tidyup") else 0)
    if move.side_condition in _SCREENS:
        gain += 5 * min(benched(own), 3)
    if move.status and not foe.active.status and benched(own):
        gain += _STATUS_WORTH.get(move.status, 0.0) * foe.active.hp_percent / 100
    if move.weather:
        gain += _affinity(own, move.weather) - _affinity(foe, move.weather) / 2
    if move.id == "haze" or "phaze" in move.tags:
        gain += 20 * sum(foe.boosts.values())
    if move.id in ("healbell", "aromatherapy"):
        gain += 15 * sum(bool(each.status and each.hp_percent) for each in own.team)
    return gain


def _burden(side: Side) -> float:
    layers = side.conditions.items()
    return benched(side) * sum(_HAZARDS.get(hazard, 0.0) * count for hazard, count in layers)


def _affinity(side: Side, weather: str) -> float:
    return sum(
        (12 * (each.ability in _WEATHER_ABILITIES.get(weather, ())))
        + (6 * (_WEATHER_TYPES.get(weather) in each.types))
        for each in side.team
        if each.hp_percent
    )
