"""From the bytes of a file, however it was saved, to clean text."""

import codecs
import re
from typing import Final

_MARKS: Final = (  # UTF-32 first: its little-endian mark starts with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE: Final = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x00\x1a]")
_ODD_SPACE: Final = re.compile("[\t\u00a0\u2000-\u200a\u202f\u3000]")
_CODE_FENCE: Final = re.compile(r"^ *```[\w-]* *$", re.MULTILINE)


def decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    # Without a mark, UTF-16 shows by the zero byte beside every ASCII character.
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > len(data[:400]) // 4:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def tidy(text: str) -> str:
    """Undoes what editors, chats and web pages do to a paste. Every line keeps its number."""
    text = re.sub(r"\r\r\n|\r\n?", "\n", _INVISIBLE.sub("", text))
    return _CODE_FENCE.sub("", _ODD_SPACE.sub(" ", text))
