"""Every Gen 9 species and move, from poke-env's data. One that it lacks gets an empty entry."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, Final, Literal

import attrs
from poke_env.data import GenData

from pokelog.harness.observation import MoveInfo
from pokelog_engine.dex import STATS, to_id

_TARGETS: Final[dict[str, Literal["foe", "self", "own_side", "foe_side", "field"]]] = {
    "self": "self",
    "allies": "self",
    "adjacentAllyOrSelf": "self",
    "allySide": "own_side",
    "allyTeam": "own_side",
    "foeSide": "foe_side",
    "all": "field",
}
# Effects that the data leaves to each move's own rule. Healing is in clear weather.
_HEALS: Final = {"rest": 1.0} | dict.fromkeys(
    ("synthesis", "moonlight", "morningsun", "shoreup", "wish"), 0.5
)
_USER_BOOSTS: Final = {"takeheart": {"spa": 1, "spd": 1}, "tidyup": {"atk": 1, "spe": 1}}
_FOE_BOOSTS: Final = {"partingshot": {"atk": -1, "spa": -1}}
_TAGS: Final = {
    "pivot": "selfSwitch",
    "phaze": "forceSwitch",
    "selfdestruct": "selfdestruct",
    "recoil": "recoil",
    "drain": "drain",
    "multihit": "multihit",
}
_TAGGED_FLAGS: Final = ("charge", "recharge", "contact", "sound", "powder", "punch")


@attrs.frozen
class Species:
    id: str
    name: str
    base: str = ""  # the id of the species that it is a forme of
    types: tuple[str, ...] = ()
    base_stats: dict[str, int] = attrs.Factory(dict)
    abilities: tuple[str, ...] = ()
    kilograms: float = 0.0
    can_evolve: bool = False
    items: tuple[str, ...] = ()  # it must hold one of these, which cannot be taken


@attrs.frozen
class Move:
    info: MoveInfo
    flags: frozenset[str] = frozenset()
    hits: tuple[int, int] = (1, 1)
    has_secondary: bool = False
    data: dict[str, Any] = attrs.Factory(dict)  # Showdown's own entry


@lru_cache(maxsize=4096)
def species(name: str) -> Species:
    pokedex, id_ = GenData.from_gen(9).pokedex, to_id(name)
    entry = pokedex.get(id_, {})
    if entry.get("isCosmeticForme"):
        entry = pokedex.get(to_id(entry["baseSpecies"]), {})
    if "baseStats" not in entry:
        return Species(id_, id_)
    items = entry.get("requiredItems") or filter(None, [entry.get("requiredItem")])
    return Species(
        id=to_id(entry["name"]),
        name=entry["name"],
        base=to_id(entry["baseSpecies"]),
        types=tuple(each.lower() for each in entry["types"]),
        base_stats={stat: entry["baseStats"][stat] for stat in STATS},
        abilities=tuple(map(to_id, entry["abilities"].values())),
        kilograms=entry["weightkg"],
        can_evolve=bool(entry.get("evos")),
        items=tuple(map(to_id, items)),
    )


@lru_cache(maxsize=4096)
def move(id_: str) -> Move:
    data = GenData.from_gen(9).moves.get(id_)
    if data is None:
        name = "Recharge" if id_ == "recharge" else id_
        return Move(MoveInfo(id_, name, "normal", "status", 0, None, 0, 0, "self"))
    secondaries = data.get("secondaries") or list(filter(None, [data.get("secondary")]))
    hits = data.get("multihit", 1)
    return Move(
        _info(id_, data, [each for each in secondaries if each.get("chance") == 100]),
        frozenset(data["flags"]),
        (hits, hits) if isinstance(hits, int) else (hits[0], hits[1]),
        bool(secondaries or data.get("hasSheerForceBoost")),
        data,
    )


def _info(id_: str, data: dict[str, Any], certain: list[dict[str, Any]]) -> MoveInfo:
    target = _TARGETS.get(data["target"], "foe")
    own: dict[str, int] = dict(_USER_BOOSTS.get(id_, {}))
    foes: dict[str, int] = dict(_FOE_BOOSTS.get(id_, {}))
    (own if target == "self" else foes).update(data.get("boosts") or {})
    for effect in (data.get("self"), data.get("selfBoost"), *(e.get("self") for e in certain)):
        if effect and effect.get("chance", 100) == 100:
            own |= effect.get("boosts", {})
    for effect in certain:
        foes |= effect.get("boosts", {})
    heal = data.get("heal")
    tags = [tag for tag, key in _TAGS.items() if data.get(key)]
    return MoveInfo(
        id=id_,
        name=data["name"],
        type="" if id_ == "struggle" else data["type"].lower(),
        category=data["category"].lower(),
        power=data["basePower"],
        accuracy=None if data["accuracy"] is True else data["accuracy"],
        priority=data["priority"],
        max_pp=data["pp"] if data.get("noPPBoosts") else data["pp"] * 8 // 5,
        target=target,
        status=next((each["status"] for each in (data, *certain) if "status" in each), ""),
        volatile=data.get("volatileStatus", ""),
        user_boosts=own,
        foe_boosts=foes,
        heals=heal[0] / heal[1] if heal else _HEALS.get(id_, 0.0),
        side_condition=data.get("sideCondition", ""),
        weather=to_id(data.get("weather", "")),
        terrain=data.get("terrain", ""),
        tags=(
            *(tags if id_ != "revivalblessing" else ()),
            *(flag for flag in _TAGGED_FLAGS if flag in data["flags"]),
        ),
    )


@cache
def multiplier(attack: str, defender: str) -> float:
    chart: dict[str, dict[str, float]] = GenData.from_gen(9).type_chart
    return float(chart.get(defender.upper(), {}).get(attack.upper(), 1))


def type_effect(attack: str, defender: Iterable[str]) -> float:
    return math.prod((multiplier(attack, each) for each in defender), start=1.0)
