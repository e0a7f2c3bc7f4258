"""The public library of sets (model-labelled), and random teams drawn from it.

A row of data/sets.csv is a set as v3 plays it. An earlier edition, back to the one in the row's
`since` column, gets the same set without the item or the spread that it lacks.
"""

import csv
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import count

from pokelog_engine.dex import STATS
from pokelog_engine.editions import EDITIONS, Edition
from pokelog_engine.teams.legality import TEAM_SIZE
from pokelog_engine.teams.picks import NO_EVS, PERFECT_IVS, Pick, Spread, Team


def read_table(name: str) -> list[dict[str, str]]:
    """The rows of one of the engine's CSV data files."""
    text = files("pokelog_engine").joinpath(f"data/{name}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


@cache
def named_sets(edition: str) -> Mapping[str, Mapping[str, Pick]]:
    """Species id -> the set's name -> its completed pick."""
    rules = EDITIONS[edition]
    order = list(EDITIONS)
    library: dict[str, dict[str, Pick]] = {}
    for row in read_table("sets"):
        if order.index(row["since"]) <= order.index(edition):
            library.setdefault(row["species"], {})[row["set"]] = _pick(row, rules)
    return library


@cache
def sets_for(species: str, edition: str) -> tuple[Pick, ...]:
    """The species' sets, completed. Empty for a species outside the pool."""
    return tuple(named_sets(edition).get(species, {}).values())


def random_team(edition: str, seed: int) -> Team:
    """A legal team of unchanged library sets that depends on the edition and the seed alone.

    Six species are drawn evenly, then a set for each. The rare six that cannot keep Item Clause
    are drawn again.
    """
    attempts = (_draw(edition, f"{edition}/{seed}/{attempt}") for attempt in count())
    return Team(f"random-{seed}", next(filter(None, attempts)))


def _draw(edition: str, key: str) -> tuple[Pick, ...] | None:
    def rank(name: str) -> bytes:
        return hashlib.sha256(f"{key}/{name}".encode()).digest()

    library = named_sets(edition)
    choices = []
    for species in sorted(library, key=rank)[:TEAM_SIZE]:
        ranked = {rank(f"{species}/{name}"): pick for name, pick in library[species].items()}
        choices.append([ranked[place] for place in sorted(ranked)])
    return _first_fit(choices, ())


def _first_fit(choices: list[list[Pick]], taken: tuple[Pick, ...]) -> tuple[Pick, ...] | None:
    """One pick from each list, as early in it as Item Clause allows."""
    if len(taken) == len(choices):
        return taken
    held = {pick.item for pick in taken if pick.item}
    for pick in choices[len(taken)]:
        if pick.item not in held and (team := _first_fit(choices, (*taken, pick))):
            return team
    return None


def _pick(row: dict[str, str], rules: Edition) -> Pick:
    return Pick(
        species=row["species"],
        moves=tuple(row["moves"].split()),
        ability=row["ability"],
        item=row["item"] if rules.items else "",
        nature=row["nature"] if rules.spreads else "",
        evs=_spread(row["evs"], NO_EVS) if rules.spreads else NO_EVS,
        ivs=_spread(row["ivs"], PERFECT_IVS) if rules.spreads else PERFECT_IVS,
    ).completed()


def _spread(text: str, neutral: Spread) -> Spread:
    """Reads "252 hp 4 def"; a stat that is left out keeps its neutral value."""
    words = text.split()
    values = dict(zip(STATS, neutral.values(), strict=True))
    values.update(zip(words[1::2], map(int, words[::2]), strict=True))
    return Spread(*values.values())
