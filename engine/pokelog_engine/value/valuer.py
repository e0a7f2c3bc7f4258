"""What a search asks of a position that it will not look beyond."""

from mypy_extensions import i64

from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import DRAW


class Leaf:
    """Values the positions that can follow from one world. It serves one search at a time."""

    def estimate(self, b: Battle) -> float:
        """The first seat's win probability in a game that is not over."""
        raise NotImplementedError

    def value(self, b: Battle, seat: i64) -> float:
        """This seat's win probability. A draw is half a win."""
        if b.is_over():
            return 0.5 if b.result == DRAW else 1.0 if b.result == seat else 0.0
        return 1.0 - self.estimate(b) if seat else self.estimate(b)


class Valuer:
    """A way to value positions. It keeps no state, so that searches can share it."""

    def name(self) -> str:
        """It changes whenever the values do."""
        raise NotImplementedError

    def leaf(self, world: Battle) -> Leaf:
        """The place to work out, once, whatever depends on the two teams alone."""
        raise NotImplementedError
