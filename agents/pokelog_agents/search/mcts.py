"""A player that grows a tree towards the lines that both sides favour."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from pokelog.harness.agent import Setting
from pokelog.harness.observation import Observation
from pokelog_agents.noisy import NoisyAgent, Share
from pokelog_agents.search.searching import (
    by_candidate,
    sample_roots,
    shared_settings,
    view_of,
)
from pokelog_engine.battle.dice import Stream
from pokelog_engine.networks import ValueName
from pokelog_engine.search.mcts import Mcts
from pokelog_engine.selfplay import EXPLORATION

Iterations = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
Worlds = Annotated[int, msgspec.Meta(ge=1, le=1024)]


class MctsAgent(NoisyAgent):
    """Spreads `iterations` of decoupled UCT over `worlds`, and takes the most visited action."""

    needs_engine = True
    needs_facts = False

    def __init__(
        self,
        iterations: Iterations = 1000,
        worlds: Worlds = 16,
        value: ValueName = "mcts",
        noise: Share = 0.0,
    ) -> None:
        super().__init__(noise)
        self.iterations = iterations
        self.worlds = worlds
        self.value: ValueName = value

    def settings(self) -> Mapping[str, Setting]:
        budget = {"iterations": self.iterations, "worlds": self.worlds, "exploration": EXPLORATION}
        return {**super().settings(), **budget, **shared_settings(self.value)}

    def decide(self, observation: Observation, stream: Stream) -> str:
        roots = sample_roots(view_of(observation), self.worlds, self.value, stream)
        search = Mcts(roots, stream.seed(), EXPLORATION)
        search.explore(self.iterations)
        visits, means = by_candidate(roots, search.visits()), by_candidate(roots, search.means())
        return max(visits, key=lambda action: (visits[action], means[action]))
