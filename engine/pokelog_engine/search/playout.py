"""Games between two players who choose uniformly among their legal actions."""

from mypy_extensions import i64

from pokelog_engine.battle.dice import KeyedDice, Stream
from pokelog_engine.battle.numbers import count_bits, nth_bit
from pokelog_engine.battle.side import Side
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import PASS
from pokelog_engine.mechanics.turn import step


def random_action(side: Side, stream: Stream) -> i64:
    if side.legal == 0:
        return PASS
    return nth_bit(side.legal, stream.below(count_bits(side.legal)))


def random_step(b: Battle, stream: Stream) -> None:
    step(b, random_action(b.p1, stream), random_action(b.p2, stream))


def play_out(b: Battle, stream: Stream) -> i64:
    """Play to the end, and return the result."""
    while not b.is_over():
        random_step(b, stream)
    return b.result


def count_playout_turns(start: Battle, games: i64, seed: i64) -> i64:
    """Play from one position many times, and return how many turns that took."""
    dice, stream = KeyedDice(0), Stream(seed)
    b = start.copy(dice)
    turns: i64 = 0
    for _ in range(games):
        b.copy_from(start)
        dice.reseed(stream.seed())
        play_out(b, stream)
        turns += b.turn - start.turn + 1
    return turns


def sample_steps(position: Battle, times: i64, seed: i64) -> i64:
    """Copy a position and take one random step, as a search does. Returns how many ended it."""
    dice, stream = KeyedDice(0), Stream(seed)
    b = position.copy(dice)
    endings: i64 = 0
    for _ in range(times):
        b.copy_from(position)
        dice.reseed(stream.below(1 << 31))
        random_step(b, stream)
        if b.is_over():
            endings += 1
    return endings
