"""A hand-written value: material, conditions, and who would beat whom one against one."""

import math
from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.arrays import vec
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.numbers import count_bits, most
from pokelog_engine.battle.side import Side
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ATK,
    DEF,
    SCREENS,
    SPA,
    SPD,
    SPE,
    SPIKES,
    STEALTH_ROCK,
    TOXIC_SPIKES,
)
from pokelog_engine.battle.trait import NO_ITEM
from pokelog_engine.battle.volatile_ids import (
    CONFUSION,
    CURSE,
    ENCORE,
    LEECH_SEED,
    PERISH_SONG,
    SUBSTITUTE,
    TAUNT,
    YAWN,
)
from pokelog_engine.search.duels import Reach, reach
from pokelog_engine.search.fighters import Fighter, duel
from pokelog_engine.search.valuer import Leaf, Valuer

# Each term is the first side's amount less the second's. The names' order gives the indexes below.
WEIGHTS: Final = {
    "standing": 0.6,
    "burned": -0.1,
    "paralysed": -0.2,
    "asleep": -0.3,
    "frozen": -0.4,
    "poisoned": -0.1,
    "badly poisoned": -0.2,
    "hp": 1.0,
    "healable": 0.3,
    "fit to set up": 0.1,
    "items": 0.1,
    "rocks": -0.04,
    "spikes": -0.03,
    "toxic spikes": -0.05,
    "screens": 0.1,
    "wish": 0.1,
    "offence stages": 0.1,
    "defence stages": 0.05,
    "speed stages": 0.05,
    "substitute": 0.2,
    "hindrances": -0.15,
    "duels": 0.15,
    "best duels": 0.2,
    "worst duels": 0.2,
    "sweeper": 0.3,
    "duel in play": 0.3,
    "free switch": 0.0,
}
_STANDING: Final = 0  # a status's term has the status's number
_HP: Final = 7
_HEALABLE: Final = 8
_FIT_TO_SET_UP: Final = 9
_ITEMS: Final = 10
_ROCKS: Final = 11
_SPIKES: Final = 12
_TOXIC_SPIKES: Final = 13
_SCREENS: Final = 14
_WISH: Final = 15
_OFFENCE: Final = 16
_DEFENCE: Final = 17
_SPEED: Final = 18
_SUBSTITUTE: Final = 19
_HINDRANCES: Final = 20
_DUELS: Final = 21
_BEST_DUELS: Final = 22
_WORST_DUELS: Final = 23
_SWEEPER: Final = 24
_DUEL_IN_PLAY: Final = 25
_FREE_SWITCH: Final = 26

_HINDERING: Final = (
    1 << CONFUSION
    | 1 << CURSE
    | 1 << ENCORE
    | 1 << LEECH_SEED
    | 1 << PERISH_SONG
    | 1 << TAUNT
    | 1 << YAWN
)
_FULL_TEAMS: Final = 24.0  # twelve Pokémon standing, and their HP


@final
class Handwritten(Valuer):
    def __init__(self, weights: dict[str, float]) -> None:
        self._weights = vec[float]([weights[name] for name in WEIGHTS])

    def name(self) -> str:
        return "handwritten-1"

    def leaf(self, world: Battle) -> "Tally":
        return Tally(world, self._weights)


@final
class Tally(Leaf):
    """After `estimate`, the log odds are `scale` times the weighted sum of `terms`."""

    def __init__(self, world: Battle, weights: vec[float]) -> None:
        self._weights = weights
        self.terms = vec[float]([0.0] * len(weights))
        self.scale = 1.0
        self._material = 0.0
        self._first = vec[Fighter]([Fighter(mon) for mon in world.p1.team])
        self._second = vec[Fighter]([Fighter(mon) for mon in world.p2.team])
        pairs = [(own.build, foe.build) for own in world.p1.team for foe in world.p2.team]
        self._forth = vec[Reach]([reach(world.rules, own, foe) for own, foe in pairs])
        self._back = vec[Reach]([reach(world.rules, foe, own) for own, foe in pairs])

    def estimate(self, b: Battle) -> float:
        terms = self.terms
        for index in range(len(terms)):
            terms[index] = 0.0
        self._material = 0.0
        self._count_side(b, b.p1, self._first, 1.0)
        self._count_side(b, b.p2, self._second, -1.0)
        self._count_duels(b)
        self._count_extremes(b.p1, self._first, 1.0)
        self._count_extremes(b.p2, self._second, -1.0)
        total = 0.0
        for index in range(len(terms)):
            total += self._weights[index] * terms[index]
        # The same lead counts for more as the teams dwindle.
        self.scale = math.sqrt(_FULL_TEAMS / self._material)
        return _logistic(self.scale * total)

    def _count_side(self, b: Battle, side: Side, fighters: vec[Fighter], sign: float) -> None:
        terms = self.terms
        for slot in range(len(fighters)):
            mon, fighter = side.team[slot], fighters[slot]
            if mon.hp:
                fighter.read(b, mon)
                fighter.best, fighter.worst = -1.0, 1.0
                hp = fighter.hp
                self._material += 1.0 + hp
                terms[_STANDING] += sign if hp else 0.0
                terms[_HP] += sign * hp
                terms[mon.status] += sign * hp if mon.status else 0.0
                terms[_HEALABLE] += sign * hp * (1.0 - hp) if fighter.heals else 0.0
                terms[_FIT_TO_SET_UP] += sign * hp if fighter.boosts_itself else 0.0
                terms[_ITEMS] += 0.0 if mon.item is NO_ITEM else sign * hp
        if side.conditions:
            bench = sign * float(count_bits(side.bench()))
            terms[_ROCKS] += bench if side.has(STEALTH_ROCK) else 0.0
            terms[_SPIKES] += bench * float(side.counts[SPIKES]) if side.has(SPIKES) else 0.0
            terms[_TOXIC_SPIKES] += bench if side.has(TOXIC_SPIKES) else 0.0
            terms[_SCREENS] += sign * float(count_bits(side.conditions & SCREENS))
        terms[_WISH] += sign if side.wish_turns else 0.0
        if side.active.on_field:
            self._count_active(side.active, sign, fighters[side.active.slot].hp)
        else:
            terms[_FREE_SWITCH] += sign

    def _count_active(self, mon: Mon, sign: float, hp: float) -> None:
        terms = self.terms
        terms[_OFFENCE] += sign * hp * _diminishing(most(mon.stage(ATK), mon.stage(SPA)))
        terms[_DEFENCE] += sign * hp * (_diminishing(mon.stage(DEF)) + _diminishing(mon.stage(SPD)))
        terms[_SPEED] += sign * hp * _diminishing(mon.stage(SPE))
        terms[_SUBSTITUTE] += sign if mon.has(SUBSTITUTE) else 0.0
        terms[_HINDRANCES] += sign if mon.volatiles & _HINDERING else 0.0

    def _count_duels(self, b: Battle) -> None:
        first, second, weather = self._first, self._second, b.felt_weather()
        total = 0.0
        for i in range(len(first)):
            own = first[i]
            for j in range(len(second) if b.p1.team[i].hp else 0):
                if b.p2.team[j].hp:
                    foe, pair = second[j], i * len(second) + j
                    score = duel(own, foe, self._forth[pair], self._back[pair], weather)
                    total += score
                    own.best = score if score > own.best else own.best
                    own.worst = score if score < own.worst else own.worst
                    foe.best = -score if -score > foe.best else foe.best
                    foe.worst = -score if -score < foe.worst else foe.worst
                    if b.p1.team[i].on_field and b.p2.team[j].on_field:
                        self.terms[_DUEL_IN_PLAY] = score
        pairs = count_bits(b.p1.standing) * count_bits(b.p2.standing)
        self.terms[_DUELS] = total / math.sqrt(float(pairs))

    def _count_extremes(self, side: Side, fighters: vec[Fighter], sign: float) -> None:
        sweeper = -1.0
        for slot in range(len(fighters)):
            if side.team[slot].hp:
                fighter = fighters[slot]
                self.terms[_BEST_DUELS] += sign * fighter.best
                self.terms[_WORST_DUELS] += sign * fighter.worst
                sweeper = fighter.worst if fighter.worst > sweeper else sweeper
        self.terms[_SWEEPER] += sign * sweeper
        if side.active.on_field and not side.foe.active.on_field:
            # The foe will answer with its best.
            self.terms[_DUEL_IN_PLAY] = sign * fighters[side.active.slot].worst


def _diminishing(stage: i64) -> float:
    return 4.0 * float(stage) / float(3 + most(stage, -stage))


def _logistic(odds: float) -> float:
    """By arithmetic alone, since the C library's exp may differ between machines."""
    step = max(-30.0, min(odds, 30.0)) / 64.0
    power = (1.0 - step) / (1.0 + step)
    for _ in range(i64(5)):
        power *= power
    return 1.0 / (1.0 + power)
