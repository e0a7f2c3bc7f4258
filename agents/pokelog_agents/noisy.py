"""What the baselines and the search players share: seeded choices, and a dial for blunders."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated

import msgspec

from pokelog.harness.agent import Agent, Choice, Context, Setting
from pokelog.harness.observation import Observation
from pokelog_engine.battle.dice import Stream

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]

_STEPS = 1 << 30


class NoisyAgent(Agent):
    """Makes a share of its choices, `noise`, evenly among all the candidates."""

    def __init__(self, noise: Share = 0.0) -> None:
        self.noise = float(noise)

    def settings(self) -> Mapping[str, Setting]:
        return {"noise": self.noise}

    def choose(self, observation: Observation, context: Context) -> Choice:
        stream = Stream(context.seed % (1 << 63))
        if stream.below(_STEPS) < round(self.noise * _STEPS):
            return Choice(any_action(observation, stream))
        return Choice(self.decide(observation, stream))

    @abstractmethod
    def decide(self, observation: Observation, stream: Stream) -> str:
        """A candidate's id. All its chance comes from the stream."""


def any_action(observation: Observation, stream: Stream) -> str:
    return observation.candidates[stream.below(len(observation.candidates))].id
