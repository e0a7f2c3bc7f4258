"""Raising and lowering stat stages."""

from typing import Final

from mypy_extensions import i64

from pokelog_engine.battle.effect import ABILITY, ITEM, MOVE, Effect
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.narrator import ident
from pokelog_engine.battle.numbers import least, most
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import ATK, MIST, STAT_IDS
from pokelog_engine.battle.trait import Trait

_STAT_NAMES: Final[tuple[str, ...]] = (
    "Attack",
    "Defense",
    "spa",
    "spd",
    "spe",
    "accuracy",
    "evasion",
)


def boost(
    b: Battle, mon: Mon, series: i64, cause: Effect, source: Mon, quiet: bool = False
) -> bool:
    """Apply a series of `numbers.change`s, and return whether any stage moved.

    Unless `quiet`, a move also mentions the stats that could go no further.
    """
    if mon.hp == 0 or mon.side.foe.standing == 0:
        return False
    if source is not mon:
        series = _unblocked(b, mon, series, cause)
    moved = False
    while series:
        stat = series >> 5 & 7
        before = mon.stage(stat)
        after = most(-6, least(6, before + (series & 31) - 16))
        series >>= 8
        if after == before:
            if b.narrating and quiet == (cause.kind == ABILITY):
                b.say("-unboost" if after == -6 else "-boost", mon, STAT_IDS[stat], "0")
            continue
        mon.set_stage(stat, after)
        if b.narrating:
            if cause.kind == ABILITY and source is mon and not moved:
                b.say("-ability", mon, cause.name, "boost")
            _narrate(b, mon, stat, after - before, cause)
        moved = True
        if after > before:
            mon.stats_rose = True
        else:
            mon.stats_fell = True
            if source is not mon:
                mon.ability.after_drop(b, mon)
    return moved


def maximise_attack(b: Battle, mon: Mon, cause: Effect) -> None:
    if mon.stage(ATK) < 6:
        mon.set_stage(ATK, 6)
        mon.stats_rose = True
        if b.narrating:
            b.narrator.add(["-setboost", ident(mon), "atk", "6", cause.credit])


def _narrate(b: Battle, mon: Mon, stat: i64, stages: i64, cause: Effect) -> None:
    kind = "-boost" if stages > 0 else "-unboost"
    credit = cause.credit if cause.kind == ITEM else ""
    b.narrator.add([kind, ident(mon), STAT_IDS[stat], str(most(stages, -stages)), credit])


def _unblocked(b: Battle, mon: Mon, series: i64, cause: Effect) -> i64:
    """The changes from the foe that get past the item, the ability and Mist, in that order."""
    misted = mon.side.has(MIST) and not (cause.kind == MOVE and b.attack.infiltrates)
    kept: i64 = 0
    shift: i64 = 0
    explained = cause.has_secondaries
    while series:
        entry = series & 255
        series >>= 8
        stat = entry >> 5
        if entry & 31 < 16 and mon.stage(stat) > -6:
            guard: Trait = mon.item if mon.item.blocks_drop(stat, cause) else mon.ability
            if guard.blocks_drop(stat, cause):
                if b.narrating and not explained:
                    whole = guard is mon.item or mon.ability.guards_every_stat
                    what = "unboost" if whole else "unboost|" + _STAT_NAMES[stat]
                    b.say_of("-fail", mon, what, guard.credit, mon)
                explained = True
                continue
            if misted:
                if not explained:
                    b.say("-activate", mon, "move: Mist")
                explained = True
                continue
        kept |= entry << shift
        shift += 8
    return kept
