"""One search chooses for both sides of a fully known battle. Training and the audit use this."""

from pokelog_engine.battle.dice import Stream
from pokelog_engine.battle.state import MOVES, REPLACEMENTS, Battle
from pokelog_engine.search.expectimax import Expectimax
from pokelog_engine.search.mcts import Mcts
from pokelog_engine.search.roots import Roots
from pokelog_engine.value.valuer import Valuer

EXPLORATION = 0.2

Verdict = tuple[float, list[int]]  # the first seat's win probability, and an action for each seat


def _draw(actions: list[int], weights: list[float], stream: Stream) -> int:
    left = sum(weights) * (int(stream.below(1 << 20)) + 0.5) / (1 << 20)
    for action, weight in zip(actions, weights, strict=True):
        left -= weight
        if left < 0:
            return action
    return actions[-1]


def by_mcts(b: Battle, leaves: int, valuer: Valuer, stream: Stream) -> Verdict:
    roots = Roots([b], 0, valuer)
    tree = Mcts(roots, stream.seed(), EXPLORATION)
    tree.explore(leaves if b.request == MOVES else leaves // 3)
    own, foes = ([n * n * n * n for n in visits] for visits in (tree.visits(), tree.reply_visits()))
    return tree.value(), [_draw(roots.actions, own, stream), _draw(roots.replies[0], foes, stream)]


def by_expectimax(b: Battle, leaves: int, valuer: Valuer, stream: Stream) -> Verdict:
    cells = int(b.p1.legal).bit_count() * int(b.p2.legal).bit_count()
    samples = min(max(round(leaves / cells), 2), 8) if b.request == MOVES else 1
    roots = Roots([b] * samples, 0, valuer)
    matrix = Expectimax(roots, int(b.request != REPLACEMENTS), stream.seed())
    own = _draw(roots.actions, matrix.mix, stream)
    return matrix.value, [own, _draw(roots.replies[0], matrix.reply_mix, stream)]
