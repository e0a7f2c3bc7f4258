"""The HTTP client under every SDK. It keeps what went over the wire, within limits."""

import email.utils
import threading
import time
from collections.abc import Callable
from typing import Any, Final

import attrs
import httpx2

from pokelog.harness.calls import Outage
from pokelog.harness.redaction import scrub

LARGEST_REPLY: Final = 1_000_000
_MARGIN: Final = 10_000  # read past the limit, so that the cut cannot split a secret
_CONNECT_SECONDS: Final = 10.0


@attrs.define
class Exchange:
    request: str = ""
    status: int = 0
    reply: str = ""
    cut: bool = False
    retry_after: float | None = None
    failure: Outage | None = None  # no whole response came
    detail: str = ""
    seconds: float = 0.0


class _Recorded(BaseException):
    """Ends an SDK's call. Not an `Exception`, which the SDKs would take for a network error."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange


class Wire(httpx2.Client):
    """An SDK builds and signs the request; the response is ours to read.

    The SDKs neither limit nor validate a response, and would hide the body of a bad one.
    Only this client holds the full URL, which may have credentials in it.
    """

    def __init__(self, url: str) -> None:
        super().__init__(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=256))
        self._url = httpx2.URL(url)
        self._thread = threading.local()

    def record(self, sdk_call: Callable[[], object], timeout: float) -> Exchange:
        self._thread.timeout = timeout
        try:
            sdk_call()
        except _Recorded as recorded:
            return recorded.exchange
        raise RuntimeError("The SDK did not use the HTTP client that it was given.")

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        timeout: float = self._thread.timeout
        request.url = self._url
        limits = httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
        request.extensions["timeout"] = limits.as_dict()
        exchange = Exchange(scrub(request.read().decode()))
        body = bytearray()
        started = time.monotonic()
        try:
            response = super().send(request, stream=True, follow_redirects=False)
            try:
                exchange.status = response.status_code
                exchange.retry_after = _retry_after(response.headers)
                _read(response, body, started + timeout)
            finally:
                response.close()
        except httpx2.ReadTimeout:
            exchange.failure, exchange.detail = "timeout", f"no whole reply in {timeout:.3g} s"
        except httpx2.RequestError as error:
            exchange.failure = "connection"
            exchange.detail = scrub(str(error) or type(error).__name__)[:300]
        exchange.seconds = time.monotonic() - started
        exchange.cut = len(body) > LARGEST_REPLY
        exchange.reply = scrub(body[: LARGEST_REPLY + _MARGIN].decode(errors="replace"))
        if exchange.cut:
            exchange.reply = exchange.reply.encode()[:LARGEST_REPLY].decode(errors="ignore")
        raise _Recorded(exchange)


def _read(response: httpx2.Response, body: bytearray, deadline: float) -> None:
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > LARGEST_REPLY + _MARGIN:
            return
        # A time-out for each read would never end a reply that trickles.
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("deadline")


def _retry_after(headers: httpx2.Headers) -> float | None:
    text = headers.get("retry-after", "")
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        return max(0.0, email.utils.parsedate_to_datetime(text).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
