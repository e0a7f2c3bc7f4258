"""Follows a battle through its protocol lines. A line that it cannot read changes nothing."""

import contextlib
import re
from collections.abc import Callable, Sequence
from typing import Final

import attrs

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.clues import (
    note_clues,
    note_move,
    note_quiet_entry,
    note_return,
)
from pokelog.arenas.showdown.adapter.lines import Line, effect_id, seat_in
from pokelog.arenas.showdown.adapter.sightings import Camp, Health, Seen, read_details, read_health
from pokelog_engine.dex import to_id

_BINDING: Final = frozenset(
    (
        "bind",
        "firespin",
        "infestation",
        "magmastorm",
        "sandtomb",
        "thundercage",
        "whirlpool",
        "wrap",
    )
)
_UNTIL_IT_MOVES: Final = ("twoturnmove", "mustrecharge", "destinybond", "glaiverush", "grudge")
_HELD_BY_THE_FOE: Final = ("partiallytrapped", "trapped", "attract", "syrupbomb")
_NOT_PASSED: Final = ("disable", "encore", "yawn", "torment", "attract", "saltcure", "flashfire")
_NOT_VOLATILES: Final = ("futuresight", "doomdesire", "typeadd", "mimic")
_INDIRECT: Final = ("brn", "psn", "leechseed", "lifeorb", "sandstorm", "spikes", "stealthrock")
_COUNTED: Final = re.compile(r"(perish|stockpile)\d")
_STATS: Final = ("atk", "def", "spa", "spd", "spe", "accuracy", "evasion")


class Tracker:
    def __init__(self) -> None:
        self.camps = (Camp(), Camp())
        self.weather = ""
        self.terrain = ""
        self.effects: list[str] = []
        self.has_sleep_clause = False
        self.has_tera = True
        self._read = 0
        self._mover: Camp | None = None
        self._entering: list[Camp] = []

    def catch_up(self, lines: Sequence[str]) -> None:
        for text in lines[self._read :]:
            with contextlib.suppress(LookupError, ValueError):
                line = Line.parse(text)
                if handler := _HANDLERS.get(line.kind):
                    handler(self, line)
                note_clues(self.camps, line)
        self._read = len(lines)

    def _camp(self, line: Line) -> Camp:
        return self.camps[seat_in(line.args[0])]

    def _foe(self, line: Line) -> Camp:
        return self.camps[1 - seat_in(line.args[0])]

    def _mon(self, line: Line) -> Seen:
        return self._camp(line).team[line.name]

    def _switch(self, line: Line) -> None:
        camp = self._camp(line)
        left = camp.stay
        camp.enter(line.name, read_details(line.args[1]), read_health(line.args[2]))
        if camp.stay.before:
            note_return(camp.active, camp.stay.before)
        if not self._foe(line).team or self._foe(line).active.health.hp:
            self._entering.append(camp)
        if line.cause == "batonpass":
            camp.stay.boosts = left.boosts
            camp.stay.volatiles = [each for each in left.volatiles if each not in _NOT_PASSED]
        elif line.cause == "shedtail":
            camp.stay.volatiles = ["substitute"]
        _remove(self._foe(line), *_HELD_BY_THE_FOE)

    def _replace(self, line: Line) -> None:
        self._camp(line).unmask(line.name, read_details(line.args[1]))

    def _details(self, line: Line) -> None:
        mon, details = self._mon(line), read_details(line.args[1])
        if details.species.abilities != mon.details.species.abilities:
            mon.ability = None
        mon.details = attrs.evolve(details, tera=details.tera or mon.details.tera)
        self._camp(line).stay.forme = None

    def _forme(self, line: Line) -> None:
        self._camp(line).stay.forme = dex.species(line.args[1])

    def _transform(self, line: Line) -> None:
        stay, foe = self._camp(line).stay, self._foe(line)
        model = foe.active.details
        stay.copied = attrs.evolve(model, species=foe.stay.forme or model.species)
        stay.boosts, stay.types, stay.moves = dict(foe.stay.boosts), foe.stay.types, []
        stay.ability = foe.active.ability if foe.stay.ability is None else foe.stay.ability

    def _terastallize(self, line: Line) -> None:
        mon = self._mon(line)
        mon.details = attrs.evolve(mon.details, tera=line.args[1].lower())
        self._camp(line).tera_type = mon.details.tera

    def _move(self, line: Line) -> None:
        self._settle_entries()
        camp = self._mover = self._camp(line)
        _remove(camp, *_UNTIL_IT_MOVES)
        camp.stay.failed = False
        note_move(camp, self._foe(line), line)

    def _cant(self, line: Line) -> None:
        if "of" not in line.tags:  # else the line names the holder of an ability
            _remove(self._camp(line), *_UNTIL_IT_MOVES)

    def _failure(self, _: Line) -> None:
        if self._mover:
            self._mover.stay.failed = True

    def _health(self, line: Line) -> None:
        mon = self._mon(line)
        health = read_health(line.args[1])
        mon.health = health if health.hp else Health(0, mon.health.most)  # "0 fnt" has no maximum
        attacker = self._foe(line)
        if (
            line.kind == "-damage"
            and line.cause in _INDIRECT
            and self._camp(line).stay.ability is None
        ):
            mon.ruled_out.add("magicguard")
        if line.kind == "-damage" and not line.cause and attacker is self._mover:
            mon.times_hit += 1
            # A Life Orb shows itself right after this, unless an ability hides its recoil.
            attacker.active.ruled_out.add("lifeorb")

    def _faint(self, line: Line) -> None:
        camp, mon = self._camp(line), self._mon(line)
        mon.health = Health(0, mon.health.most)
        mon.details = attrs.evolve(mon.details, tera="")
        camp.stay.boosts, camp.stay.volatiles = {}, []
        self._entering = []  # an ability that needs a foe may have had none
        _remove(self._foe(line), "trapped")

    def _status(self, line: Line) -> None:
        mon = self._mon(line)
        mon.health = attrs.evolve(mon.health, status=line.args[1] if line.kind == "-status" else "")

    def _cure_team(self, line: Line) -> None:
        for mon in self._camp(line).team.values():
            mon.health = attrs.evolve(mon.health, status="")

    def _boost(self, line: Line) -> None:
        boosts, stat, by = self._camp(line).stay.boosts, line.args[1], int(line.args[2])
        start = 0 if line.kind == "-setboost" else boosts.get(stat, 0)
        boosts[stat] = max(-6, min(6, start + (-by if line.kind == "-unboost" else by)))

    def _rearrange_boosts(self, line: Line) -> None:
        if line.kind == "-clearallboost":
            for camp in self.camps:
                camp.stay.boosts = {}
            return
        own, foes = self._camp(line).stay.boosts, self._foe(line).stay.boosts
        for stat in line.args[2].split(", ") if len(line.args) > 2 and line.args[2] else _STATS:
            stage, foe_stage = own.get(stat, 0), foes.get(stat, 0)
            own[stat] = {
                "-clearboost": 0,
                "-clearnegativeboost": max(stage, 0),
                "-invertboost": -stage,
            }.get(line.kind, foe_stage)
            if line.kind == "-swapboost":
                foes[stat] = stage

    def _start(self, line: Line) -> None:
        camp = self._camp(line)
        implied = {"-prepare": "twoturnmove", "-mustrecharge": "mustrecharge"}
        effect = implied.get(line.kind) or _volatile(line.args[1])
        if effect == "typechange":
            named = line.args[2] if len(line.args) > 2 else ""
            camp.stay.types = tuple(named.lower().split("/")) if named else None
        elif effect not in _NOT_VOLATILES:
            _add(camp, effect)

    def _end(self, line: Line) -> None:
        camp, effect = self._camp(line), _volatile(line.args[1])
        if "partiallytrapped" in line.tags:
            effect = "partiallytrapped"
        elif effect == "typechange":
            camp.stay.types = None
        # "Quark Drive" ends "quarkdrivespe".
        _remove(camp, *[each for each in camp.stay.volatiles if each.startswith(effect)])

    def _animation(self, line: Line) -> None:
        _remove(self._camp(line), "twoturnmove")  # it hit at once, as in the sun

    def _activate(self, line: Line) -> None:
        effect = effect_id(line.args[1])
        if effect in _BINDING or effect == "trapped":
            _add(self._camp(line), "trapped" if effect == "trapped" else "partiallytrapped")

    def _weather(self, line: Line) -> None:
        weather = to_id(line.args[0])
        self.weather = {"none": "", "snow": "snowscape"}.get(weather, weather)

    def _field(self, line: Line) -> None:
        effect, starts = effect_id(line.args[0]), line.kind == "-fieldstart"
        if effect.endswith("terrain"):
            self.terrain = effect if starts else ""
        else:
            self.effects = [each for each in self.effects if each != effect] + [effect] * starts

    def _side(self, line: Line) -> None:
        conditions, effect = self._camp(line).conditions, effect_id(line.args[1])
        if line.kind == "-sideend":
            conditions.pop(effect, None)
        else:
            conditions[effect] = conditions.get(effect, 0) * effect.endswith("spikes") + 1

    def _swap_sides(self, _: Line) -> None:
        first, second = self.camps
        first.conditions, second.conditions = second.conditions, first.conditions

    def _team_size(self, line: Line) -> None:
        self._camp(line).size = int(line.args[1][:2])

    def _rule(self, line: Line) -> None:
        self.has_sleep_clause |= line.args[0].startswith("Sleep Clause")
        self.has_tera &= not line.args[0].startswith("Terastal Clause")

    def _turn(self, _: Line) -> None:
        self._settle_entries()
        self._mover = None

    def _settle_entries(self) -> None:
        entering, self._entering = self._entering, []
        for camp, foe in (self.camps, self.camps[::-1]):
            if any(camp is each for each in entering) and camp.active.health.hp:
                note_quiet_entry(camp, foe)


def _volatile(text: str) -> str:
    effect = effect_id(text)
    if counted := _COUNTED.fullmatch(effect):
        return "perishsong" if counted[1] == "perish" else counted[1]
    return effect


def _add(camp: Camp, volatile: str) -> None:
    if volatile not in camp.stay.volatiles:
        camp.stay.volatiles.append(volatile)


def _remove(camp: Camp, *volatiles: str) -> None:
    camp.stay.volatiles = [each for each in camp.stay.volatiles if each not in volatiles]


_HANDLERS: Final[dict[str, Callable[[Tracker, Line], None]]] = {
    kind: handler
    for kinds, handler in {
        "switch drag": Tracker._switch,
        "replace": Tracker._replace,
        "detailschange": Tracker._details,
        "-formechange": Tracker._forme,
        "-transform": Tracker._transform,
        "-terastallize": Tracker._terastallize,
        "move": Tracker._move,
        "cant": Tracker._cant,
        "-fail -miss -immune": Tracker._failure,
        "-damage -heal -sethp": Tracker._health,
        "faint": Tracker._faint,
        "-status -curestatus": Tracker._status,
        "-cureteam": Tracker._cure_team,
        "-boost -unboost -setboost": Tracker._boost,
        "-clearboost -clearallboost -clearnegativeboost": Tracker._rearrange_boosts,
        "-invertboost -copyboost -swapboost": Tracker._rearrange_boosts,
        "-start -singlemove -prepare -mustrecharge": Tracker._start,
        "-end": Tracker._end,
        "-anim": Tracker._animation,
        "-activate": Tracker._activate,
        "-weather": Tracker._weather,
        "-fieldstart -fieldend": Tracker._field,
        "-sidestart -sideend": Tracker._side,
        "-swapsideconditions": Tracker._swap_sides,
        "teamsize": Tracker._team_size,
        "rule": Tracker._rule,
        "turn upkeep": Tracker._turn,
    }.items()
    for kind in kinds.split()
}
