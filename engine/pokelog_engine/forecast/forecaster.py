"""A view's facts, gathered over every build that the foe may have."""

from typing import Final, Literal, final

from mypy_extensions import i64

from pokelog_engine.battle.move import Move
from pokelog_engine.battle.numbers import least
from pokelog_engine.battle.state import MOVES, Battle
from pokelog_engine.battle.terms import FOE, SPIKES, STATUS, STEALTH_ROCK
from pokelog_engine.battle.volatile_ids import ENDURE, PROTECT, ROOST
from pokelog_engine.dex import DEX
from pokelog_engine.editions import EDITIONS
from pokelog_engine.forecast.failures import can_be_enabled, failure
from pokelog_engine.forecast.strikes import Strike
from pokelog_engine.forecast.suspects import suspects
from pokelog_engine.forecast.trials import HIGHEST_ROLL, RETORTS, Trial
from pokelog_engine.knowledge.sets import possible_sets
from pokelog_engine.knowledge.worlds import hp_range, sample_world
from pokelog_engine.mechanics.accuracy import hit_percent, is_out_of_reach
from pokelog_engine.mechanics.moves import prepare
from pokelog_engine.mechanics.speed import measure_speeds
from pokelog_engine.mechanics.switching import enter, hazard_damage, switch
from pokelog_engine.view import View

Order = Literal["faster", "slower", "tie", "unknown"]

_ENDS_WITH_THE_TURN: Final = 1 << PROTECT | 1 << ENDURE | 1 << ROOST
_INERT_ITEM: Final = "heatrock"
_PROVISOS: Final = {
    "assurance": "Assurance's target is not hurt first",
    "avalanche": "Avalanche's user is not hit first",
    "futuresight": "Future Sight lands on this target",
    "lashout": "Lash Out's user has no stat lowered first",
    "payback": "Payback's user moves in Speed order",
    "round": "Round does not answer another",
}


@final
class Blow:
    """An attack over all the foe's builds, each as likely. Damage is in percent of full HP."""

    def __init__(self, move: Move, strikes: list[Strike]) -> None:
        self.move = move.id
        self.effectiveness = strikes[0].effectiveness
        self.low = min([100.0 * float(each.low) / float(each.max_hp) for each in strikes])
        self.high = max([100.0 * float(each.high) / float(each.max_hp) for each in strikes])
        total = 0.0
        for each in strikes:
            total += each.knockout
        self.knockout = total / float(len(strikes))
        self.assumptions: list[str] = []


@final
class Forecaster:
    """Answers for the player's active Pokémon, or for the one last given to `send_in`."""

    def __init__(self, view: View) -> None:
        self._seat: i64 = view.seat
        self._foe_seat: i64 = 1 - view.seat
        self._foe = view.foe.team[view.foe.active.index]
        edition = EDITIONS[view.edition]
        name = DEX.species[self._foe.species].name
        self._item_is_hidden = self._foe.item is None
        self._guesses: list[str] = []
        if self._item_is_hidden:
            fits = possible_sets(self._foe, view.edition)
            self._guesses.append(
                f"the foe's {name} holds " + ("a possible set's item" if fits else "no item")
            )
        if edition.spreads and self._foe.pick is None:
            self._guesses.append(f"the foe's {name} has a library set's EVs and nature")
        self._ability_guess = f"the foe's {name} may have any of its possible abilities"
        self._worlds = _worlds(view)
        self._scenes = self._worlds
        self._entries: list[Trial] = []
        self._trial = Trial(self._worlds[0])
        self._hp: list[tuple[int, int]] = []
        for world in self._worlds:
            fitting = hp_range(self._foe.percent, world.side(self._foe_seat).active.max_hp)
            self._hp.append((fitting[0], fitting[-1]))
            world.side(self._foe_seat).active.hp = fitting[-1]

    def send_in(self, slot: i64) -> float:
        """Returns what hazards take, in percent of its full HP."""
        if not self._entries:
            self._entries = [Trial(world) for world in self._worlds]
            self._scenes = [entry.battle for entry in self._entries]
        taken: i64 = 0
        for index, entry in enumerate(self._entries):
            b = entry.begin(self._worlds[index], HIGHEST_ROLL)
            side = b.side(self._seat)
            switch(b, side, slot)
            taken = 0
            if not side.active.ability.blocks_indirect_damage:
                taken += hazard_damage(b, side.active, SPIKES) if side.has(SPIKES) else 0
                if side.has(STEALTH_ROCK):
                    taken += hazard_damage(b, side.active, STEALTH_ROCK)
            enter(b)
            _start_turn(b)
        return 100.0 * float(taken) / float(self._scenes[0].side(self._seat).active.max_hp)

    def is_contested(self) -> bool:
        """Whether both Pokémon stand. Nothing below may be asked otherwise."""
        b = self._scenes[0]
        return b.p1.active.on_field and b.p2.active.on_field

    def speed(self) -> tuple[Order, bool]:
        """Who moves first at equal priority, and whether that rests on a guess."""
        verdicts: set[Order] = set()
        for b in self._scenes:
            lead = b.side(self._seat).active.speed - b.side(self._foe_seat).active.speed
            verdicts.add("faster" if lead > 0 else "slower" if lead < 0 else "tie")
        return verdicts.pop() if len(verdicts) == 1 else "unknown", bool(self._guesses)

    def threats(self) -> list[Blow]:
        """The foe's known attacks that have PP left."""
        blows = [self._blow(self._foe_seat, id) for id, pp in self._foe.pp.items() if pp]
        return [blow for blow in blows if blow is not None]

    def attack(self, id: str) -> Blow | None:
        """None for a status move, and for damage that cannot be told yet."""
        return self._blow(self._seat, id)

    def priority(self, id: str) -> int:
        b = self._scenes[0]
        return b.rules.moves[id].priority(b, b.side(self._seat).active)

    def hit_chance(self, id: str) -> tuple[float, bool]:
        """The mean over the foe's abilities, and whether they differ."""
        percents: list[int] = []
        for scene in self._scenes:
            b = self._trial.begin(scene, HIGHEST_ROLL)
            user, move = b.side(self._seat).active, b.rules.moves[id]
            prepare(b, user, move, 0)
            if b.attack.target != FOE:
                percents.append(100)
            elif is_out_of_reach(b, user, user.foe()) and user.foe().side.will_move:
                percents.append(0)
            else:
                percents.append(least(hit_percent(b, user, user.foe()), 100))
        return sum(percents) / len(percents) / 100, len(set(percents)) > 1

    def failure(self, id: str) -> tuple[str, bool]:
        """Why the move would do nothing now, or "", and whether no move of the foe can change that.

        The library is not trusted here: the foe may have any ability, item and move open to it.
        """
        move = self._scenes[0].rules.moves[id]
        if not failure(self._trial, self._scenes[0], self._seat, move):
            return "", False
        scenes = self._with_any_item()
        reasons = {failure(self._trial, scene, self._seat, move) for scene in scenes}
        if "" in reasons:
            return "", False
        reason = reasons.pop() if len(reasons) == 1 else "it fails whichever ability the foe has"
        foe_moves = self._possible_moves()
        speed, is_guess = self.speed()
        may_be_slower = speed != "faster" or is_guess
        for scene in scenes:
            if can_be_enabled(self._trial, scene, self._seat, move, foe_moves, may_be_slower):
                return reason, False
        return reason, True

    def _with_any_item(self) -> list[Battle]:
        """A hidden item can stop a move, or be needed by one: so try none, and a harmless one."""
        if not self._item_is_hidden:
            return self._scenes
        scenes = []
        for scene in {b.side(self._foe_seat).active.ability: b for b in self._scenes}.values():
            for item in ("", _INERT_ITEM):
                twin = scene.copy(scene.dice)
                twin.side(self._foe_seat).active.item = scene.rules.items[item]
                scenes.append(twin)
        return scenes

    def _possible_moves(self) -> list[Move]:
        ids = [*self._foe.pp, "struggle"]
        if self._foe.pick is None and len(self._foe.pp) < 4:
            # Last Resort reads its own slot, and is otherwise a plain attack.
            ids += [id for id in DEX.species[self._foe.species].moves if id != "lastresort"]
        return [self._scenes[0].rules.moves[id] for id in ids]

    def _blow(self, seat: i64, id: str) -> Blow | None:
        move = self._scenes[0].rules.moves[id]
        if move.category == STATUS or id in RETORTS or id == "present":
            return None
        strikes = [
            Strike(self._trial, self._scenes[index], seat, move, self._foe_seat, self._hp[index])
            for index in range(len(self._scenes))
        ]
        blow = Blow(move, strikes)
        if blow.effectiveness:
            blow.assumptions = self._assumptions(seat, move, strikes)
        return blow

    def _assumptions(self, seat: i64, move: Move, strikes: list[Strike]) -> list[str]:
        first = strikes[0]
        notes = list(self._guesses)
        if self._foe.ability is None and any(
            (s.low, s.high, s.knockout) != (first.low, first.high, first.knockout) for s in strikes
        ):
            notes.append(self._ability_guess)
        if move.id in _PROVISOS:
            notes.append(_PROVISOS[move.id])
        if any(b.side(seat).active.ability.id == "analytic" for b in self._scenes):
            notes.append("a Pokémon with Analytic moves in Speed order")
        if first.meets_substitute:
            notes.append("a substitute takes the damage in its owner's place")
        if move.most_hits > 1 and any(0.0 < each.knockout < 1.0 for each in strikes):
            notes.append("a sample of rolls gives the knockout chance of several hits")
        return notes


def _worlds(view: View) -> list[Battle]:
    """One for each suspect. The foe's bench only has to be of the right size."""
    active = view.foe.active.index
    team = [suspects(mon, view.edition)[0] for mon in view.foe.team]
    team += [team[0]] * (view.foe.size - len(team))
    worlds = []
    for pick in suspects(view.foe.team[active], view.edition):
        team[active] = pick
        world = sample_world(view, 0, team)
        _start_turn(world)
        worlds.append(world)
    return worlds


def _start_turn(b: Battle) -> None:
    """As at the start of a turn, with the slower Pokémon still to move."""
    measure_speeds(b)
    for side in (b.p1, b.p2):
        mon = side.active
        if b.request != MOVES:
            mon.forget_turn()
        mon.is_new = False
        mon.volatiles &= ~_ENDS_WITH_THE_TURN
        side.action = 0
        side.will_move = mon.speed <= mon.foe().speed
