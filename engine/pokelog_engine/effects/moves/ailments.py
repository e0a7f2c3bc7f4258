"""Moves with a rule of their own about a status."""

from typing import ClassVar, final

from mypy_extensions import i64

from pokelog_engine.battle.dice import FOR_PICK
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.move import Move
from pokelog_engine.battle.numbers import bit, count_bits, nth_bit, worked_if
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    BURN,
    CHARGES,
    FAILED,
    FREEZE,
    NO_EFFECT,
    NO_SLEEP_TALK,
    NONE,
    PARALYSIS,
    POISON,
    SLEEP,
    STOPPED,
)
from pokelog_engine.battle.volatile_ids import CONFUSION, HEAL_BLOCK, THROAT_CHOP
from pokelog_engine.mechanics.moves import is_held_down, use_move
from pokelog_engine.mechanics.status import cure, inflict
from pokelog_engine.mechanics.volatiles import add_volatile


@final
class Toxic(Move):
    def never_misses(self, user: Mon) -> bool:
        return user.is_type(POISON)


@final
class ThunderWave(Move):
    def obeys_type_chart(self) -> bool:
        return True


@final
class Yawn(Move):
    def arrive(self, b: Battle, user: Mon, target: Mon) -> i64:
        return worked_if(target.status == NONE)


@final
class TriAttack(Move):
    def added_effect(self, b: Battle, user: Mon, target: Mon) -> None:
        draw = b.draw(user, FOR_PICK, 3)
        inflict(b, target, BURN if draw == 0 else PARALYSIS if draw == 1 else FREEZE, self, user)


@final
class BurningJealousy(Move):
    def added_effect(self, b: Battle, user: Mon, target: Mon) -> None:
        if target.stats_rose:
            inflict(b, target, BURN, self, user)


@final
class AlluringVoice(Move):
    def added_effect(self, b: Battle, user: Mon, target: Mon) -> None:
        if target.stats_rose:
            add_volatile(b, target, CONFUSION, self, user)


@final
class Scald(Move):
    ids: ClassVar[tuple[str, ...]] = ("scald", "scorchingsands")
    thaws_target = True


@final
class SparklingAria(Move):
    def added_effect(self, b: Battle, user: Mon, target: Mon) -> None:
        b.attack.marked = True

    def after_use(self, b: Battle, user: Mon, target: Mon) -> None:
        if b.attack.marked and user.on_field and target.status == BURN:
            cure(b, target)


@final
class Snore(Move):
    usable_asleep = True

    def attempt(self, b: Battle, user: Mon, target: Mon) -> i64:
        return worked_if(user.status == SLEEP)


@final
class SleepTalk(Move):
    usable_asleep = True

    def attempt(self, b: Battle, user: Mon, target: Mon) -> i64:
        return worked_if(user.status == SLEEP)

    def on_hit(self, b: Battle, user: Mon, target: Mon) -> i64:
        slots: i64 = 0
        for slot in range(len(user.build.moves)):
            if not user.build.moves[slot].flags & (NO_SLEEP_TALK | CHARGES):
                slots |= bit(slot)
        if slots == 0:
            return FAILED
        move = user.build.moves[nth_bit(slots, b.draw(user, FOR_PICK, count_bits(slots)))]
        b.attack.begin(move, b.attack.priority)  # even a call that is stopped uses up a Charge
        for index in (THROAT_CHOP, HEAL_BLOCK):
            if user.has(index) and b.rules.volatiles[index].interrupts(b, user, move):
                return STOPPED
        if is_held_down(b, user, move):
            return STOPPED
        use_move(b, user, move, b.attack.priority, user.slot_of(self), self.credit)
        return NO_EFFECT  # the called move's outcome stands
