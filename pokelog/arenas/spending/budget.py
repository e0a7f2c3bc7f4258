"""The money of one archive: what its logs show, and what the runs now writing to it spend."""

import time
from collections import defaultdict
from typing import Final

from pokelog.arenas.claims import Claims, Spent
from pokelog.harness.calls import Call, Model, Outcome, Stopped, Usage
from pokelog.harness.prices import Prices, dollars

# Tokenizers get about 3 bytes a token out of these prompts; the bound allows for worse.
_FEWEST_BYTES_A_TOKEN: Final = 2
_FRAMING_TOKENS: Final = 400
_TYPICAL_CALL: Final = Usage(input=2500, output=300)
# A run takes a little more than it needs, so that most calls need not consult the other runs.
_SPARE_SHARE: Final = 0.1
_SPARE_CALLS: Final = 32
_SECONDS_BETWEEN_NOTES: Final = 1.0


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
        self._allowed = 0.0  # what other runs know that this one may spend in all
        self._told_at = time.monotonic()
        self._bounds: dict[tuple[Model, int, int], float] = {}
        self._dearest: dict[Model, float] = defaultdict(float)
        self._calls: dict[Model, tuple[int, float]] = defaultdict(lambda: (0, 0.0))

    def count_earlier(self, outcome: Outcome, call: Call) -> None:
        self._earlier += self._charge(outcome, call)

    @property
    def total(self) -> float:
        """Without calls in flight."""
        others = sum(spent.settled for spent in self._claims.spent.values())
        return max(0.0, self._earlier + others + self.spent)

    def hold(self, call: Call) -> float | None:
        """Sets aside the most that the call can cost. None: wait for calls in flight to settle."""
        bound = 0.0 if self.limit is None else max(self._bound(call), self._dearest[call.model])
        needed = self.spent + sum(self._holds) + bound
        if self.limit is None or not bound or needed <= self._allowed:
            self._holds.append(bound)
            return bound
        with self._claims.in_turn():
            others = self._claims.spent
            free = self.limit - self._earlier - needed
            free -= sum(spent.settled + spent.held for spent in others.values())
            if free >= 0:
                self._holds.append(bound)
                self._tell(needed + min(free * _SPARE_SHARE, bound * _SPARE_CALLS))
                return bound
            self.release()
            if self._holds or any(self._claims.is_alive(run) for run in others if others[run].held):
                return None
        raise Stopped(
            f"The budget is used up: {dollars(self.total)} of {dollars(self.limit)} is spent "
            f"in this folder, and the next call to {call.model} could cost {dollars(bound)} "
            "if its reply ran to max_tokens. Raise --max-cost to go on."
        )

    def settle(self, held: float, call: Call, outcome: Outcome | None) -> None:
        self._holds.remove(held)
        if outcome is not None:
            self.spent += self._charge(outcome, call)
        if time.monotonic() - self._told_at > _SECONDS_BETWEEN_NOTES:
            self.release()

    def release(self) -> None:
        """Gives other runs the exact figures, and the spare money. Call it when the run ends."""
        self._tell(self.spent + sum(self._holds))

    def mean_cost(self, model: Model) -> float:
        calls, usd = self._calls[model]
        return usd / calls if calls else self.prices.usd(model, _TYPICAL_CALL) or 0.0

    def _tell(self, allowed: float) -> None:
        self._claims.tell(Spent(self.spent, allowed - self.spent))
        self._allowed, self._told_at = allowed, time.monotonic()

    def _bound(self, call: Call) -> float:
        tokens = round(call.size // _FEWEST_BYTES_A_TOKEN + _FRAMING_TOKENS, -2)
        key = (call.model, tokens, call.max_output)
        if key not in self._bounds:
            usages = (Usage(tokens, 0, written, call.max_output) for written in (0, tokens))
            self._bounds[key] = max(self.prices.usd(call.model, each) or 0.0 for each in usages)
        return self._bounds[key]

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
