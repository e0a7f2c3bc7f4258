"""One protocol line, taken apart."""

import attrs

from pokelog_engine.dex import to_id


@attrs.frozen
class Line:
    kind: str
    args: list[str]
    tags: dict[str, str]  # "[from] item: Life Orb" is {"from": "item: Life Orb"}

    @classmethod
    def parse(cls, text: str) -> "Line":
        _, kind, *fields = text.split("|")
        tags = (field[1:].partition("]") for field in fields if field.startswith("["))
        return cls(
            kind,
            [field for field in fields if not field.startswith("[")],
            {key: value.strip() for key, _, value in tags},
        )

    @property
    def name(self) -> str:
        """The nickname of the Pokémon that it is about."""
        return name_in(self.args[0])

    @property
    def cause(self) -> str:
        return effect_id(self.tags.get("from", ""))


def seat_in(ident: str) -> int:
    """Raises `KeyError` unless it is like "p1a: Pikachu" or "p2"."""
    return {"p1": 0, "p2": 1}[ident[:2]]


def name_in(ident: str) -> str:
    return ident.partition(": ")[2]


def effect_id(text: str) -> str:
    """Of "Taunt", "move: Taunt" or "ability: Flash Fire"."""
    return to_id(text.rpartition(": ")[2])
