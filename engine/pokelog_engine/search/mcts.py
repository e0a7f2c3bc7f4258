"""Decoupled UCT: at each node, each side runs a bandit of its own over its actions."""

import math
from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.dice import KeyedDice, Stream
from pokelog_engine.battle.numbers import count_bits, lowest_bit, nth_bit
from pokelog_engine.battle.side import Side
from pokelog_engine.battle.state import PIVOT
from pokelog_engine.battle.terms import ACTIONS, PASS
from pokelog_engine.search.dice import branch
from pokelog_engine.search.roots import Roots, play

_LONGEST_LINE: Final = 64
_NO_VISITS: Final = [0.0] * ACTIONS
_KEYS: Final = (1 << 46) - 1


@final
class Bandit:
    """One side's record of its actions at one node."""

    def __init__(self) -> None:
        self.visits = vec[float](_NO_VISITS)
        self.totals = vec[float](_NO_VISITS)
        self.tried: i64 = 0
        self.pulls = 0.0
        self.log_pulls = 0.0

    def pick(self, legal: i64, exploration: float, stream: Stream) -> i64:
        if legal == 0:
            return PASS
        untried = legal & ~self.tried
        if untried:
            return nth_bit(untried, stream.below(count_bits(untried)))
        reach = exploration * math.sqrt(self.log_pulls)
        best: i64 = PASS
        highest = -1.0
        while legal:
            action = lowest_bit(legal)
            legal &= legal - 1
            visits = self.visits[action]
            bound = (self.totals[action] + reach * math.sqrt(visits)) / visits
            if bound > highest:
                best, highest = action, bound
        return best

    def learn(self, action: i64, value: float) -> None:
        if action != PASS:
            self.tried |= 1 << action
            self.visits[action] += 1.0
            self.totals[action] += value
            # The C library's logarithm may differ between machines; this sum does not.
            self.log_pulls += 1.0 / (self.pulls + 0.5) if self.pulls else 0.0
            self.pulls += 1.0


@final
class _Node:
    def __init__(self) -> None:
        self.own = Bandit()
        self.foe = Bandit()


@final
class Mcts:
    """Each iteration takes the next world and fresh dice. Results follow `roots.actions`.

    A node stands for a line of choices and, roughly, for how chance fell along it. At the root the
    player has one bandit for all the worlds, and the foe one for each kind.
    """

    def __init__(self, roots: Roots, seed: i64, exploration: float) -> None:
        self._roots = roots
        self._seed = seed
        self._exploration = exploration
        self._stream = Stream(seed)
        self._dice = KeyedDice(0)
        self._battle = roots.worlds[0].copy(self._dice)
        self._leaf = roots.leaves[0]
        self._own = Bandit()
        self._foes = [Bandit() for _ in roots.replies]
        self._nodes: dict[int, _Node] = {}

    def explore(self, iterations: i64) -> None:
        roots, b = self._roots, self._battle
        for iteration in range(iterations):
            foe = self._enter(iteration, self._stream.seed())
            action = self._own.pick(b.side(roots.seat).legal, self._exploration, self._stream)
            reply = foe.pick(b.side(1 - roots.seat).legal, self._exploration, self._stream)
            value = self._follow(0, action, reply, 0)
            self._own.learn(action, value)
            foe.learn(reply, 1.0 - value)

    def visits(self) -> list[float]:
        return [self._own.visits[action] for action in self._roots.actions]

    def means(self) -> list[float]:
        """0 for an action that was never tried."""
        own = self._own
        return [own.totals[each] / max(own.visits[each], 1.0) for each in self._roots.actions]

    def reply_visits(self) -> list[float]:
        """The foe's, in worlds of the first kind, following `roots.replies`."""
        return [self._foes[0].visits[reply] for reply in self._roots.replies[0]]

    def value(self) -> float:
        """The position's worth: the mean of what each side expects from its favourite action."""
        own, foe = self._own, self._foes[0]
        if own.pulls == 0.0:
            return 1.0 - _favourites_mean(foe)
        if foe.pulls == 0.0:
            return _favourites_mean(own)
        return (_favourites_mean(own) + 1.0 - _favourites_mean(foe)) / 2.0

    def appraise(self, rounds: i64) -> list[float]:
        """Value every action alike, against the foe's choices so far.

        Exploring starves the poor actions. Here each gets the same worlds, replies and dice.
        """
        actions = self._roots.actions
        totals = [0.0] * len(actions)
        for round in range(rounds):
            share = (float(round) + 0.5) / float(rounds)
            for index, action in enumerate(actions):
                foe = self._enter(round, branch(self._seed, round))
                totals[index] += self._follow(0, action, _quantile(foe, share), 0)
        return [total / float(rounds) for total in totals]

    def _enter(self, iteration: i64, seed: i64) -> Bandit:
        """Set up a world, and return the foe's bandit in it."""
        index = iteration % len(self._roots.worlds)
        self._battle.copy_from(self._roots.worlds[index])
        self._dice.reseed(seed)
        self._leaf = self._roots.leaves[index]
        return self._foes[self._roots.kinds[index]]

    def _follow(self, line: i64, action: i64, reply: i64, length: i64) -> float:
        """Play these choices, then go down the tree, and add one node to it."""
        b, seat = self._battle, self._roots.seat
        play(b, seat, action, reply)
        if b.is_over() or (length >= _LONGEST_LINE and b.request != PIVOT):
            return self._leaf.value(b, seat)
        own, foe = b.side(seat), b.side(1 - seat)
        line = _extend(_extend(line, (action + 1) * 16 + reply + 1), _outcome(own))
        line = _extend(line, _outcome(foe))
        node = self._nodes.get(line)
        if node is None:
            node = self._nodes[line] = _Node()
            if b.request != PIVOT:
                return self._leaf.value(b, seat)
        action = node.own.pick(own.legal, self._exploration, self._stream)
        reply = node.foe.pick(foe.legal, self._exploration, self._stream)
        value = self._follow(line, action, reply, length + 1)
        node.own.learn(action, value)
        node.foe.learn(reply, 1.0 - value)
        return value


def _favourites_mean(bandit: Bandit) -> float:
    best: i64 = 0
    for action in range(i64(ACTIONS)):
        if bandit.visits[action] > bandit.visits[best]:
            best = action
    return bandit.totals[best] / bandit.visits[best]


def _outcome(side: Side) -> i64:
    """What sets one result of the same choices apart from another: small rolls do not."""
    mon = side.active
    health = 3 * mon.hp // mon.max_hp
    return ((side.legal * 256 + mon.build.number) * 8 + mon.status) * 4 + health


def _extend(line: i64, event: i64) -> i64:
    return (line ^ line >> 23) * 65_599 + event + 1 & _KEYS


def _quantile(bandit: Bandit, share: float) -> i64:
    """The action at this point among its visits; PASS for a side that waits."""
    left = share * bandit.pulls
    for action in range(i64(ACTIONS)):
        left -= bandit.visits[action]
        if left < 0.0:
            return action
    return PASS
