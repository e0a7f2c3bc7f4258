"""A player of rules of thumb."""

from pokelog.harness.fallback import ladder
from pokelog.harness.observation import Observation
from pokelog_agents.noisy import NoisyAgent
from pokelog_engine.battle.dice import Stream


class HeuristicAgent(NoisyAgent):
    def decide(self, observation: Observation, stream: Stream) -> str:
        return ladder(observation).id
