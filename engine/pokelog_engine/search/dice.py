"""Dice for a few samples that together cover each draw's range evenly."""

import math
from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.dice import Dice, KeyedDice

_PLACE_BITS: Final = 20
_PLACES: Final = 1 << _PLACE_BITS
_STRIDE_BITS: Final = 10
_SEEDS: Final = (1 << 40) - 1


@final
class StratifiedDice(Dice):
    """Each sample is fair alone. Under one seed, the samples of a draw fall one in each stratum.

    So a 70% move hits in 7 samples of 10. Each draw visits the strata in an order of its own.
    """

    def __init__(self, samples: i64) -> None:
        self.samples = samples
        self._sample: i64 = 0
        self._keyed = KeyedDice(0)
        self._strides = vec[i64]([n for n in range(1, samples + 1) if math.gcd(n, samples) == 1])

    def select(self, seed: i64, sample: i64) -> None:
        self._keyed.reseed(seed)
        self._sample = sample

    def draw(self, turn: i64, seat: i64, purpose: i64, n: i64) -> i64:
        bits = self._keyed.draw(turn, seat, purpose, _PLACES << _STRIDE_BITS)
        stride = self._strides[(bits >> _PLACE_BITS) * len(self._strides) >> _STRIDE_BITS]
        place = bits + (self._sample * stride << _PLACE_BITS) // self.samples & _PLACES - 1
        return place * n >> _PLACE_BITS

    def tie_winner(self, turn: i64) -> i64:
        return self._keyed.tie_winner(turn) + self._sample & 1


def branch(seed: i64, index: i64) -> i64:
    """A seed of its own for one of the things that follow from this one."""
    return (seed & _SEEDS) * 1_000_003 + index + 1 & _SEEDS
