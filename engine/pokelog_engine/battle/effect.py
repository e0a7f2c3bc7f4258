"""What moves, abilities, items and conditions have in common: a name to act under."""

from typing import ClassVar, Final

from mypy_extensions import i64

OTHER: Final[i64] = 0
MOVE: Final[i64] = 1
ABILITY: Final[i64] = 2
ITEM: Final[i64] = 3
_PREFIXES: Final[tuple[str, ...]] = ("", "move: ", "ability: ", "item: ")


class Effect:
    """A subclass serves the id that its name spells, or else the `ids` that it lists."""

    ids: ClassVar[tuple[str, ...]] = ()
    since: ClassVar[int] = 1  # the first engine revision that uses this class

    explains_status: bool = False  # if its status cannot be inflicted, the narration says why
    has_secondaries: bool = False  # what it fails to do goes unmentioned

    def __init__(self, kind: i64, id: str, name: str) -> None:
        self.kind = kind
        self.id = id
        self.name = name
        self.label = _PREFIXES[kind] + name
        self.credit = "[from] " + self.label


def cause(name: str) -> Effect:
    """A source of damage or healing that is only a name in the narration."""
    return Effect(OTHER, name.lower(), name)
