"""Draws one player's view from the state. Nothing hidden is read here unless it is its own."""

from pokelog_engine.battle.mon import NOT_HIT, Mon
from pokelog_engine.battle.narrator import percent
from pokelog_engine.battle.side import Side
from pokelog_engine.battle.snapshot import legal_choices, stages_of
from pokelog_engine.battle.state import MOVES, Battle
from pokelog_engine.battle.terms import (
    CATEGORY_IDS,
    CONDITION_IDS,
    STATUS_IDS,
    SWITCH,
    TERRAIN_IDS,
    TIMED_CONDITIONS,
    WEATHER_IDS,
)
from pokelog_engine.battle.volatile_ids import FOCUS_PUNCH
from pokelog_engine.dex import DEX
from pokelog_engine.editions import EDITIONS
from pokelog_engine.knowledge.dossiers import Dossier, Dossiers, extender
from pokelog_engine.mechanics.choices import can_be_trapped
from pokelog_engine.mechanics.field import USUAL_TURNS
from pokelog_engine.mechanics.moves import chosen_move
from pokelog_engine.view import ActiveView, Delayed, MonView, SideView, Timer, View, VolatileView


class Viewer:
    """One seat's eyes on a narrated battle."""

    def __init__(
        self, battle: Battle, seat: int, edition: str, revision: int, open_teams: bool
    ) -> None:
        self._battle = battle
        self._seat = seat
        self._edition = edition
        self._revision = revision
        self._open_teams = open_teams
        self._dossiers = Dossiers(battle.rules)

    def view(self) -> View:
        b = self._battle
        if not b.narrating:
            raise ValueError("a game without narration has no views")
        self._dossiers.catch_up(b.narrator.heard[self._seat])
        own = b.side(self._seat)
        weather = terrain = None
        if b.weather:
            setter = b.side(b.weather_setter >> 3).team[b.weather_setter & 7]
            weather = self._timer(WEATHER_IDS[b.weather], b.weather_age, b.weather_turns, setter)
        if b.terrain:
            setter = b.side(b.terrain_setter >> 3).team[b.terrain_setter & 7]
            terrain = self._timer(TERRAIN_IDS[b.terrain], b.terrain_age, b.terrain_turns, setter)
        return View(
            edition=self._edition,
            revision=self._revision,
            seat=self._seat,
            turn=b.turn,
            request=b.request,
            result=b.result,
            legal=tuple(legal_choices(own)),
            own=self._side(own),
            foe=self._side(own.foe),
            weather=weather,
            terrain=terrain,
            trick_room_turns=b.trick_room_turns,
            gravity_turns=b.gravity_turns,
            echo_turns=b.echo_turns,
            echoes=b.echoes if b.echo_turns else 0,
        )

    def _is_open(self, seat: int) -> bool:
        return self._open_teams or seat == self._seat

    def _known_team(self, side: Side) -> list[Mon]:
        if self._is_open(side.seat):
            return list(side.team)
        by_name = {mon.build.name: mon for mon in side.team}
        return [by_name[name] for name in self._dossiers.teams[side.seat]]

    def _index(self, mon: Mon) -> int:
        return mon.slot if self._is_open(mon.seat) else self._known_team(mon.side).index(mon)

    def _dossier(self, mon: Mon) -> Dossier:
        return self._dossiers.teams[mon.seat].get(mon.build.name) or Dossier(mon.build.pick.species)

    def _timer(self, id: str, age: int, turns_left: int, setter: Mon) -> Timer:
        may_be_extended = EDITIONS[self._edition].items and extender(id) and age < USUAL_TURNS
        dossier = self._dossier(setter)
        # Once its first item is known, so is every item that it has held since.
        knows_item = dossier.first_item is not None or extender(id) in dossier.ruled_out
        is_known = self._is_open(setter.seat) or knows_item or not may_be_extended
        return Timer(id, age, turns_left if is_known else None, (setter.seat, self._index(setter)))

    def _delayed(self, turns_left: int, side: Side, slot: int) -> Delayed | None:
        return Delayed(turns_left, self._index(side.team[slot])) if turns_left else None

    def _side(self, side: Side) -> SideView:
        hazards = [side.hazard_order >> shift & 15 for shift in (0, 4, 8)]
        is_telling = side.will_move and (side.seat == self._seat or side.active.has(FOCUS_PUNCH))
        return SideView(
            team=tuple(self._mon(mon) for mon in self._known_team(side)),
            size=len(side.team),
            active=self._active(side.active),
            timers=tuple(
                self._timer(
                    CONDITION_IDS[i], side.ages[i], side.counts[i], side.team[side.setters[i]]
                )
                for i in range(TIMED_CONDITIONS)
                if side.has(i)
            ),
            hazards=tuple((CONDITION_IDS[i], side.counts[i]) for i in hazards if i),
            wish=self._delayed(side.wish_turns, side, side.wisher),
            future_sight=self._delayed(side.future_sight_turns, side.foe, side.future_sight_user),
            healing_wish=side.healing_wish,
            fainted_this_turn=side.fainted_this_turn,
            fainted_last_turn=side.fainted_last_turn,
            will_move=side.will_move,
            chosen=chosen_move(self._battle, side.active).id if is_telling else None,
            is_pivoting=side.is_pivoting,
            passes_baton=side.passes_baton,
        )

    def _mon(self, mon: Mon) -> MonView:
        pick, dossier = mon.build.pick, self._dossier(mon)
        is_own, is_open = mon.seat == self._seat, self._is_open(mon.seat)
        knows_item = is_open or not EDITIONS[self._edition].items
        abilities = DEX.species[pick.species].abilities
        ruled_out = set() if is_open else dossier.ruled_out | self._untried_traps(mon)
        possible = [ability for ability in abilities if ability not in ruled_out]
        ability = dossier.ability or (possible[0] if len(possible) == 1 else None)
        return MonView(
            species=pick.species,
            gender=pick.gender,
            pick=pick if is_open else None,
            hp=mon.hp if is_own else None,
            percent=percent(mon.hp, mon.max_hp) if is_own else dossier.percent,
            status=STATUS_IDS[mon.status],
            status_turns=mon.status_turns,
            slept_by_foe=mon.slept_by_foe,
            pp={
                move: mon.pp_left(pick.moves.index(move))
                for move in (pick.moves if is_open else sorted(dossier.moves - {"struggle"}))
            },
            ability=pick.ability if is_open else ability,
            traced=dossier.traced,
            item=mon.item.id if knows_item else dossier.item,
            first_item=pick.item if knows_item else dossier.first_item,
            last_item=mon.last_item.id,
            ruled_out=tuple(sorted(ruled_out & {*abilities} if knows_item else ruled_out)),
            ate_berry=mon.ate_berry,
            times_attacked=mon.times_attacked,
        )

    def _untried_traps(self, foe: Mon) -> set[str]:
        """The abilities that would have taken away switches which the player still has."""
        b, own = self._battle, foe.foe()
        if not (foe.on_field and b.request == MOVES and own.side.legal >> SWITCH):
            return set()
        abilities = DEX.species[foe.build.pick.species].abilities
        return {a for a in abilities if can_be_trapped(own) and b.rules.abilities[a].traps(own)}

    def _active(self, mon: Mon) -> ActiveView:
        is_own = mon.seat == self._seat
        held = (
            [v for v in self._battle.rules.volatiles if mon.has(v.index)] if mon.volatiles else []
        )
        moves = mon.build.pick.moves
        return ActiveView(
            index=self._index(mon),
            stages=stages_of(mon),
            volatiles={
                v.id: VolatileView(mon.turns[v.index], mon.ages[v.index], mon.values[v.index])
                for v in held
                if v.is_public
            },
            last_move=mon.last_move.id,
            first_move=self._dossier(mon).first_move if mon.on_field else "",
            used_moves=tuple(sorted(m for i, m in enumerate(moves) if mon.used_moves >> i & 1)),
            moves_made=mon.moves_made,
            lost_item=mon.lost_item,
            is_new=mon.is_new,
            failed_last_turn=mon.failed_last_turn,
            failed=mon.failed,
            was_hurt=mon.was_hurt,
            stats_rose=mon.stats_rose,
            stats_fell=mon.stats_fell,
            hit_category=CATEGORY_IDS[mon.hit_category],
            hit_damage=mon.hit_damage if is_own or mon.hit_damage == NOT_HIT else None,
            hit_by_this_foe=mon.hit_by_this_foe,
        )
