"""Abilities that act on the foe on entry, or just by being there."""

from typing import final

from mypy_extensions import i64

from pokelog_engine.battle.dice import FOR_WARNING
from pokelog_engine.battle.mon import Mon
from pokelog_engine.battle.move import Move
from pokelog_engine.battle.numbers import change
from pokelog_engine.battle.state import Battle
from pokelog_engine.battle.terms import ATK, DEF, SPA, SPD, STATUS, STEEL
from pokelog_engine.battle.trait import NO_ITEM, Ability
from pokelog_engine.battle.volatile_ids import SUBSTITUTE
from pokelog_engine.mechanics.stages import boost


@final
class Intimidate(Ability):
    announces_itself = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        foe = mon.foe()
        if foe.hp == 0:
            return
        b.say("-ability", mon, self.name, "boost")
        if foe.has(SUBSTITUTE):
            b.say("-immune", foe)
        else:
            boost(b, foe, change(ATK, -1), self, mon, quiet=True)


@final
class Download(Ability):
    def on_entry(self, b: Battle, mon: Mon) -> None:
        foe = mon.foe()
        if foe.hp > 0:
            boost(b, mon, change(SPA if foe.stat(DEF) >= foe.stat(SPD) else ATK, 1), self, mon)


@final
class Trace(Ability):
    """It waits until there is an ability to copy."""

    traceable = False
    watches = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        self.react(b, mon)

    def react(self, b: Battle, mon: Mon) -> None:
        foe = mon.foe()
        copied = foe.nominal_ability
        if mon.entered and foe.hp > 0 and copied.traceable:
            mon.ability = mon.nominal_ability = copied
            mon.lost_item = False
            if b.narrating:
                b.say_of("-ability", mon, f"{copied.name}|{self.name}", self.credit, foe)
            copied.on_entry(b, mon)


def _danger(move: Move) -> i64:
    if move.id in ("counter", "metalburst", "mirrorcoat"):
        return 120
    return 80 if move.base_power == 0 and move.category != STATUS else move.base_power


@final
class Forewarn(Ability):
    def on_entry(self, b: Battle, mon: Mon) -> None:
        foe = mon.foe()
        if not b.narrating or foe.hp == 0:  # it only tells
            return
        worst = max([_danger(move) for move in foe.build.moves])
        moves = [move for move in foe.build.moves if _danger(move) == worst]
        if worst:
            told = moves[b.draw(mon, FOR_WARNING, len(moves))]
            b.say_of("-activate", mon, self.label, told.name, foe)


@final
class Frisk(Ability):
    def on_entry(self, b: Battle, mon: Mon) -> None:
        foe = mon.foe()
        if foe.hp > 0 and foe.item is not NO_ITEM:
            b.say_of("-item", foe, foe.item.name, self.credit, mon)


@final
class Pressure(Ability):
    exerts_pressure = True
    announces_itself = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        b.say("-ability", mon, self.name)


@final
class Unnerve(Ability):
    blocks_berries = True
    acts_first = True
    announces_itself = True

    def on_entry(self, b: Battle, mon: Mon) -> None:
        b.say("-ability", mon, self.name)


@final
class MagnetPull(Ability):
    def traps(self, foe: Mon) -> bool:
        return foe.is_type(STEEL)
