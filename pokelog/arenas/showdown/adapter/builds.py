"""Guesses at what the foe hides: the abilities, items and stats that Random Battles deal."""

import csv
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Final

import attrs

from pokelog.arenas.showdown.adapter.dex import Species
from pokelog.arenas.showdown.adapter.sightings import Seen

EVS: Final = 85

_UNLIKELY: Final = 0.1
_HIDE_LIFE_ORB: Final = ("sheerforce", "magicguard")
_ANNOUNCED: Final = ("airballoon",)  # on entry, so a hidden item is none of these
# Items that change no figure count as one, which saves most of the work.
_INERT: Final = ("leftovers", "heavydutyboots", "rockyhelmet", "chestoberry", "sitrusberry")


@attrs.frozen
class Build:
    ability: str
    item: str
    share: float


@cache
def _dealt() -> dict[str, list[Build]]:
    """`tools/showdown/random_builds.js` writes the file."""
    text = files("pokelog.arenas.showdown").joinpath("data/random_builds.csv").read_text("utf-8")
    builds = defaultdict(list)
    for row in csv.DictReader(text.splitlines()):
        builds[row["species"]].append(Build(row["ability"], row["item"], int(row["percent"])))
    return builds


def likely_builds(mon: Seen, ability: str | None, format_: str) -> tuple[list[Build], bool]:
    """Those that fit what it has shown, likeliest first, and whether Random Battles deal them.

    If none fits, they are its possible abilities with no hidden item.
    """
    species = mon.details.species
    dealt = _dealt().get(species.id) or _dealt().get(species.base, [])
    fitting = [each for each in dealt if "randombattle" in format_ and _fits(each, mon)]
    shares: defaultdict[tuple[str, str], float] = defaultdict(float)
    for build in fitting or [Build(each, "", 1) for each in mon.possible_abilities or ("",)]:
        item = build.item if mon.item is None else mon.item
        key = (build.ability if ability is None else ability, _INERT[0] if item in _INERT else item)
        shares[key] += build.share
    floor = min(_UNLIKELY * sum(shares.values()), max(shares.values()))
    kept = {key: share for key, share in shares.items() if share >= floor}
    builds = [Build(*key, share / sum(kept.values())) for key, share in kept.items()]
    return sorted(builds, key=lambda build: -build.share), bool(fitting)


def _fits(build: Build, mon: Seen) -> bool:
    if build.ability not in mon.possible_abilities and len(mon.details.species.abilities) > 1:
        return False
    if mon.item is not None or (build.item == "lifeorb" and build.ability in _HIDE_LIFE_ORB):
        return True
    return build.item not in mon.ruled_out and build.item not in _ANNOUNCED


def usual_stats(species: Species, level: int) -> dict[str, int]:
    """With `EVS` in each stat, 31 IVs and a neutral nature."""
    return {
        stat: (2 * base + 31 + EVS // 4) * level // 100 + (level + 10 if stat == "hp" else 5)
        for stat, base in species.base_stats.items()
    }
