"""A bit for each volatile condition. They act at the end of a turn in this order."""

from typing import Final

from mypy_extensions import i64

# Before poison and burn.
AQUA_RING: Final[i64] = 0
INGRAIN: Final[i64] = 1
LEECH_SEED: Final[i64] = 2
# Before side and field conditions run out.
CURSE: Final[i64] = 3
BOUND: Final[i64] = 4
TAUNT: Final[i64] = 5
ENCORE: Final[i64] = 6
DISABLE: Final[i64] = 7
MAGNET_RISE: Final[i64] = 8
HEAL_BLOCK: Final[i64] = 9
THROAT_CHOP: Final[i64] = 10
YAWN: Final[i64] = 11
PERISH_SONG: Final[i64] = 12
ROOST: Final[i64] = 13
# With the late abilities and items.
UPROAR: Final[i64] = 14
# Last of all.
RAMPAGE: Final[i64] = 15
ROLLOUT: Final[i64] = 16
FURY_CUTTER: Final[i64] = 17
LOCK_ON: Final[i64] = 18
FLINCH: Final[i64] = 19
PROTECT: Final[i64] = 20
ENDURE: Final[i64] = 21
STALL: Final[i64] = 22
FOCUS_PUNCH: Final[i64] = 23
# These do nothing at the end of a turn.
ATTRACT: Final[i64] = 24
CHARGE: Final[i64] = 25
CHARGING: Final[i64] = 26
CHOICE_LOCK: Final[i64] = 27
CONFUSION: Final[i64] = 28
DEFENSE_CURL: Final[i64] = 29
DESTINY_BOND: Final[i64] = 30
FLASH_FIRE: Final[i64] = 31
FOCUS_ENERGY: Final[i64] = 32
MUST_RECHARGE: Final[i64] = 33
SMACK_DOWN: Final[i64] = 34
STOCKPILE: Final[i64] = 35
SUBSTITUTE: Final[i64] = 36
TORMENT: Final[i64] = 37
TRAPPED: Final[i64] = 38
VOLATILES: Final[i64] = 39  # at most 62

BEFORE_STATUS: Final[i64] = (1 << CURSE) - 1
BEFORE_FIELD: Final[i64] = (1 << UPROAR) - (1 << CURSE)
AT_THE_VERY_END: Final[i64] = (1 << ATTRACT) - (1 << RAMPAGE)

# The order in which they may stop a move, after sleep and freeze.
BEFORE_GRAVITY: Final[tuple[int, ...]] = (FLINCH, DISABLE, THROAT_CHOP, HEAL_BLOCK)
BEFORE_PARALYSIS: Final[tuple[int, ...]] = (TAUNT, CONFUSION, ATTRACT)
AFTER_PARALYSIS: Final[tuple[int, ...]] = (CHOICE_LOCK, DESTINY_BOND)
