"""The money of one archive: what its logs show, and what the runs now writing to it spend."""

import math
from collections import defaultdict
from typing import Final

from pokelog.arenas.claims import Claims, Spent
from pokelog.harness.calls import Call, Model, Outcome, Stopped, Usage
from pokelog.harness.prices import Prices, dollars

# Tokenizers get about 3 bytes a token out of these prompts; the bound allows for worse.
_FEWEST_BYTES_A_TOKEN: Final = 2
_FRAMING_TOKENS: Final = 400
_TYPICAL_CALL: Final = Usage(input=2500, output=300)


class OutOfBudget(Stopped):
    """The next call might cost more than is left."""


class Budget:
    """Not safe for threads: its gate makes them take turns."""

    def __init__(self, limit: float | None, prices: Prices, claims: Claims) -> None:
        """Make it before any claim, then give it the outcomes that the archive holds."""
        self.limit = limit
        self.prices = prices
        self.spent = 0.0  # by this run
        self.unpriced: set[Model] = set()  # whose calls it cannot count
        self._claims = claims
        # The logs also show what runs that are still going had spent by now.
        self._earlier = -sum(spent.settled for spent in claims.spent.values())
        self._holds: list[float] = []
        self._dearest: dict[Model, float] = defaultdict(float)
        self._calls: dict[Model, tuple[int, float]] = defaultdict(lambda: (0, 0.0))

    def count_earlier(self, outcome: Outcome, call: Call) -> None:
        self._earlier += self._charge(outcome, call)

    @property
    def total(self) -> float:
        """Without calls in flight."""
        others = sum(spent.settled for spent in self._claims.spent.values())
        return max(0.0, self._earlier + others + self.spent)

    @property
    def left(self) -> float:
        if self.limit is None:
            return math.inf
        others = sum(spent.held for spent in self._claims.spent.values())
        return self.limit - self.total - others - sum(self._holds)

    def hold(self, call: Call) -> float | None:
        """Sets aside the most that the call can cost. None: wait for calls in flight to settle."""
        bound = max(self._bound(call), self._dearest[call.model])
        with self._claims.in_turn():
            if bound <= max(self.left, 0.0):
                self._holds.append(bound)
                self._tell()
                return bound
            others = (run for run, spent in self._claims.spent.items() if spent.held)
            if self._holds or any(map(self._claims.is_alive, others)):
                return None
        raise OutOfBudget(
            f"The budget is used up: {dollars(self.total)} of {dollars(self.limit or 0)} is spent "
            f"in this folder, and the next call to {call.model} could cost {dollars(bound)}. "
            "Raise --max-cost to go on."
        )

    def settle(self, held: float, call: Call, outcome: Outcome | None) -> None:
        self._holds.remove(held)
        if outcome is not None:
            self.spent += self._charge(outcome, call)
        self._tell()

    def mean_cost(self, model: Model) -> float:
        calls, usd = self._calls[model]
        return usd / calls if calls else self.prices.usd(model, _TYPICAL_CALL) or 0.0

    def _tell(self) -> None:
        self._claims.tell(Spent(self.spent, sum(self._holds)))

    def _bound(self, call: Call) -> float:
        tokens = call.size // _FEWEST_BYTES_A_TOKEN + _FRAMING_TOKENS
        usages = (Usage(tokens, 0, written, call.max_output) for written in (0, tokens))
        return max(self.prices.usd(call.model, usage) or 0.0 for usage in usages)

    def _charge(self, outcome: Outcome, call: Call) -> float:
        """A call that may have been billed for an unknown amount counts at its bound."""
        usd = self.prices.paid(outcome)
        if usd is None:
            self.unpriced.add(outcome.model)
            return 0.0
        if outcome.unmetered:
            usd = self._bound(call)
        if outcome.answered:
            calls, before = self._calls[outcome.model]
            self._calls[outcome.model] = (calls + 1, before + usd)
            self._dearest[outcome.model] = max(self._dearest[outcome.model], usd)
        return usd
