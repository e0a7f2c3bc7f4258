"""Builds an observation from what one player has heard and been asked, and from nothing else."""

from collections.abc import Container, Iterator, Sequence
from importlib.metadata import version
from typing import Final

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.fighters import Scene
from pokelog.arenas.showdown.adapter.forecast import Forecast
from pokelog.arenas.showdown.adapter.lineup import own_fighter, sent_in, terastallized
from pokelog.arenas.showdown.adapter.request import Request
from pokelog.arenas.showdown.adapter.roster import foe_side, own_side
from pokelog.arenas.showdown.adapter.tracker import Tracker
from pokelog.harness.observation import Candidate, Field, Matchup, Observation, Pokemon, Side

# Raise the first number when the same frames give another observation.
ADAPTER: Final = f"1, poke-env {version('poke-env')}"


class Observer:
    """One seat of one battle."""

    def __init__(self, format_: str, seat: int, guesses: Sequence[str] = ()) -> None:
        """`guesses` are what the requests assume, where they are not the server's."""
        self.format, self._seat, self._guesses = format_, seat, guesses
        self.tracker = Tracker()

    def observe(
        self, history: Sequence[str], turn: int, asked: Request, refused: Container[str] = ()
    ) -> Observation:
        """`history` only ever grows. `refused` are choices that the server has turned down."""
        tracker = self.tracker
        tracker.catch_up(history)
        camp, foe_camp = tracker.camps[self._seat], tracker.camps[1 - self._seat]
        own, foe = own_side(asked, camp, tracker.has_tera), foe_side(foe_camp, tracker.has_tera)
        field = Field(tracker.weather, tracker.terrain, tuple(tracker.effects))
        scene = Scene(field.weather, field.terrain, field.effects, tracker.has_sleep_clause)
        forecast = matchup = None
        if _stands(foe.active):
            forecast = Forecast(foe, foe_camp, scene, self.format, self._guesses)
        if forecast and _stands(own.active):
            fighter = own_fighter(own.active, own, camp)
            matchup = forecast.matchup(fighter, asked.moves() or _usable(own.active))
        candidates = [
            *self._moves(asked, own, forecast if matchup else None),
            *(self._switch(slot, asked, own, scene, forecast) for slot in asked.switches()),
        ]
        return Observation(
            format=self.format,
            seat=self._seat,
            turn=turn,
            request="move" if asked.active else "switch",
            own=own,
            foe=foe,
            field=field,
            candidates=tuple(each for each in candidates if each.id not in refused),
            matchup=matchup,
            history=tuple(history),
        )

    def _moves(self, asked: Request, own: Side, forecast: Forecast | None) -> Iterator[Candidate]:
        plain = own_fighter(own.active, own, self.tracker.camps[self._seat])
        for tera in (False, True) if asked.can_terastallize() else (False,):
            fighter = terastallized(plain, own.active.tera_type or "") if tera else plain
            for id_ in asked.moves():
                info = dex.move(id_).info
                yield Candidate(
                    f"move {id_}{' terastallize' * tera}",
                    "move",
                    info.name,
                    move=info,
                    facts=forecast.facts(fighter, id_) if forecast else None,
                    terastallize=tera,
                )

    def _switch(
        self, slot: int, asked: Request, own: Side, scene: Scene, forecast: Forecast | None
    ) -> Candidate:
        pokemon, matchup = own.team[slot], Matchup("unknown")
        if _stands(pokemon):
            waiting = own_fighter(pokemon, own, self.tracker.camps[self._seat])
            fighter, hazards = sent_in(waiting, scene, is_entering=bool(asked.active))
            matchup = Matchup("unknown", hazard_damage=hazards)
            if forecast:
                matchup = forecast.after_entry(fighter).matchup(fighter, _usable(pokemon), hazards)
        return Candidate(f"switch {slot + 1}", "switch", pokemon.name, slot=slot, matchup=matchup)


def _stands(pokemon: Pokemon) -> bool:
    """It has not fainted, and the Pokédex knows it."""
    return pokemon.hp_percent > 0 and bool(pokemon.base_stats)


def _usable(pokemon: Pokemon) -> list[str]:
    return [known.move.id for known in pokemon.moves if known.pp != 0]
