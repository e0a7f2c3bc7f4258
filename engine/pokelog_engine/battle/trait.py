"""Abilities and items: what a Pokémon carries, and the hooks by which it acts.

Modifiers are fractions of 4096. `b.attack` describes the move under way.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from pokelog_engine.battle.effect import ABILITY, ITEM, Effect
from pokelog_engine.battle.terms import NONE, ONE

if TYPE_CHECKING:
    from pokelog_engine.battle.mon import Mon
    from pokelog_engine.battle.state import Battle

# When `end_of_turn` is called.
NEVER: Final[i64] = 0
EARLY: Final[i64] = 1  # with Grassy Terrain, before poison
LATE: Final[i64] = 2  # after side and field conditions have run out
LAST: Final[i64] = 3


class Trait(Effect):
    """Where both have a hook, the ability acts before the item."""

    timing: i64 = NEVER
    watches: bool = False  # `react` is called
    alters_speed: bool = False  # `speed_modifier` is called
    announces_itself: bool = False  # on entering, if a foe is there
    blocks_powder: bool = False
    blocks_sand: bool = False
    blocks_added_effects: bool = False
    steadies_hits: bool = False  # Triple Axel checks accuracy once

    def on_entry(self, b: Battle, mon: Mon) -> None:
        """After hazards; also when Trace copies it."""

    def speed_modifier(self, b: Battle, mon: Mon) -> i64:
        return ONE

    def adapt_move(self, b: Battle, user: Mon) -> None:
        """Change the holder's move, in `b.attack`."""

    def stops_move(self, b: Battle, holder: Mon, user: Mon) -> bool:
        """Whether the foe's move has no effect, before the type chart is asked."""
        return False

    def accuracy_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE

    def power_modifier(self, b: Battle, user: Mon, target: Mon, power: i64) -> i64:
        return ONE

    def attack_modifier(self, b: Battle, user: Mon) -> i64:
        return ONE

    def damage_modifier(self, b: Battle) -> i64:
        return ONE

    def damage_taken_modifier(self, b: Battle, holder: Mon) -> i64:
        return ONE

    def survives(self, b: Battle, holder: Mon) -> bool:
        """Whether a hit that would knock the holder out leaves it 1 HP."""
        return False

    def lash_back(self, b: Battle, holder: Mon, user: Mon) -> None:
        """Hurt the attacker, before any `when_damaged`."""

    def when_damaged(self, b: Battle, holder: Mon, user: Mon) -> None:
        """A move's damage has reached the holder, which may have no HP left."""

    def blocks_drop(self, stat: i64, cause: Effect) -> bool:
        """Whether the foe cannot lower this stat."""
        return False

    def after_status(self, b: Battle, holder: Mon, source: Mon, cause: Effect) -> None:
        """The holder has just been given a status."""

    def react(self, b: Battle, mon: Mon) -> None:
        """After every hit and every action."""

    def end_of_turn(self, b: Battle, mon: Mon) -> None:
        """At its `timing`."""


class Ability(Trait):
    breakable: bool = False  # Mold Breaker ignores it
    acts_first: bool = False  # on entry, before hazards
    guards_every_stat: bool = False  # one message covers all the drops that it blocks
    blocks_crits: bool = False
    blocks_indirect_damage: bool = False
    blocks_recoil: bool = False
    blocks_explosions: bool = False
    blocks_berries: bool = False  # the foe's
    keeps_item: bool = False
    levitates: bool = False
    negates_weather: bool = False
    ignores_stages: bool = False
    ignores_burn: bool = False
    ignores_paralysis: bool = False
    never_misses: bool = False  # nor is it missed
    infiltrates: bool = False
    exerts_pressure: bool = False
    poisons_drainers: bool = False
    is_sleepless: bool = False
    wakes_early: bool = False
    eats_early: bool = False
    traceable: bool = True

    def __init__(self, id: str, name: str) -> None:
        super().__init__(ABILITY, id, name)

    def traps(self, foe: Mon) -> bool:
        return False

    def on_flinch(self, b: Battle, mon: Mon) -> None:
        """The holder has flinched."""

    def base_accuracy(self, b: Battle, accuracy: i64) -> i64:
        """The accuracy of a move aimed at the holder, before modifiers."""
        return accuracy

    def evasion_modifier(self, b: Battle, holder: Mon) -> i64:
        return ONE

    def power_taken_modifier(self, b: Battle) -> i64:
        return ONE

    def attack_stat(self, b: Battle, stat: i64) -> i64:
        """The holder's attacking stat, before modifiers."""
        return stat

    def attack_taken_modifier(self, b: Battle) -> i64:
        return ONE

    def when_hit(self, b: Battle, holder: Mon) -> None:
        """The foe's move has had its main effect, and not yet its added ones."""

    def after_damaging(self, b: Battle, user: Mon, target: Mon) -> None:
        """After the target's `when_damaged`."""

    def after_knockout(self, b: Battle, user: Mon) -> None:
        """The holder's move has made the foe faint."""

    def after_drop(self, b: Battle, holder: Mon) -> None:
        """For each stat that the foe has lowered."""

    def blocks_status(self, b: Battle, status: i64) -> bool:
        return False

    def blocks_volatile(self, b: Battle, holder: Mon, volatile: i64) -> bool:
        return False

    def in_weather(self, b: Battle, mon: Mon, weather: i64) -> None:
        """At the end of a turn."""

    def on_withdrawal(self, b: Battle, mon: Mon) -> None:
        """The holder is switching out."""


class Item(Trait):
    is_berry: bool = False
    is_choice: bool = False
    levitates: bool = False
    blocks_hazards: bool = False
    blocks_traps: bool = False
    blocks_status_moves: bool = False  # the holder's own
    skips_charging: bool = False
    loads_dice: bool = False
    restores_stages: bool = False  # `tidy` is called
    crit_stages: i64 = 0
    extends_screens: bool = False
    extends_terrain: bool = False
    extends_weather: i64 = NONE

    def __init__(self, id: str, name: str, number: i64) -> None:
        super().__init__(ITEM, id, name)
        self.number = number  # from 1; 0 is no item

    def on_receipt(self, b: Battle, mon: Mon) -> None:
        """The item is gained in battle."""
        self.on_entry(b, mon)

    def defense_modifier(self, holder: Mon, stat: i64) -> i64:
        return ONE

    def when_substitute_damaged(self, b: Battle, holder: Mon) -> None:
        """The holder's substitute has taken a hit."""

    def after_success(self, b: Battle, user: Mon) -> None:
        """The holder's move has worked."""

    def tidy(self, b: Battle, mon: Mon) -> None:
        """After either side has moved or entered."""

    def when_eaten(self, b: Battle, eater: Mon) -> None:
        """A berry's effect, on its holder or on a thief."""


NO_ABILITY: Final = Ability("", "")
NO_ITEM: Final = Item("", "", 0)
