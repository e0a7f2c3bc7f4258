"""The user's set-up: the environment, or else `.env` in the current folder, and small files."""

import codecs
import io
import os
from pathlib import Path

import platformdirs

from pokelog.errors import WrongCall
from pokelog.harness.redaction import keep_secret

_FILE = Path(".env")
_LARGEST_FILE = 1_000_000


def setting(name: str, default: str = "") -> str:
    """An empty value counts as not set."""
    return os.environ.get(name, "").strip() or (_from_file().get(name) or "").strip() or default


def secret(name: str, default: str = "") -> str:
    """A setting that must never be shown or logged."""
    value = setting(name, default)
    keep_secret(value)
    return value


def cache_folder() -> Path:
    chosen = os.environ.get("POKELOG_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("pokelog", appauthor=False)


def _from_file() -> dict[str, str | None]:
    # A virtual environment is often a folder of this name.
    if not _FILE.is_file():
        return {}
    from dotenv import dotenv_values

    return dotenv_values(stream=io.StringIO(read_text(_FILE, "settings file")), interpolate=False)


def read_text(path: Path, what: str) -> str:
    """A small file that the user wrote."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise WrongCall(f"Cannot read the {what} {path}: {error.strerror}.") from error
    if len(data) > _LARGEST_FILE:
        raise WrongCall(f"The {what} {path} is over 1 MB. Check that it is the right file.")
    return decode_text(data)


def decode_text(data: bytes) -> str:
    """A text file as any common editor saves it, with plain line endings."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
