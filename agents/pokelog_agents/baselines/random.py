"""The floor of every ranking."""

from pokelog.harness.observation import Observation
from pokelog_agents.noisy import NoisyAgent, any_action
from pokelog_engine.battle.dice import Stream


class RandomAgent(NoisyAgent):
    """Chooses evenly among its legal moves and switches."""

    needs_facts = False

    def decide(self, observation: Observation, stream: Stream) -> str:
        return any_action(observation, stream)
