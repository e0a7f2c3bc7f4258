"""A bit for each volatile condition. They act at the end of a turn in this order."""

from typing import Final

# Before poison and burn.
AQUA_RING: Final = 0
INGRAIN: Final = 1
LEECH_SEED: Final = 2
# Before side and field conditions run out.
CURSE: Final = 3
BOUND: Final = 4
TAUNT: Final = 5
ENCORE: Final = 6
DISABLE: Final = 7
MAGNET_RISE: Final = 8
HEAL_BLOCK: Final = 9
THROAT_CHOP: Final = 10
YAWN: Final = 11
PERISH_SONG: Final = 12
ROOST: Final = 13
# Before the late abilities and items.
UPROAR: Final = 14
# Last of all.
RAMPAGE: Final = 15
ROLLOUT: Final = 16
FURY_CUTTER: Final = 17
LOCK_ON: Final = 18
FLINCH: Final = 19
PROTECT: Final = 20
ENDURE: Final = 21
STALL: Final = 22
FOCUS_PUNCH: Final = 23
# These do nothing at the end of a turn.
ATTRACT: Final = 24
CHARGE: Final = 25
CHARGING: Final = 26
CHOICE_LOCK: Final = 27
CONFUSION: Final = 28
DEFENSE_CURL: Final = 29
DESTINY_BOND: Final = 30
FLASH_FIRE: Final = 31
FOCUS_ENERGY: Final = 32
MUST_RECHARGE: Final = 33
SMACK_DOWN: Final = 34
STOCKPILE: Final = 35
SUBSTITUTE: Final = 36
TORMENT: Final = 37
TRAPPED: Final = 38
VOLATILES: Final = 39  # at most 62

BEFORE_STATUS: Final = (1 << CURSE) - 1
BEFORE_FIELD: Final = (1 << UPROAR) - (1 << CURSE)
BEFORE_LATE_EFFECTS: Final = (1 << RAMPAGE) - (1 << UPROAR)
AT_THE_VERY_END: Final = (1 << ATTRACT) - (1 << RAMPAGE)

# The order in which they may stop a move, after sleep and freeze.
BEFORE_GRAVITY: Final = (FLINCH, DISABLE, THROAT_CHOP, HEAL_BLOCK)
BEFORE_PARALYSIS: Final = (TAUNT, CONFUSION, ATTRACT)
AFTER_PARALYSIS: Final = (CHOICE_LOCK, DESTINY_BOND)
