"""The damage formula. Modifiers are chained in the order in which they are written here."""

from typing import Final

from mypy_extensions import i64

from pokelog_engine.battle.dice import FOR_CRIT, FOR_ROLL
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.move import Move
from pokelog_engine.battle.numbers import bit, chain, modify, most, staged
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import (
    ATK,
    AURORA_VEIL,
    BURN,
    DEF,
    DOUBLE,
    DRAGON,
    ELECTRIC,
    ELECTRIC_TERRAIN,
    FIRE,
    GRASS,
    GRASSY_TERRAIN,
    HALF,
    ICE,
    LIGHT_SCREEN,
    MISTY_TERRAIN,
    ONE,
    ONE_AND_A_HALF,
    PHYSICAL,
    PSYCHIC,
    PSYCHIC_TERRAIN,
    RAIN,
    REFLECT,
    ROCK,
    SAND,
    SNOW,
    SPD,
    SUN,
    THIRTY_PERCENT_MORE,
    WATER,
)
from pokelog_engine.battle.volatile_ids import CHARGE, FOCUS_ENERGY
from pokelog_engine.mechanics.footing import charging_move, is_hiding, stands_on
from pokelog_engine.mechanics.speed import higher_seat

_LEVEL_FACTOR: Final[i64] = 22  # 2 * level / 5 + 2
ROLLS: Final[i64] = 16


def roll_damage(b: Battle, user: Mon, target: Mon, move: Move) -> i64:
    """One hit's damage, with its dice."""
    power = move.power(b, user, target)
    b.attack.is_critical = False
    if move.fixed_damage:
        return most(power, 1)
    stage = move.crit_stage + user.item.crit_stages + (2 if user.has(FOCUS_ENERGY) else 0)
    odds: i64 = 24 if stage == 0 else 8 if stage == 1 else 2 if stage == 2 else 1
    b.attack.is_critical = b.chance(user, FOR_CRIT, 1, odds) and not target.ability.blocks_crits
    return damage(b, user, target, move, power, b.draw(user, FOR_ROLL, ROLLS))


def damage(b: Battle, user: Mon, target: Mon, move: Move, power: i64, roll: i64) -> i64:
    """Roll 0 is the highest. A berry that weakens the hit is eaten."""
    attack = b.attack
    weather = b.felt_weather()
    power = most(power, 1)
    power = most(modify(power, _power_modifier(b, user, target, move, power)), 1)
    offence = _offence(b, user, target, move)
    value = _base_damage(power, offence, _defence(b, user, target, move, weather))
    if (weather in (SUN, RAIN)) and (attack.type == FIRE or attack.type == WATER):
        favoured = (attack.type == FIRE) == (weather == SUN)
        value = modify(value, ONE_AND_A_HALF if favoured else HALF)
    if attack.is_critical:
        value = value * 3 >> 1
    value = value * (100 - roll) // 100
    if user.is_type(attack.type):
        value = modify(value, ONE_AND_A_HALF)
    doublings = attack.effectiveness = move.effectiveness(attack.type, target.types())
    if doublings > 0:
        value <<= doublings
        b.say("-supereffective", target)
    elif doublings < 0:
        value >>= -doublings
        b.say("-resisted", target)
    if attack.is_critical:
        b.say("-crit", target)
    is_burnt = user.status == BURN and move.category == PHYSICAL
    if is_burnt and not (user.ability.ignores_burn or move.ignores_burn):
        value = modify(value, HALF)
    return most(modify(value, _final_modifier(b, user, target, move)), 1)


def confusion_damage(b: Battle, mon: Mon) -> i64:
    value = _base_damage(40, mon.stat(ATK), mon.stat(DEF))
    return value * (100 - b.draw(mon, FOR_ROLL, ROLLS)) // 100


def _base_damage(power: i64, offence: i64, defence: i64) -> i64:
    return _LEVEL_FACTOR * power * offence // defence // 50 + 2


def _power_modifier(b: Battle, user: Mon, target: Mon, move: Move, power: i64) -> i64:
    modifier = user.ability.power_modifier(b, user, target, power)
    modifier = chain(modifier, target.ability.power_taken_modifier(b))
    modifier = chain(modifier, user.item.power_modifier(b, user, target, power))
    if user.has(CHARGE) and b.attack.type == ELECTRIC:
        modifier = chain(modifier, DOUBLE)
    if b.terrain:
        modifier = chain(modifier, _terrain_modifier(b, user, target, move))
    if is_hiding(b, target):
        modifier = chain(modifier, charging_move(b, target).power_exposure(move))
    return chain(modifier, move.power_modifier(b, user, target))


def _terrain_modifier(b: Battle, user: Mon, target: Mon, move: Move) -> i64:
    type = b.attack.type
    if move.shaken_by_grass and stands_on(b, target, GRASSY_TERRAIN):
        return HALF
    if type == DRAGON and stands_on(b, target, MISTY_TERRAIN):
        return HALF
    if (
        (type == ELECTRIC and stands_on(b, user, ELECTRIC_TERRAIN))
        or (type == GRASS and stands_on(b, user, GRASSY_TERRAIN))
        or (type == PSYCHIC and stands_on(b, user, PSYCHIC_TERRAIN))
    ):
        return THIRTY_PERCENT_MORE
    return ONE


def _offence(b: Battle, user: Mon, target: Mon, move: Move) -> i64:
    owner = target if move.uses_targets_stat else user
    stage = owner.stage(move.attacking_stat)
    if target.ability.ignores_stages or (stage < 0 and b.attack.is_critical):
        stage = 0
    value = user.ability.attack_stat(b, staged(owner.build.stats[move.attacking_stat], stage))
    modifier = chain(target.ability.attack_taken_modifier(b), user.ability.attack_modifier(b, user))
    return modify(value, chain(modifier, user.item.attack_modifier(b, user)))


def _defence(b: Battle, user: Mon, target: Mon, move: Move, weather: i64) -> i64:
    stat = move.defending_stat
    stage = target.stage(stat)
    unaware = user.ability.ignores_stages and user.hp > 0
    if unaware or move.ignores_target_stages or (stage > 0 and b.attack.is_critical):
        stage = 0
    value = staged(target.build.stats[stat], stage)
    if (weather == SAND and stat == SPD and target.is_type(ROCK)) or (
        weather == SNOW and stat == DEF and target.is_type(ICE)
    ):
        value = modify(value, ONE_AND_A_HALF)
    return modify(value, target.item.defense_modifier(target, stat))


def _final_modifier(b: Battle, user: Mon, target: Mon, move: Move) -> i64:
    own_ability = user.ability.damage_modifier(b)
    own_item = user.item.damage_modifier(b)
    foes = target.ability.damage_taken_modifier(b, target)
    if is_hiding(b, target):
        foes = chain(foes, most(charging_move(b, target).exposure(move), ONE))
    berry = target.item.damage_taken_modifier(b, target)
    if own_item == ONE or higher_seat(b, b.p1.active.speed, b.p2.active.speed) == user.seat:
        modifier = chain(chain(chain(own_ability, own_item), foes), berry)
    else:
        modifier = chain(chain(chain(foes, berry), own_ability), own_item)
    screens = bit(AURORA_VEIL) | bit(REFLECT if move.category == PHYSICAL else LIGHT_SCREEN)
    if target.side.conditions & screens and not (b.attack.is_critical or b.attack.infiltrates):
        modifier = chain(modifier, HALF)
    return modifier
