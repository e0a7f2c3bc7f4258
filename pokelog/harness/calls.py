"""Model calls: what is about to be sent, what came of it, and the journal that keeps it."""

import time
from collections.abc import Callable
from typing import Final, Literal, get_args

import msgspec

from pokelog.errors import Failure

# The model answered, but not usably. It is asked once more, then a fallback moves.
BadAnswer = Literal["illegal", "malformed", "refused", "truncated", "oversize", "stale"]
# The provider failed, and may recover.
Outage = Literal["rate_limit", "server_error", "timeout", "connection", "garbled"]
# The provider failed, and will until the user acts.
Denial = Literal["bad_key", "no_quota", "bad_request"]
Verdict = Literal["ok", BadAnswer, Outage, Denial]

_ANSWERS: Final = frozenset({"ok", *get_args(BadAnswer)})
_OUTAGES: Final = frozenset(get_args(Outage))


class Stopped(Failure):
    """No further call can be made. What was logged stays, and the games can be resumed."""


class Model(msgspec.Struct, frozen=True, order=True):
    provider: str
    name: str  # as requested
    url: str  # without credentials

    def __str__(self) -> str:
        return f"{self.provider}/{self.name}"


class Usage(msgspec.Struct, frozen=True, omit_defaults=True):
    """Tokens, counted the same way for every provider."""

    input: int = 0  # all of them, the next two included
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0  # all of them, reasoning included
    reasoning: int = 0


class Call(msgspec.Struct, frozen=True):
    """A request before it is sent: enough to estimate and to bound its cost."""

    model: Model
    size: int  # bytes of prompt and schema
    max_output: int  # tokens


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """What came of one HTTP request."""

    at: int  # Unix time
    model: Model
    fingerprint: str  # of the question and the settings that it was asked with
    status: int  # 0 when no response came
    milliseconds: int
    verdict: Verdict
    detail: str = ""  # what was wrong
    served: str = ""  # the model's id in the reply
    usage: Usage | None = None  # null when the reply does not say
    max_output: int = 0  # the request's limit; kept only when there is no usage, to bound the cost
    cut: bool = False  # the reply was over 1 MB, and only its start is kept
    repair: bool = False  # it asks again after a bad answer
    probabilities: Literal["missing", "valid", "rejected"] = "missing"

    @property
    def answered(self) -> bool:
        return self.verdict in _ANSWERS

    @property
    def is_outage(self) -> bool:
        return self.verdict in _OUTAGES

    @property
    def unmetered(self) -> bool:
        """It may have been billed, but nobody said for how much."""
        return self.usage is None and (self.answered or self.verdict == "timeout")


class Attempt(msgspec.Struct, frozen=True):
    """An outcome with its evidence. Secrets are already removed."""

    outcome: Outcome
    request: str  # the body, exactly as sent
    reply: str  # the body, as received


class Journal:
    """Every call of one decision goes through its journal. This base keeps and limits nothing."""

    def recall(self, fingerprint: str) -> Attempt | None:
        """The answer that an interrupted run has already paid for."""
        return None

    def make(self, call: Call, send: Callable[[], Attempt]) -> Attempt:
        """Sends once limits and budget allow, and returns once the attempt is on disk.

        Raises `Stopped` when the run is ending.
        """
        return send()

    def wait(self, seconds: float) -> None:
        """Backs off. Raises `Stopped` when the run is ending."""
        time.sleep(seconds)
