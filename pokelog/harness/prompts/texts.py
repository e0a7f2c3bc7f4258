"""Names and short rule texts. What numbers can say is generated; `texts.toml` has the rest."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from pokelog.harness.observation import MoveInfo
from pokelog_engine.dex import DEX, MoveData, Secondary, to_id

SOURCE = files(__package__).joinpath("texts.toml").read_text(encoding="utf-8")

STAT_NAMES = {"hp": "HP", "atk": "Atk", "def": "Def", "spa": "SpA", "spd": "SpD", "spe": "Spe"}
_CONDITION_NAMES = {
    "brn": "burned",
    "par": "paralyzed",
    "psn": "poisoned",
    "tox": "badly poisoned",
    "slp": "asleep",
    "frz": "frozen",
    "confusion": "confused",
    "raindance": "rain",
    "sunnyday": "sun",
    "sandstorm": "sandstorm",
    "snowscape": "snow",
    "partiallytrapped": "bound",
    "mustrecharge": "recharging",
    "lockedmove": "locked into its move",
    "twoturnmove": "charging a move",
}
_INFLICT = {
    "brn": "burn",
    "par": "paralyze",
    "psn": "poison",
    "tox": "badly poison",
    "slp": "cause sleep",
    "frz": "freeze",
    "confusion": "confuse",
    "flinch": "cause a flinch",
}
_SIDE_TURNS = dict.fromkeys(("reflect", "lightscreen", "auroraveil", "safeguard", "mist"), 5) | {
    "tailwind": 4
}
_FLAGS = {
    "recharge": "After a hit the user loses its next turn.",
    "defrost": "Thaws the user.",
    "powder": "Powder: Grass types are immune.",
    "sound": "Sound: passes through a substitute.",
    "punch": "Punch.",
    "contact": "Contact.",
}
_CRITICAL = {1: "Critical-hit chance 1/8.", 3: "Always a critical hit."}


@cache
def _written(section: str) -> dict[str, str]:
    entries = tomllib.loads(SOURCE)[section]
    return {id_: text for ids, text in entries.items() for id_ in ids.split()}


def ability_text(ability: str) -> str:
    """Empty for an ability from outside the pool; likewise for items and conditions."""
    return _written("abilities").get(ability, "")


def item_text(item: str) -> str:
    return _written("items").get(item, "")


def condition_text(condition: str) -> str:
    return _written("conditions").get(condition, "")


def name_of(id_: str) -> str:
    """The printed name of a move, ability or item, or else its id."""
    if id_ in DEX.moves:
        return DEX.moves[id_].name
    return DEX.abilities.get(id_) or DEX.items.get(id_) or id_


def condition_name(condition: str) -> str:
    return _CONDITION_NAMES.get(to_id(condition)) or name_of(condition)


def stages(boosts: Mapping[str, int]) -> str:
    return ", ".join(f"{by:+} {STAT_NAMES.get(stat, stat)}" for stat, by in boosts.items() if by)


@cache
def pool_move_text(move: str) -> str:
    """A move of the pool in full: "Fire special, power 90, accuracy 100%. 10% chance to burn."."""
    data = DEX.moves[move]
    sentences = [_numbers(data), *_effects(data), _written("moves").get(move, "")]
    sentences += [text for flag, text in _FLAGS.items() if flag in data.flags]
    return " ".join(filter(None, sentences))


def move_text(move: MoveInfo) -> str:
    """Any move. One from outside the pool gets what the observation knows of it."""
    if move.id in DEX.moves:
        return pool_move_text(move.id)
    if move.id == "recharge":
        return _written("moves")[move.id]
    sentences = [
        _numbers(move),
        _inflicts(move.status),
        f"User {stages(move.user_boosts)}." if move.user_boosts else "",
        f"Foe {stages(move.foe_boosts)}." if move.foe_boosts else "",
        f"The user heals {move.heals:.0%} HP." if move.heals else "",
        *_starts(move),
        f"Also: {', '.join(move.tags)}." if move.tags else "",
        _written("moves").get(move.id, "It may have further effects."),
    ]
    return " ".join(filter(None, sentences))


def _numbers(move: MoveData | MoveInfo) -> str:
    parts = [f"{move.type.capitalize()} {move.category}"]
    if move.power:
        parts.append(f"power {move.power}")
    if move.accuracy is not None:
        parts.append(f"accuracy {move.accuracy}%")
    elif move.category != "status":
        parts.append("never misses")
    if move.priority:
        parts.append(f"priority {move.priority:+}")
    return ", ".join(parts) + "."


def _effects(move: MoveData) -> Iterator[str]:
    if "charge" in move.flags:
        yield "Charges for a turn, then hits."
    fewest, most = move.hits
    if most > 1:
        yield f"Hits {most if fewest == most else f'{fewest}-{most}'} times."
    yield _CRITICAL.get(move.crit_stage, "")
    if move.drain:
        yield f"The user heals {move.drain[0] / move.drain[1]:.0%} of the damage."
    if move.recoil:
        yield f"Recoil: {move.recoil[0] / move.recoil[1]:.0%} of the damage."
    if move.heal:
        yield f"The user heals {move.heal[0]}/{move.heal[1]} HP."
    yield _inflicts(move.status or move.volatile)
    if move.boosts:
        yield f"{'User' if move.target == 'self' else 'Foe'} {stages(move.boosts)}."
    if move.self_boosts:
        yield f"Then user {stages(move.self_boosts)}."
    yield from map(_secondary, move.secondaries)
    yield from _starts(move)
    if move.switches_user:
        yield "The user switches out."
    if move.switches_target:
        yield "Replaces the foe with a random teammate."
    if move.faints_user:
        yield "The user faints."


def _inflicts(condition: str) -> str:
    return f"Will {_INFLICT[condition]}." if condition in _INFLICT else ""


def _secondary(effect: Secondary) -> str:
    if (condition := effect.status or effect.volatile) in _INFLICT:
        return f"{effect.chance}% chance to {_INFLICT[condition]}."
    if not (effect.boosts or effect.self_boosts):
        return ""
    change = (
        f"foe {stages(effect.boosts)}" if effect.boosts else f"user {stages(effect.self_boosts)}"
    )
    return f"Then {change}." if effect.chance == 100 else f"{effect.chance}% chance of {change}."


def _starts(move: MoveData | MoveInfo) -> Iterator[str]:
    if text := condition_text(move.weather or move.terrain):
        yield f"Starts 5 turns of {condition_name(move.weather or move.terrain)}: {text}."
    if text := condition_text(move.side_condition):
        turns = _SIDE_TURNS.get(move.side_condition)
        yield f"For {turns} turns {text}." if turns else f"Hazard on the foe's side: {text}."
