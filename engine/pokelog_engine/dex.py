"""The facts of the pool, keyed by Showdown id. `tools/showdown/dex.js` generates the data file."""

import re
from importlib.resources import files
from typing import Final, Literal

import msgspec

STATS: Final = ("hp", "atk", "def", "spa", "spd", "spe")
LEVEL: Final = 50


class Species(msgspec.Struct, frozen=True):
    name: str
    number: int
    types: tuple[str, ...]
    base_stats: dict[str, int]
    hectograms: int
    gender: str  # "M", "F", "N", or "" when either is allowed
    can_evolve: bool
    abilities: tuple[str, ...]  # the first is the default
    moves: tuple[str, ...]


class Secondary(msgspec.Struct, frozen=True, omit_defaults=True):
    chance: int
    status: str = ""
    volatile: str = ""
    boosts: dict[str, int] = {}
    self_boosts: dict[str, int] = {}


class MoveData(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    type: str
    category: Literal["physical", "special", "status"]
    power: int
    accuracy: int | None  # None never misses
    pp: int  # the base; a battle starts with 8/5 of it
    priority: int
    target: Literal["foe", "self", "own_side", "foe_side", "field"]
    flags: tuple[str, ...]
    crit_stage: int = 0
    hits: tuple[int, int] = (1, 1)
    drain: tuple[int, int] | None = None
    recoil: tuple[int, int] | None = None
    heal: tuple[int, int] | None = None
    status: str = ""
    volatile: str = ""
    boosts: dict[str, int] = {}  # on the move's target, which may be the user
    self_boosts: dict[str, int] = {}
    secondaries: tuple[Secondary, ...] = ()
    side_condition: str = ""
    weather: str = ""
    terrain: str = ""
    switches_user: bool = False
    switches_target: bool = False
    faints_user: bool = False

    @property
    def max_pp(self) -> int:
        return self.pp * 8 // 5


class Nature(msgspec.Struct, frozen=True):
    name: str
    plus: str = ""
    minus: str = ""


class Dex(msgspec.Struct, frozen=True):
    provenance: dict[str, str]
    species: dict[str, Species]
    moves: dict[str, MoveData]
    abilities: dict[str, str]  # id -> name
    items: dict[str, str]
    natures: dict[str, Nature]
    type_chart: dict[str, dict[str, float]]  # attacking type -> defending type -> multiplier
    banned_moves: dict[str, str]  # id -> reason
    banned_abilities: dict[str, str]  # id -> name


DEX: Final = msgspec.json.decode(
    files("pokelog_engine").joinpath("data/dex.json").read_bytes(), type=Dex
)


def to_id(name: str) -> str:
    """Showdown's id for a name: "Soft-Boiled" is "softboiled"."""
    return re.sub(r"[^a-z0-9]", "", name.lower())
