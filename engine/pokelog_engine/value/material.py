"""The plainest value: how many Pokémon stand on each side, and their HP."""

from typing import final

from pokelog_engine.battle.side import Side
from pokelog_engine.battle.state import Battle
from pokelog_engine.value.valuer import Leaf, Valuer


@final
class Material(Valuer):
    def name(self) -> str:
        return "material-1"

    def leaf(self, world: Battle) -> Leaf:
        return _Scales()


@final
class _Scales(Leaf):
    def estimate(self, b: Battle) -> float:
        first, second = _strength(b.p1), _strength(b.p2)
        return first / (first + second)


def _strength(side: Side) -> float:
    total = 0.0
    for mon in side.team:
        if mon.hp:
            total += 0.5 + float(mon.hp) / float(mon.max_hp)
    return total * total * total
