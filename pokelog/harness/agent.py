"""The interface between an arena and a player."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal

import msgspec

from pokelog.harness.observation import Observation

Setting = str | int | float | bool | None


class Choice(msgspec.Struct, frozen=True, omit_defaults=True):
    action: str  # the id of one of the observation's candidates
    by: Literal["agent", "fallback", "forced"] = "agent"
    reason: str = ""  # why a fallback moved
    probabilities: dict[str, float] | None = None  # by candidate id; only a valid map
    confidence: float | None = None


class Context(msgspec.Struct, frozen=True):
    """What the arena lends an agent for one decision."""

    seed: int  # this decision's own; the game's dice cannot be derived from it


class Agent(ABC):
    """A player. It keeps nothing between decisions, so one instance may play many games at once.

    Its constructor's annotated keyword arguments are its command-line options.
    """

    version: ClassVar[int] = 1  # raise it when the same settings play differently
    needs_engine: ClassVar[bool] = False  # it reads `Observation.view`

    @abstractmethod
    def settings(self) -> Mapping[str, Setting]:
        """All that shapes its play, with defaults resolved. Never a secret."""

    @abstractmethod
    def choose(self, observation: Observation, context: Context) -> Choice: ...
