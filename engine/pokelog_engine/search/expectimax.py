"""Expectimax over simultaneous choices: each position is a matrix game, solved for its mix."""

from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.numbers import count_bits, lowest_bit
from pokelog_engine.battle.state import MOVES, PIVOT, REPLACEMENTS, Battle
from pokelog_engine.battle.terms import ACTIONS, PASS
from pokelog_engine.search.dice import StratifiedDice, branch
from pokelog_engine.search.equilibrium import Solver
from pokelog_engine.search.roots import Roots, play

_LATER_SAMPLES: Final = 2  # with one, a player would choose as if it had seen the dice
_UNKNOWN: Final = -1.0
_GAIN: Final = 1e-6  # the least for which another action joins a restricted game


@final
class _Ply:
    """Working space for one position at a time. A side that waits has action 0."""

    def __init__(self, world: Battle) -> None:
        self.dice = StratifiedDice(_LATER_SAMPLES)
        self.child = world.copy(self.dice)
        self.solver = Solver(1)
        self.cells = vec[float]([0.0] * (ACTIONS * ACTIONS))
        self.position = world
        self.turns: i64 = 0
        self.seed: i64 = 0
        # The last position's best actions: its neighbours are much like it.
        self.own_hint: i64 = 0
        self.foe_hint: i64 = 0


@final
class Expectimax:
    """Looks `depth` turns ahead. Each world is one chance sample, shared by all the root's cells.

    `values` and `mix` follow the order of `roots.actions`. A value is the win probability against
    the foe's equilibrium mix.
    """

    def __init__(self, roots: Roots, depth: i64, seed: i64) -> None:
        self._roots = roots
        self._seat = roots.seat
        self._leaf = roots.leaves[0]
        self._plies: list[_Ply] = []
        self.values = [0.0] * len(roots.actions)
        self.mix = [0.0] * len(roots.actions)
        self.reply_mix: list[float] = []  # by kind, then following `roots.replies`
        self.value = 0.0
        self._solve_root(self._root_payoffs(depth, seed))

    def _root_payoffs(self, depth: i64, seed: i64) -> vec[float]:
        """Summed over worlds, by kind, reply and action."""
        roots = self._roots
        totals = vec[float]([0.0] * (len(roots.replies) * ACTIONS * ACTIONS))
        dice = StratifiedDice(len(roots.worlds))
        b = roots.worlds[0].copy(dice)
        for sample in range(len(roots.worlds)):
            world, kind = roots.worlds[sample], roots.kinds[sample]
            self._leaf = roots.leaves[sample]
            for row, reply in enumerate(roots.replies[kind]):
                for column, action in enumerate(roots.actions):
                    b.copy_from(world)
                    dice.select(seed, sample)
                    play(b, self._seat, action, reply)
                    value = self._value(b, _left(world, b, depth), 0, branch(seed, sample))
                    totals[(kind * ACTIONS + row) * ACTIONS + column] += value
        return totals

    def _solve_root(self, totals: vec[float]) -> None:
        roots = self._roots
        solver = Solver(len(roots.replies))
        solver.begin(len(roots.actions), len(roots.replies))
        payoffs: list[list[float]] = []
        for kind, replies in enumerate(roots.replies):
            count = float(roots.counts[kind])
            for row in range(len(replies)):
                start = (kind * ACTIONS + row) * ACTIONS
                payoffs.append([totals[start + i] / count for i in range(len(roots.actions))])
                solver.add_reply(kind, count / float(len(roots.worlds)))
                for column, payoff in enumerate(payoffs[-1]):
                    solver.set_payoff(column, payoff)
        self.value = solver.solve()
        self.reply_mix = [solver.replies[row] for row in range(len(payoffs))]
        for column in range(len(roots.actions)):
            self.mix[column] = solver.mix[column]
            for row in range(len(payoffs)):
                self.values[column] += solver.replies[row] * payoffs[row][column]

    def _value(self, b: Battle, turns: i64, level: i64, seed: i64) -> float:
        if b.is_over() or (turns == 0 and b.request != PIVOT):
            return self._leaf.value(b, self._seat)
        if level == len(self._plies):
            self._plies.append(_Ply(b))
        ply = self._plies[level]
        ply.position, ply.turns, ply.seed = b, turns, seed
        for index in range(i64(ACTIONS * ACTIONS)):
            ply.cells[index] = _UNKNOWN
        own, foes = b.side(self._seat).legal, b.side(1 - self._seat).legal
        return self._double_oracle(ply, level, own if own else 1, foes if foes else 1)

    def _double_oracle(self, ply: _Ply, level: i64, own: i64, foes: i64) -> float:
        """Grow a small game by each side's best response, which leaves most cells unplayed."""
        actions: i64 = 1 << (ply.own_hint if own >> ply.own_hint & 1 else lowest_bit(own))
        replies: i64 = 1 << (ply.foe_hint if foes >> ply.foe_hint & 1 else lowest_bit(foes))
        while True:
            value = self._solve_restricted(ply, level, actions, replies)
            best, worst = value + _GAIN, value - _GAIN
            new_action: i64 = 0
            new_reply: i64 = 0
            for choice in range(i64(ACTIONS)):
                if (own & ~actions) >> choice & 1:
                    payoff = self._against_replies(ply, level, choice, replies)
                    if payoff > best:
                        best, new_action, ply.own_hint = payoff, 1 << choice, choice
                if (foes & ~replies) >> choice & 1:
                    payoff = self._against_mix(ply, level, choice, actions)
                    if payoff < worst:
                        worst, new_reply, ply.foe_hint = payoff, 1 << choice, choice
            if new_action == 0 and new_reply == 0:
                return value
            actions |= new_action
            replies |= new_reply

    def _solve_restricted(self, ply: _Ply, level: i64, actions: i64, replies: i64) -> float:
        ply.solver.begin(count_bits(actions), 1)
        while replies:
            ply.solver.add_reply(0, 1.0)
            left = actions
            for column in range(count_bits(actions)):
                payoff = self._cell(ply, level, lowest_bit(left), lowest_bit(replies))
                ply.solver.set_payoff(column, payoff)
                left &= left - 1
            replies &= replies - 1
        return ply.solver.solve()

    def _against_replies(self, ply: _Ply, level: i64, action: i64, replies: i64) -> float:
        total = 0.0
        for row in range(count_bits(replies)):
            if ply.solver.replies[row] > _GAIN:
                payoff = self._cell(ply, level, action, lowest_bit(replies))
                total += ply.solver.replies[row] * payoff
            replies &= replies - 1
        return total

    def _against_mix(self, ply: _Ply, level: i64, reply: i64, actions: i64) -> float:
        total = 0.0
        for column in range(count_bits(actions)):
            if ply.solver.mix[column] > _GAIN:
                total += ply.solver.mix[column] * self._cell(ply, level, lowest_bit(actions), reply)
            actions &= actions - 1
        return total

    def _cell(self, ply: _Ply, level: i64, action: i64, reply: i64) -> float:
        index = action * ACTIONS + reply
        if ply.cells[index] == _UNKNOWN:
            position, b, seat = ply.position, ply.child, self._seat
            own: i64 = action if position.side(seat).legal else PASS
            foes: i64 = reply if position.side(1 - seat).legal else PASS
            samples: i64 = _LATER_SAMPLES if position.request == MOVES else 1
            total = 0.0
            for sample in range(samples):
                b.copy_from(position)
                ply.dice.select(ply.seed, sample)
                play(b, seat, own, foes)
                turns = _left(position, b, ply.turns)
                total += self._value(b, turns, level + 1, branch(ply.seed, sample))
            ply.cells[index] = total / float(samples)
        return ply.cells[index]


def _left(before: Battle, after: Battle, turns: i64) -> i64:
    """A turn is spent once both sides have acted in it. Replacing the fainted is free."""
    return turns if before.request == REPLACEMENTS or after.request == PIVOT else turns - 1
