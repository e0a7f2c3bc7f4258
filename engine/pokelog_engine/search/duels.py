"""What one build can do to another on an empty field, worked out once for each pair."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.dice import KeyedDice
from pokelog_engine.battle.mon import Build
from pokelog_engine.battle.move import Move
from pokelog_engine.battle.rules import Rules
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import CHARGES, PHYSICAL, RECHARGES, STATUS, TYPELESS
from pokelog_engine.forecast.strikes import Strike
from pokelog_engine.forecast.trials import RETORTS, Trial
from pokelog_engine.mechanics.switching import switch

_ONE_OFF: Final = frozenset(("fakeout", "firstimpression", "finalgambit", "focuspunch"))


@final
class Reach:
    """The attacker's best mean damage a turn, as shares of the defender's full HP."""

    def __init__(self) -> None:
        self.physical = 0.0
        self.special = 0.0
        self.fixed = 0.0
        self.priority = 0.0
        self.physical_type: i64 = TYPELESS
        self.special_type: i64 = TYPELESS

    def consider(self, move: Move, share: float) -> None:
        if move.fixed_damage:
            self.fixed = max(self.fixed, share)
        elif move.category == PHYSICAL:
            if share > self.physical:
                self.physical, self.physical_type = share, move.type
            if move.base_priority > 0:
                self.priority = max(self.priority, share)
        elif share > self.special:
            self.special, self.special_type = share, move.type


def _measure(rules: Rules, attacker: Build, defender: Build) -> Reach:
    b = Battle(rules, [attacker], [defender], KeyedDice(0))
    switch(b, b.p1, 0)
    switch(b, b.p2, 0)
    trial, result = Trial(b), Reach()
    hp = defender.max_hp - 1  # what guards only full HP does not last
    for move in attacker.moves:
        if move.category != STATUS and move.id not in RETORTS:
            strike = Strike(trial, b, 0, move, 1, (hp, hp))
            share = float(strike.low + strike.high) / float(2 * defender.max_hp)
            result.consider(move, share * _reliability(move))
    return result


def _reliability(move: Move) -> float:
    if move.faints_user or move.id in _ONE_OFF:
        return 0.25
    hits = float(move.accuracy) / 100.0 if move.accuracy else 1.0
    if move.flags & (CHARGES | RECHARGES):
        return 0.5 * hits
    return 0.9 * hits if move.user_boosts or move.recoil else hits


reach: Final = lru_cache(maxsize=1 << 16)(_measure)
