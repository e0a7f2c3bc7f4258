"""The greedy baseline."""

from pokelog.harness.observation import Candidate, Damage, Observation
from pokelog_agents.noisy import NoisyAgent
from pokelog_engine.battle.dice import Stream
from pokelog_engine.knowledge.sets import one_of


class MaxDamageAgent(NoisyAgent):
    """Uses the move with the most expected damage, and switches only when it must.

    It then sends in the Pokémon that hits hardest. Ties are drawn by lot.
    """

    def decide(self, observation: Observation, stream: Stream) -> str:
        moves = [each for each in observation.candidates if each.move and not each.terastallize]
        options = moves or observation.candidates
        most = max(map(_expected_damage, options))
        return one_of([each for each in options if _expected_damage(each) == most], stream).id


def mean_damage(damage: Damage | None) -> float:
    return (damage.low + damage.high) / 2 if damage else 0.0


def hit_chance(candidate: Candidate) -> float:
    facts = candidate.facts
    return 1.0 if facts is None or facts.hit_chance is None else facts.hit_chance


def _expected_damage(candidate: Candidate) -> float:
    if candidate.facts:
        return mean_damage(candidate.facts.damage) * hit_chance(candidate)
    return mean_damage(candidate.matchup.best_damage) if candidate.matchup else 0.0
