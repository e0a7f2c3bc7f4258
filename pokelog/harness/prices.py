"""Dollars for tokens, from the user's price file or else genai-prices. Unknown is never zero."""

import math
import tomllib
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Final

import msgspec

from pokelog.errors import WrongCall
from pokelog.harness import environment
from pokelog.harness.calls import Model, Outcome, Usage

Rate = Annotated[float, msgspec.Meta(ge=0, le=1e6)]

_PROVIDER_IDS: Final = {"jev": "typesafe"}


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """US dollars for a million tokens."""

    input: Rate
    output: Rate
    cache_read: Rate | None = None  # by default, as input
    cache_write: Rate | None = None

    def of(self, usage: Usage) -> float:
        cached = ((usage.cache_read, self.cache_read), (usage.cache_write, self.cache_write))
        parts = [count * (self.input if rate is None else rate) for count, rate in cached]
        parts.append((usage.input - usage.cache_read - usage.cache_write) * self.input)
        return math.fsum([*parts, usage.output * self.output]) / 1e6


class Prices:
    def __init__(self, file: Path | None = None) -> None:
        """With no file, the one that POKELOG_PRICES names, if any."""
        if file is None and (name := environment.setting("POKELOG_PRICES")):
            file = Path(name).expanduser()
        self._own = _read(file) if file else {}

    def knows(self, model: Model) -> bool:
        return self.usd(model, Usage(input=1)) is not None

    def require(self, models: Iterable[Model]) -> None:
        for model in models:
            if not self.knows(model):
                raise WrongCall(
                    f"--max-cost needs a known price, and {model} has none. Give --prices FILE "
                    f"with a line like {how_to_price(model)}; 0 is right for a free model."
                )

    def usd(self, model: Model, usage: Usage, at: int | None = None) -> float | None:
        """At the prices of that Unix time, or of now."""
        # Servers have been known to report more cached tokens than input.
        read = min(usage.cache_read, usage.input)
        usage = Usage(usage.input, read, min(usage.cache_write, usage.input - read), usage.output)
        own = self._own_price(model)
        return own.of(usage) if own else _listed(model, usage, at)

    def paid(self, outcome: Outcome) -> float | None:
        """What the reported tokens cost; None if the model's price is unknown."""
        usage = outcome.usage or Usage()
        usd = self.usd(outcome.model, usage, outcome.at)
        # An alias is billed as the model that served it. But a free tier also names a paid model
        # in its replies, so the served id alone never makes a price known.
        if usd is not None and outcome.served and not self._own_price(outcome.model):
            served = msgspec.structs.replace(outcome.model, name=outcome.served)
            exact = None if served == outcome.model else self.usd(served, usage, outcome.at)
            return usd if exact is None else exact
        return usd

    def _own_price(self, model: Model) -> Price | None:
        return self._own.get(str(model)) or self._own.get(model.name)


def how_to_price(model: Model) -> str:
    return f'"{model}" = {{ input = 1.0, output = 5.0 }}, in dollars for a million tokens'


def dollars(usd: float) -> str:
    if usd >= 1 or usd == 0:
        return f"${usd:,.2f}"
    text = f"{usd:.{2 - math.floor(math.log10(usd))}f}"
    return f"${text[:4]}{text[4:].rstrip('0')}"


@cache
def _provider_of(model: Model) -> str:
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider(None, None, model.url).id
    except LookupError:
        # A proxy for the API's own vendor, or a server whose models that vendor does not list.
        return _PROVIDER_IDS.get(model.provider, model.provider)


def _listed(model: Model, usage: Usage, at: int | None) -> float | None:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        output_tokens=usage.output,
    )
    when = None if at is None else datetime.fromtimestamp(at, UTC)
    try:
        price = genai_prices.calc_price(
            tokens, model.name, provider_id=_provider_of(model), genai_request_timestamp=when
        )
    except LookupError:
        return None
    return float(price.total_price)


def _read(file: Path) -> dict[str, Price]:
    text = environment.read_text(file, "price file")
    example = '"my-model" = { input = 1.0, output = 5.0 }'
    try:
        tables = msgspec.json.decode(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise WrongCall(f"The price file {file}: {error}. Write lines like {example}") from error
    prices = {}
    for name, table in tables.items():
        try:
            prices[name] = msgspec.convert(table, Price)
        except msgspec.ValidationError as error:
            raise WrongCall(
                f"The price file {file}, under '{name}': {error}. Write lines like {example}"
            ) from error
    return prices
