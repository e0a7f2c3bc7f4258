"""The game's vocabulary as small integers, which mypyc turns into C constants."""

from typing import Final

NONE: Final = 0  # no status, weather or terrain

# Types.
TYPE_IDS: Final = (
    *("bug", "dark", "dragon", "electric", "fairy", "fighting", "fire", "flying", "ghost"),
    *("grass", "ground", "ice", "normal", "poison", "psychic", "rock", "steel", "water", ""),
)
BUG: Final = 0
DARK: Final = 1
DRAGON: Final = 2
ELECTRIC: Final = 3
FAIRY: Final = 4
FIGHTING: Final = 5
FIRE: Final = 6
FLYING: Final = 7
GHOST: Final = 8
GRASS: Final = 9
GROUND: Final = 10
ICE: Final = 11
NORMAL: Final = 12
POISON: Final = 13
PSYCHIC: Final = 14
ROCK: Final = 15
STEEL: Final = 16
WATER: Final = 17
TYPELESS: Final = 18

# Stats that have stages.
STAT_IDS: Final = ("atk", "def", "spa", "spd", "spe", "accuracy", "evasion")
ATK: Final = 0
DEF: Final = 1
SPA: Final = 2
SPD: Final = 3
SPE: Final = 4
ACCURACY: Final = 5
EVASION: Final = 6

STATUS_IDS: Final = ("", "brn", "par", "slp", "frz", "psn", "tox")
BURN: Final = 1
PARALYSIS: Final = 2
SLEEP: Final = 3
FREEZE: Final = 4
POISONED: Final = 5
TOXIC: Final = 6

WEATHER_IDS: Final = ("", "sunnyday", "raindance", "sandstorm", "snowscape")
SUN: Final = 1
RAIN: Final = 2
SAND: Final = 3
SNOW: Final = 4

TERRAIN_IDS: Final = ("", "electricterrain", "grassyterrain", "mistyterrain", "psychicterrain")
ELECTRIC_TERRAIN: Final = 1
GRASSY_TERRAIN: Final = 2
MISTY_TERRAIN: Final = 3
PSYCHIC_TERRAIN: Final = 4

# Side conditions. The timed ones come first, in the order in which they run out.
CONDITION_IDS: Final = (
    *("reflect", "lightscreen", "safeguard", "mist", "tailwind", "auroraveil"),
    *("spikes", "toxicspikes", "stealthrock"),
)
REFLECT: Final = 0
LIGHT_SCREEN: Final = 1
SAFEGUARD: Final = 2
MIST: Final = 3
TAILWIND: Final = 4
AURORA_VEIL: Final = 5
SPIKES: Final = 6
TOXIC_SPIKES: Final = 7
STEALTH_ROCK: Final = 8
TIMED_CONDITIONS: Final = 6
CONDITIONS: Final = 9
SCREENS: Final = 1 << REFLECT | 1 << LIGHT_SCREEN | 1 << AURORA_VEIL

CATEGORY_IDS: Final = ("physical", "special", "status")
PHYSICAL: Final = 0
SPECIAL: Final = 1
STATUS: Final = 2

TARGET_IDS: Final = ("foe", "self", "own_side", "foe_side", "field")
FOE: Final = 0
SELF: Final = 1
OWN_SIDE: Final = 2
FOE_SIDE: Final = 3
FIELD: Final = 4

# Move flags, as bits in the order of the data file's names for them.
FLAG_IDS: Final = (
    *("bypasssub", "charge", "contact", "defrost", "failencore", "futuremove", "gravity", "heal"),
    *("mustpressure", "nosleeptalk", "powder", "protect", "punch", "recharge", "sound"),
)
BYPASSES_SUBSTITUTE: Final = 1 << 0
CHARGES: Final = 1 << 1
CONTACT: Final = 1 << 2
DEFROSTS: Final = 1 << 3
NO_ENCORE: Final = 1 << 4
DELAYED: Final = 1 << 5
AIRBORNE: Final = 1 << 6
HEALS: Final = 1 << 7
PRESSURED: Final = 1 << 8
NO_SLEEP_TALK: Final = 1 << 9
POWDER: Final = 1 << 10
PROTECTABLE: Final = 1 << 11
PUNCH: Final = 1 << 12
RECHARGES: Final = 1 << 13
SOUND: Final = 1 << 14

# How a move, or one part of it, turned out. Of several parts, the highest counts.
NO_EFFECT: Final = 0  # nothing happened, yet the move does not count as failed
STOPPED: Final = 1  # it failed, and whatever stopped it has said so
FAILED: Final = 2  # "But it failed!"
WORKED: Final = 3

# Actions: 0 to 3 are move slots. A set of legal actions is a bit mask.
PASS: Final = -1
STRUGGLE: Final = 4
RECHARGE: Final = 5
SWITCH: Final = 6  # plus the team slot
ACTIONS: Final = 12

# Results: 0 and 1 are the seat that won.
PLAYING: Final = -1
DRAW: Final = 2
LAST_TURN: Final = 200

# Modifiers are fractions of 4096, as in the games.
ONE: Final = 4096
HALF: Final = 2048
DOUBLE: Final = 8192
ONE_AND_A_HALF: Final = 6144
FIFTH_MORE: Final = 4915
THIRTY_PERCENT_MORE: Final = 5325
TENTH_MORE: Final = 4505
FIFTH_LESS: Final = 3277
