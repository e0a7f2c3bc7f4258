"""Moves that go on, or grow, from turn to turn."""

from typing import ClassVar, final

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.move import Move
from pokelog_engine.battle.numbers import least, worked_if
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import SLEEP, WORKED
from pokelog_engine.battle.volatile_ids import (
    DEFENSE_CURL,
    FURY_CUTTER,
    RAMPAGE,
    ROLLOUT,
    STOCKPILE,
    UPROAR,
)
from pokelog_engine.mechanics.status import cure
from pokelog_engine.mechanics.volatiles import add_volatile, end_volatile


@final
class Outrage(Move):
    ids: ClassVar[tuple[str, ...]] = ("outrage", "petaldance", "ragingfury", "thrash")

    def on_landing(self, b: Battle, user: Mon) -> None:
        add_volatile(b, user, RAMPAGE, self, user)


@final
class Uproar(Move):
    def arrive(self, b: Battle, user: Mon, target: Mon) -> i64:
        for mon in (target, user):
            if mon.status == SLEEP:
                cure(b, mon)
        return WORKED

    def on_landing(self, b: Battle, user: Mon) -> None:
        add_volatile(b, user, UPROAR, self, user)


@final
class Rollout(Move):
    def adapt(self, b: Battle, user: Mon, target: Mon) -> None:
        if user.status != SLEEP:
            add_volatile(b, user, ROLLOUT, self, user)

    def power(self, b: Battle, user: Mon, target: Mon) -> i64:
        doublings: i64 = 1 if user.has(DEFENSE_CURL) else 0
        if user.has(ROLLOUT):
            doublings += user.ages[ROLLOUT]
            if user.ages[ROLLOUT] < 4:
                user.turns[ROLLOUT] = 2
        return self.base_power << doublings


@final
class FuryCutter(Move):
    def power(self, b: Battle, user: Mon, target: Mon) -> i64:
        add_volatile(b, user, FURY_CUTTER, self, user)
        return self.base_power << user.values[FURY_CUTTER]


@final
class EchoedVoice(Move):
    """It grows for each turn in a row in which either side uses it."""

    def is_ready(self, b: Battle, user: Mon, target: Mon) -> bool:
        if b.echo_turns < 2:
            b.echoes = least(b.echoes + 1, 5) if b.echo_turns else 1
            b.echo_turns = 2
        return True

    def power(self, b: Battle, user: Mon, target: Mon) -> i64:
        return self.base_power * b.echoes


@final
class SpitUp(Move):
    def attempt(self, b: Battle, user: Mon, target: Mon) -> i64:
        return worked_if(user.has(STOCKPILE))

    def power(self, b: Battle, user: Mon, target: Mon) -> i64:
        return 100 * user.turns[STOCKPILE]

    def after_use(self, b: Battle, user: Mon, target: Mon) -> None:
        end_volatile(b, user, STOCKPILE)
