"""What all providers share: the question, the reply, and the meaning of an HTTP failure."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Final
from urllib.parse import urlsplit

import attrs
import msgspec

from pokelog.errors import WrongCall
from pokelog.harness import environment
from pokelog.harness.agent import Setting
from pokelog.harness.calls import Call, Model, Usage, Verdict
from pokelog.harness.redaction import keep_secret, public_url, scrub
from pokelog.hashing import short_hash

if TYPE_CHECKING:
    from pokelog_agents.models.providers.wire import Exchange, Wire

_NO_KEY: Final = "none"  # the SDKs insist on a key, even for a server that wants none
_QUOTA: Final = re.compile(r"insufficient_quota|credit balance|billing_|spend limit|usage limits")
_BAD_KEY: Final = re.compile(r"api key not valid|valid api key|api_key_invalid")
_FILTERED: Final = re.compile(r'"(invalid_prompt|content_filter|content_policy_violation)"')


@attrs.frozen
class Question:
    prefix: str  # the same across many questions, so that providers can cache it
    text: str
    schema: Mapping[str, Any] | None = None  # of the answer, for chat models
    choices: Mapping[str, str] = attrs.field(factory=dict)  # label -> description, for Jev


@attrs.frozen
class Reply:
    """A response, the same for every provider. "ok" only means that it ended normally."""

    verdict: Verdict = "ok"
    detail: str = ""
    text: str = ""
    served: str = ""
    usage: Usage | None = None
    probabilities: object = None  # as given: not yet checked
    confidence: object = None


Sender = Callable[[Question], object]


class Provider(ABC):
    """One model behind one endpoint. Threads may share it."""

    kind: ClassVar[str]
    default_url: ClassVar[str]
    path: ClassVar[str]  # what follows the URL that the user gives

    def __init__(
        self, model: str, url: str, key_env: str, timeout: float, options: Mapping[str, Setting]
    ) -> None:
        """`options` are those that shape the answers; None leaves one to the provider."""
        _check_url(url)
        self.model = Model(self.kind, model, public_url(url))
        self.key_env = key_env
        self.timeout = timeout
        self.options = {name: value for name, value in options.items() if value is not None}
        self.has_answered = False
        parts = urlsplit(url)
        self._url = parts._replace(path=parts.path.rstrip("/") + self.path, fragment="").geturl()
        self._key = self._find_key()
        keep_secret(self._key)
        for header in environment.setting(f"{self.kind.upper()}_CUSTOM_HEADERS").splitlines():
            keep_secret(header.partition(":")[2].strip())
        self._connection: tuple[Wire, Sender] | None = None
        self._lock = threading.Lock()

    def _find_key(self) -> str:
        return environment.setting(self.key_env)

    @abstractmethod
    def _sender(self, wire: "Wire", base_url: str, key: str) -> Sender:
        """Imports the SDK, which is slow, and sets it to send over `wire` with no retries."""

    @abstractmethod
    def _parse(self, body: str, question: Question) -> Reply:
        """Reads a 200 response. Raises `msgspec.DecodeError` for one of the wrong shape."""

    def settings(self) -> dict[str, Setting]:
        return {"model": self.model.name, "url": self.model.url, **self.options}

    def fingerprint(self, question: Question) -> str:
        return short_hash(self.kind, self.settings(), attrs.astuple(question, recurse=False))

    def call(self, question: Question) -> Call:
        size = len(msgspec.json.encode(attrs.astuple(question, recurse=False)))
        return Call(self.model, size, int(self.options.get("max_tokens") or 0))

    def connect(self) -> "tuple[Wire, Sender]":
        """Checks the key and loads the SDK. Sends nothing."""
        with self._lock:
            if self._connection is None:
                if not self._key and self.model.url == self.default_url:
                    raise WrongCall(
                        f"{self.model} needs a key. Set {self.key_env} in the environment or "
                        "in a .env file in this folder."
                    )
                if not re.fullmatch(r"[!-~]*", self._key):
                    raise WrongCall(
                        f"{self.key_env} holds a space or a character that no key has. "
                        "Copy the key again."
                    )
                from pokelog_agents.models.providers.wire import Wire

                wire = Wire(self._url)
                base_url = self.model.url.partition("?")[0]
                self._connection = wire, self._sender(wire, base_url, self._key or _NO_KEY)
            return self._connection

    def send(self, question: Question, timeout: float) -> "Exchange":
        wire, sender = self.connect()
        return wire.record(lambda: sender(question), timeout)

    def read(self, status: int, body: str, cut: bool, question: Question) -> Reply:
        """Reads a whole response, the same way when it is new and when it comes from the log."""
        if status != 200:
            return Reply(_meaning(status, body), f"HTTP {status}: {_error_message(body)}")
        if cut:
            return Reply("oversize", "the reply was over 1 MB and was cut off")
        try:
            return self._parse(body, question)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return Reply("garbled", f"HTTP 200, but not an answer: {_error_message(body)}")


def count(fields: object, *path: str) -> int | None:
    """A token count from nested JSON, or None if there is no sane one."""
    for name in path:
        fields = fields.get(name) if isinstance(fields, dict) else None
    sane = isinstance(fields, int) and not isinstance(fields, bool) and 0 <= fields < 10**12
    return fields if sane and isinstance(fields, int) else None


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        # Only the host is safe to show of a URL that cannot be taken apart.
        shown = scrub(url.rpartition("@")[2].partition("?")[0])
        raise WrongCall(f"'{shown}' is not a URL. Write one like http://127.0.0.1:8080/v1.")


def _meaning(status: int, body: str) -> Verdict:
    text = body[:5000].lower()
    if status == 402 or (400 <= status < 500 and _QUOTA.search(text)):
        return "no_quota"
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(text)):
        return "bad_key"
    if status == 400 and _FILTERED.search(text):
        return "refused"
    if status == 429:
        return "rate_limit"
    return "server_error" if status >= 500 or status in (408, 409) else "bad_request"


def _error_message(body: str) -> str:
    try:
        error = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        error = body
    for name in ("error", "detail", "message"):
        if isinstance(error, dict) and error.get(name):
            error = error[name]
    # Decoding can bring out a secret that the body had in escapes.
    return " ".join(scrub(str(error)).split())[:300] or "no message"
