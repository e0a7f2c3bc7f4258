"""The mixed equilibrium of a zero-sum matrix game in which the foe may be one of several kinds.

The foe knows its kind and the player does not. As a linear programme: maximise the mean of each
kind's value, where no reply of that kind holds the player's mix below it.
"""

from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.terms import ACTIONS

_TINY: Final = 1e-10
_NUDGE: Final = 1e-9  # sets equal bounds apart, or the simplex method could go round in circles
_MOST_PIVOTS: Final = 1000


@final
class Solver:
    """Call `begin`, then `add_reply` and `set_payoff` for each of the foe's actions, then `solve`.

    Payoffs lie from 0 to 1. They are stored plus 1, so that every value is positive.
    """

    def __init__(self, most_kinds: i64) -> None:
        rows = most_kinds * ACTIONS + 2
        self._width = ACTIONS + most_kinds + 1
        self._table = vec[float]([0.0] * (rows * self._width))
        # What each row and column stands for: a variable from 0, or a constraint from -1 down.
        self._row_labels = vec[i64]([0] * rows)
        self._column_labels = vec[i64]([0] * self._width)
        self._actions: i64 = 0
        self._columns: i64 = 0
        self._rows: i64 = 0
        self.mix = vec[float]([0.0] * ACTIONS)
        self.replies = vec[float]([0.0] * rows)  # each one's chance, times that of its kind

    def begin(self, actions: i64, kinds: i64) -> None:
        """Row 0 is the objective and column 0 the bounds; row 1 makes the mix sum to 1."""
        self._actions = actions
        self._columns = 1 + actions + kinds
        self._rows = 2
        self._row_labels[1] = -1
        for column in range(self._columns):
            self._column_labels[column] = column - 1
            self._table[column] = 0.0
            self._table[self._width + column] = 1.0 if column <= actions else 0.0

    def add_reply(self, kind: i64, chance_of_kind: float) -> None:
        row = self._rows
        self._rows += 1
        self._row_labels[row] = -row
        start = row * self._width
        for column in range(self._actions + 1, self._columns):
            self._table[start + column] = 0.0
        self._table[start] = _NUDGE * float(row)
        self._table[start + 1 + self._actions + kind] = 1.0
        self._table[1 + self._actions + kind] = -chance_of_kind

    def set_payoff(self, action: i64, payoff: float) -> None:
        """Against the latest reply."""
        self._table[(self._rows - 1) * self._width + 1 + action] = -1.0 - payoff

    def solve(self) -> float:
        """Fills `mix` and `replies`, and returns the game's value to the player."""
        for _ in range(i64(_MOST_PIVOTS)):
            column = self._entering()
            if column == 0:
                break
            self._pivot(self._leaving(column), column)
        for action in range(self._actions):
            self.mix[action] = 0.0
        for row in range(i64(1), self._rows):
            self.replies[row - 1] = 0.0
            label = self._row_labels[row]
            if 0 <= label < self._actions:
                self.mix[label] = self._table[row * self._width]
        for column in range(i64(1), self._columns):
            label = self._column_labels[column]
            if label < -1:
                self.replies[-label - 2] = self._table[column]
        return self._table[0] - 1.0

    def _entering(self) -> i64:
        best: i64 = 0
        steepest = -_TINY
        for column in range(i64(1), self._columns):
            if self._table[column] < steepest:
                best, steepest = column, self._table[column]
        return best

    def _leaving(self, column: i64) -> i64:
        best: i64 = 0
        tightest = 0.0
        for row in range(i64(1), self._rows):
            entry = self._table[row * self._width + column]
            if entry > _TINY:
                ratio = self._table[row * self._width] / entry
                if best == 0 or ratio < tightest:
                    best, tightest = row, ratio
        return best

    def _pivot(self, row: i64, column: i64) -> None:
        table, start = self._table, row * self._width
        inverse = 1.0 / table[start + column]
        table[start + column] = 1.0
        for index in range(self._columns):
            table[start + index] *= inverse
        for other in range(self._rows):
            offset = other * self._width
            factor = table[offset + column]
            if other != row and factor != 0.0:
                table[offset + column] = 0.0
                for index in range(self._columns):
                    table[offset + index] -= factor * table[start + index]
        label = self._row_labels[row]
        self._row_labels[row] = self._column_labels[column]
        self._column_labels[column] = label
