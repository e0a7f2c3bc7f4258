"""The interface of a judge: what each of a player's candidates was worth."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Final

import msgspec

from pokelog.harness.agent import Setting
from pokelog.harness.observation import Observation
from pokelog.hashing import derive_seed

# A game that is as good as won or lost has nothing left to give up, and would flatter bad play.
LIVE: Final = (0.1, 0.9)


class Judgement(msgspec.Struct, frozen=True):
    """Win probabilities from 0 to 1 by candidate id, from two searches with independent dice.

    One search picks the best action and the other values it. A single search would call its own
    luckiest estimate the best, and charge every player for that noise.
    """

    picking: dict[str, float]
    values: dict[str, float]

    @property
    def best(self) -> str:
        return max(self.picking, key=self.picking.__getitem__)

    @property
    def win_probability(self) -> float:
        """The position's worth. It comes from the picking search, so it says nothing of the
        noise in `regret`."""
        return self.picking[self.best]

    @property
    def is_live(self) -> bool:
        return LIVE[0] <= self.win_probability <= LIVE[1]

    def regret(self, action: str) -> float:
        """The win probability given up. Noise can make it negative; average it unclipped."""
        return self.values[self.best] - self.values[action]


class Judge(ABC):
    """Sees only what the player could, and never the choice made or the game's dice.

    Its constructor's annotated keyword arguments are its command-line options.
    """

    version: ClassVar[int] = 1  # raise it when the same settings give other values
    needs_facts: ClassVar[bool] = True  # false saves computing the candidates' facts
    caveat: ClassVar[str] = "This judge has not been audited."  # printed with its results

    @abstractmethod
    def settings(self) -> Mapping[str, Setting]:
        """All that shapes its values: its budget, its weights and its prior over hidden teams."""

    @abstractmethod
    def search(self, observation: Observation, seed: int) -> Mapping[str, float]:
        """The player's win probability after each candidate, by id. The same for the same seed."""

    def judge(self, observation: Observation, seed: int) -> Judgement:
        return Judgement(
            picking=dict(self.search(observation, derive_seed(seed, "picking"))),
            values=dict(self.search(observation, derive_seed(seed, "values"))),
        )
