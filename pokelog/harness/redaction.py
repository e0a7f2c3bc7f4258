"""Keeps secrets out of logs and messages: known values anywhere, credential-like fields by name."""

import base64
import json
import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

REDACTED = "[redacted]"

# Replacing a very short or published key would garble ordinary words and protect nothing.
_SHORTEST_SECRET = 6
_PUBLISHED = frozenset({"public", "ollama"})
_HARMLESS_PARAMETERS = frozenset({"api-version", "version"})

_NAMES = r"api[_-]?key|authorization|password|secret|assertion|(?:access|auth|refresh)[_-]?token"
_VALUE = r"""[^\s"'\\,;&<>]+"""
_BY_SHAPE = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"""(://)[^\s/"'\\]+(?=@)""",
        rf"([?&][\w.-]{{0,30}}(?:key|token|secret|pass|password|auth|sig|signature)=){_VALUE}",
        rf"""((?:{_NAMES})\\?["']\s{{0,3}}:\s{{0,3}}\\?["'](?:bearer |basic )?+){_VALUE}""",
        rf"((?:{_NAMES})=){_VALUE}",
        r"(\bbearer )[\w.~+/=-]{8,}",
        r"(\b)(?:sk-[\w-]{16,}|AIza[\w-]{30,})",
    )
)
# Each shape holds one of these, and looking for them is much faster.
_CLUES = (
    "://",
    "=",
    "bearer",
    "sk-",
    "aiza",
    "key",
    "auth",
    "password",
    "secret",
    "assertion",
    "access",
    "refresh",
)

_known: tuple[str, ...] = ()


def keep_secret(value: str) -> None:
    """From now on `scrub` removes this value, also where a server echoes it back encoded."""
    global _known
    if len(value) < _SHORTEST_SECRET or value in _PUBLISHED:
        return
    escaped = json.dumps(value)[1:-1]
    spellings = {
        value,
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(escaped)[1:-1],
        quote(value),
        quote(value, safe=""),
        base64.b64encode(value.encode()).decode().rstrip("="),
    }
    _known = tuple(sorted({*_known, *spellings}, key=len, reverse=True))


def scrub(text: str) -> str:
    """The text without secrets. JSON stays JSON."""
    for secret in _known:
        text = text.replace(secret, REDACTED)
    if any(map(text.lower().__contains__, _CLUES)):
        for pattern in _BY_SHAPE:
            text = pattern.sub(rf"\g<1>{REDACTED}", text)
    return text


def public_url(url: str) -> str:
    """The URL without its login and parameters, which `scrub` removes from now on."""
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    user, _, password = (unquote(part) for part in login.partition(":"))
    if login:
        keep_secret(password or user)
        keep_secret(f"{user}:{password}")
    harmless = []
    for name, value in parse_qsl(parts.query):
        if name in _HARMLESS_PARAMETERS:
            harmless.append(f"{name}={value}")
        else:
            keep_secret(value)
    query = f"?{'&'.join(harmless)}" if harmless else ""
    return f"{parts.scheme}://{host}{scrub(parts.path.rstrip('/'))}{query}"
