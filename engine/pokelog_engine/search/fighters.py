"""A Pokémon as a few numbers, and the outcome of a duel between two of them."""

from typing import Final, final

from mypy_extensions import i64

from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ATK,
    AURORA_VEIL,
    BURN,
    DEF,
    FIRE,
    FREEZE,
    HEALS,
    LIGHT_SCREEN,
    ONE,
    PARALYSIS,
    POISONED,
    RAIN,
    REFLECT,
    SLEEP,
    SPA,
    SPD,
    SPE,
    SPIKES,
    STATUS,
    STEALTH_ROCK,
    SUN,
    TOXIC,
    WATER,
)
from pokelog_engine.battle.volatile_ids import MUST_RECHARGE, SUBSTITUTE
from pokelog_engine.mechanics.speed import speed
from pokelog_engine.mechanics.switching import hazard_damage
from pokelog_engine.search.duels import Reach

_LONGEST_DUEL: Final = 8.0
_HEAD_START: Final = 0.8  # in turns, for moving first


@final
class Fighter:
    """Multipliers are of damage dealt and taken. HP is a share, as it would be after entering."""

    def __init__(self, mon: Mon) -> None:
        self.healing_slot: i64 = -1
        self.boosts_itself = False
        for slot in range(len(mon.build.moves)):
            move = mon.build.moves[slot]
            if move.category == STATUS and move.flags & HEALS and not move.faints_user:
                self.healing_slot = slot
            if move.category == STATUS and move.boosts and move.target:
                self.boosts_itself = True
        self.has_guts = mon.build.ability.ignores_burn
        self.is_unaware = mon.build.ability.ignores_stages
        self.hp = self.speed = self.delay = self.residual = 0.0
        self.physical = self.special = self.physical_taken = self.special_taken = 1.0
        self.heals = False
        self.best = self.worst = 0.0  # of its duels

    def read(self, b: Battle, mon: Mon) -> None:
        side, status = mon.side, mon.status
        hp = mon.hp
        self.physical = self.special = self.physical_taken = self.special_taken = 1.0
        self.delay = float(mon.sleep_left - 1) if status == SLEEP else 3.0 * float(status == FREEZE)
        if mon.on_field:
            self.speed = float(speed(b, mon))
            self.physical, self.special = _factor(mon.stage(ATK)), _factor(mon.stage(SPA))
            self.physical_taken = _factor(-mon.stage(DEF))
            self.special_taken = _factor(-mon.stage(SPD))
            self.delay += float(mon.has(MUST_RECHARGE)) - float(mon.has(SUBSTITUTE))
        else:
            modifiers = mon.build.ability.speed_modifier(b, mon) * mon.item.speed_modifier(b, mon)
            self.speed = float(mon.build.stats[SPE] * modifiers) / float(ONE * ONE)
            self.speed *= 0.5 if status == PARALYSIS else 1.0
            if side.hazard_order and not mon.build.ability.blocks_indirect_damage:
                hp -= hazard_damage(b, mon, SPIKES) if side.has(SPIKES) else 0
                hp -= hazard_damage(b, mon, STEALTH_ROCK) if side.has(STEALTH_ROCK) else 0
        self.hp = float(hp) / float(mon.max_hp) if hp > 0 else 0.0
        self.heals = self.healing_slot >= 0 and mon.pp_left(self.healing_slot) > 0
        if b.trick_room_turns > 1:
            self.speed = -self.speed
        if side.conditions:
            veiled = side.has(AURORA_VEIL)
            self.physical_taken *= 0.7 if veiled or side.has(REFLECT) else 1.0
            self.special_taken *= 0.7 if veiled or side.has(LIGHT_SCREEN) else 1.0
        self.residual = 0.0
        if status:
            self._suffer(mon)

    def _suffer(self, mon: Mon) -> None:
        status = mon.status
        self.physical *= 1.5 if self.has_guts else 0.5 if status == BURN else 1.0
        if status == PARALYSIS:
            self.physical *= 0.8
            self.special *= 0.8
        elif not mon.build.ability.blocks_indirect_damage:
            ticks: i64 = 1 if status == BURN else 2 if status == POISONED else 0
            self.residual = float(mon.status_turns + 2 if status == TOXIC else ticks) / 16.0


def _factor(stage: i64) -> float:
    return float(2 + stage) / 2.0 if stage >= 0 else 2.0 / float(2 - stage)


def duel(first: Fighter, second: Fighter, forth: Reach, back: Reach, weather: i64) -> float:
    """From 1, where the first wins unhurt, to -1."""
    own = _turns_to_win(first, second, forth, weather)
    foes = _turns_to_win(second, first, back, weather)
    lead = 1.0 if first.speed > second.speed else -1.0 if first.speed < second.speed else 0.0
    snipes = forth.priority * first.physical * second.physical_taken > second.hp
    if snipes != (back.priority * second.physical * first.physical_taken > first.hp):
        lead = 1.0 if snipes else -1.0
    longer = own if own > foes else foes
    return (foes - own + _HEAD_START * lead) / (longer + 1.0 - _HEAD_START)


def _turns_to_win(attacker: Fighter, defender: Fighter, reach: Reach, weather: i64) -> float:
    physical, special = attacker.physical, attacker.special
    if defender.is_unaware:
        physical, special = min(physical, 1.0), min(special, 1.0)
    physical *= reach.physical * defender.physical_taken
    special *= reach.special * defender.special_taken
    if weather in (SUN, RAIN):
        physical *= _in_weather(reach.physical_type, weather)
        special *= _in_weather(reach.special_type, weather)
    damage = physical if physical > special else special
    damage = reach.fixed if reach.fixed > damage else damage
    delay = attacker.delay if attacker.delay > 0.0 else 0.0
    delay += 1.0 if defender.delay < 0.0 else 0.0
    if damage >= defender.hp:
        return 1.0 + delay
    if defender.heals and damage < 0.5:
        damage *= 0.25 + 1.5 * damage
    damage += defender.residual
    if damage * (_LONGEST_DUEL - 0.5) <= defender.hp:
        return _LONGEST_DUEL + delay
    return defender.hp / damage + 0.5 + delay


def _in_weather(type: i64, weather: i64) -> float:
    if type != FIRE and type != WATER:
        return 1.0
    return 1.4 if (type == FIRE) == (weather == SUN) else 0.6
