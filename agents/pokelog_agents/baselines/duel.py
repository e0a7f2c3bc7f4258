"""The heuristic's one model: two Pokémon trade their best attacks until one of them falls.

All amounts are in percent of a Pokémon's full HP.
"""

import math
from typing import NamedTuple

from pokelog.harness.observation import Matchup, Observation, Pokemon
from pokelog_agents.baselines.maxdamage import mean_damage

KNOCKOUT = 35.0  # what a Pokémon is worth beyond its HP

_LONGEST = 6  # turns; by then someone will have switched
_ROLLS = ((0.93, 1.0), (1.0, 0.93), (1.0, 1.05), (1.05, 1.0))
_TYPICAL_HIT = 33.0  # a neutral attack of the user's own type, between equals
_RESIDUALS = {"brn": 6.0, "psn": 12.0, "tox": 15.0, "leechseed": 12.0, "curse": 25.0}
_IDLE_TURNS = {"slp": 1, "frz": 3}
_FIRST = {"faster": 1.0, "slower": 0.0}


class Duel(NamedTuple):
    hp: float
    foe_hp: float
    dealt: float  # a turn
    taken: float
    first: float  # the chance of moving first
    idle: int = 0  # turns that it will lose
    foe_idle: int = 0

    def after_hit(self, damage: float | None = None) -> "Duel":
        """The foe has had its turn."""
        if self.foe_idle:
            return self._replace(foe_idle=self.foe_idle - 1)
        return self._replace(hp=self.hp - (self.taken if damage is None else damage))

    def outcome(self, prize: float = 0.0) -> float:
        """What the player has left at the end, less what the foe has.

        `prize` is a gain that lasts only while this Pokémon does, at full HP.
        """
        total = 0.0
        for leads, chance in ((True, self.first), (False, 1 - self.first)):
            for own, foes in _ROLLS if chance else ():
                hp, foe_hp = self._fight(self.dealt * own, self.taken * foes, leads)
                total += chance * (worth(hp) - worth(foe_hp) + prize * max(hp, 0) / 100)
        return total / len(_ROLLS)

    def _fight(self, dealt: float, taken: float, leads: bool) -> tuple[float, float]:
        if self.hp <= 0 or self.foe_hp <= 0:
            return self.hp, self.foe_hp
        to_win = _hits(self.foe_hp, dealt) + self.idle
        to_lose = _hits(self.hp, taken) + self.foe_idle
        own_turns = min(to_win, to_lose - (not leads), _LONGEST)
        foe_turns = min(to_lose, to_win - leads, _LONGEST)
        return (
            self.hp - taken * max(foe_turns - self.foe_idle, 0),
            self.foe_hp - dealt * max(own_turns - self.idle, 0),
        )


def worth(hp: float) -> float:
    return hp + KNOCKOUT if hp > 0 else 0.0


def _hits(hp: float, damage: float) -> int:
    return math.ceil(hp / max(damage, 0.01))


def stage_factor(stage: int) -> float:
    stage = max(-6, min(stage, 6))
    return (2 + stage) / 2 if stage >= 0 else 2 / (2 - stage)


def residual(pokemon: Pokemon, volatiles: tuple[str, ...] = ()) -> float:
    if pokemon.ability in ("magicguard", "poisonheal"):
        return 0.0
    return sum(_RESIDUALS.get(each, 0.0) for each in (pokemon.status, *volatiles))


def duel_of(observation: Observation, pokemon: Pokemon, matchup: Matchup) -> Duel:
    """One of the player's Pokémon against the foe in play, once it has met any hazards."""
    foe = observation.foe.active
    volatiles = observation.own.volatiles if pokemon.active else ()
    return Duel(
        hp=pokemon.hp_percent - matchup.hazard_damage,
        foe_hp=foe.hp_percent,
        dealt=mean_damage(matchup.best_damage) + residual(foe, observation.foe.volatiles),
        taken=worst_hit(observation, pokemon, matchup) + residual(pokemon, volatiles),
        first=_FIRST.get(matchup.speed, 0.5),
        idle=_IDLE_TURNS.get(pokemon.status, 0),
        foe_idle=_IDLE_TURNS.get(foe.status, 0) + ("mustrecharge" in observation.foe.volatiles),
    )


def worst_hit(observation: Observation, pokemon: Pokemon, matchup: Matchup) -> float:
    known = max((mean_damage(threat.damage) for threat in matchup.threats), default=0.0)
    return max(known, unseen_hit(observation, pokemon, matchup))


def unseen_hit(observation: Observation, pokemon: Pokemon, matchup: Matchup) -> float:
    """A foe that has moves left to show is taken to have an attack of its own type."""
    foe = observation.foe.active
    if foe.all_moves_known:
        return 0.0
    attack, defence = ("atk", "def") if hits_physically(foe) else ("spa", "spd")
    stage = observation.foe.boosts.get(attack, 0)
    ratio = (foe.base_stats[attack] + 20) / (pokemon.base_stats[defence] + 20)
    bulk = (pokemon.base_stats["hp"] + 75) / 155
    return _TYPICAL_HIT * max(matchup.exposure, 0.6) * ratio * stage_factor(stage) / bulk


def hits_physically(pokemon: Pokemon) -> bool:
    """Going by its known attacks, or else by its stats."""
    attacks = [known.move for known in pokemon.moves if known.move.power]
    lean = sum(move.power if move.category == "physical" else -move.power for move in attacks)
    return (lean or pokemon.base_stats["atk"] - pokemon.base_stats["spa"]) > 0
