"""The interface between an arena and a player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, Literal, Self

import msgspec

from pokelog.harness.calls import Call, Journal, Model
from pokelog.harness.observation import Observation

Setting = str | int | float | bool | None


class Choice(msgspec.Struct, frozen=True, omit_defaults=True):
    action: str  # the id of one of the observation's candidates
    by: Literal["agent", "fallback", "forced"] = "agent"
    reason: str = ""  # why a fallback moved
    probabilities: dict[str, float] | None = None  # by candidate id; only a valid map
    confidence: float | None = None


class Clock(msgspec.Struct, frozen=True):
    """A battle clock is running: a provider's failure falls back at once instead of waiting."""

    deadline: float  # on `time.monotonic()`
    is_current: Callable[[], bool] = lambda: True  # false once the server has moved on


class Context(msgspec.Struct, frozen=True):
    """What the arena lends an agent for one decision."""

    seed: int  # this decision's own; the game's dice cannot be derived from it
    journal: Journal = Journal()
    clock: Clock | None = None


class Agent(ABC):
    """A player. It keeps nothing between decisions, so one instance may play many games at once.

    Its constructor's annotated keyword arguments are its command-line options.
    """

    version: ClassVar[int] = 1  # raise it when the same settings play differently
    needs_engine: ClassVar[bool] = False  # it reads `Observation.view`
    needs_facts: ClassVar[bool] = True  # false saves computing the candidates' facts

    @abstractmethod
    def settings(self) -> Mapping[str, Setting]:
        """All that shapes its play, with defaults resolved. Never a secret."""

    @abstractmethod
    def choose(self, observation: Observation, context: Context) -> Choice: ...

    def for_live_play(self) -> Self:
        """The same agent with the defaults that suit a game against the clock."""
        return self


class ModelAgent(Agent):
    """An agent whose decisions cost money. It makes each call through `Context.journal`.

    Its games run on threads, within the budget, and resume from the logged replies.
    """

    @property
    @abstractmethod
    def target(self) -> Model:
        """The model behind it, for prices and limits."""

    @abstractmethod
    def first_call(self, observation: Observation) -> Call:
        """What `choose` would send, for estimates. Sends nothing."""

    def connect(self) -> None:
        """Called before a run. Raises a user error if no call could succeed; sends nothing."""
