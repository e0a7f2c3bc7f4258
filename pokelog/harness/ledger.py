"""What the player knows of the foe, what the harness only estimates, and what nobody can tell."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from pokelog.harness.observation import Damage, Observation, Pokemon
from pokelog.harness.prompts.texts import STAT_NAMES, name_of
from pokelog_engine.dex import DEX, STATS
from pokelog_engine.editions import EDITIONS
from pokelog_engine.teams.picks import Pick

Certainty = Literal["known", "estimated", "unknown"]


class Entry(msgspec.Struct, frozen=True):
    subject: str  # a foe's species id, or "" for its team and for the facts
    certainty: Certainty
    topic: str
    text: str = ""


def ledger(observation: Observation) -> list[Entry]:
    entries = [entry for foe in observation.foe.team for entry in about(foe, observation.format)]
    if unseen := observation.foe.size - len(observation.foe.team):
        entries.append(Entry("", "unknown", "team", f"{unseen} not seen yet"))
    entries += [Entry("", "estimated", "damage", each) for each in assumptions(observation)]
    if observation.matchup and observation.matchup.speed_is_estimate:
        entries.append(Entry("", "estimated", "speed", "who is faster"))
    return entries


def about(foe: Pokemon, format: str) -> Iterator[Entry]:
    """Nothing is at stake in a fainted Pokémon, so it has no entries."""
    if not foe.hp_percent:
        return
    edition = EDITIONS.get(format)
    if foe.moves:
        names = ", ".join(known.move.name for known in foe.moves)
        yield Entry(foe.species, "known", "moves", names)
    if not foe.all_moves_known:
        yield Entry(foe.species, "unknown", "other moves" if foe.moves else "moves")
    if foe.ability is None:
        options = " or ".join(map(name_of, foe.possible_abilities))
        yield Entry(foe.species, "unknown", "ability", options)
    else:
        yield Entry(foe.species, "known", "ability", name_of(foe.ability) or "none")
    if foe.item is None:
        yield Entry(foe.species, "unknown", "item")
    elif edition is None or edition.items:
        yield Entry(foe.species, "known", "item", name_of(foe.item) or "none")
    if foe.stats is None:
        yield Entry(foe.species, "unknown", "exact stats", f"base {stat_line(foe.base_stats)}")
    else:
        yield Entry(foe.species, "known", "stats", stat_line(foe.stats))
    if not (foe.all_moves_known and foe.ability is not None and foe.item is not None and foe.stats):
        for pick in foe.possible_sets:
            yield Entry(foe.species, "estimated", "possible set", _set_line(pick))


def assumptions(observation: Observation) -> list[str]:
    """Every guess behind the damage figures, once each."""
    damages: list[Damage | None] = []
    for matchup in (observation.matchup, *(each.matchup for each in observation.candidates)):
        if matchup:
            damages += [matchup.best_damage, *(threat.damage for threat in matchup.threats)]
    damages += [each.facts.damage for each in observation.candidates if each.facts]
    return list(dict.fromkeys(guess for each in damages if each for guess in each.assumptions))


def stat_line(stats: dict[str, int]) -> str:
    return " ".join(f"{STAT_NAMES[stat]} {stats[stat]}" for stat in STATS if stat in stats)


def _set_line(pick: Pick) -> str:
    parts = ["/".join(map(name_of, pick.moves)), name_of(pick.ability), name_of(pick.item)]
    if pick.nature in DEX.natures:
        parts.append(DEX.natures[pick.nature].name)
    evs = zip(STATS, pick.evs.values(), strict=True)
    parts.append(" ".join(f"{points} {STAT_NAMES[stat]}" for stat, points in evs if points))
    return ", ".join(filter(None, parts))
