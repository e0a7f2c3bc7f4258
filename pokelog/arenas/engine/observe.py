"""Builds an observation from one seat's view and narration, and from nothing else."""

import math
from functools import cache
from typing import Literal

from pokelog.arenas.engine.roster import describe_field, describe_side, move_info
from pokelog.harness.observation import (
    Candidate,
    Damage,
    Matchup,
    MoveFacts,
    Observation,
    Pokemon,
    Side,
    Threat,
)
from pokelog_engine.battle.state import MOVES
from pokelog_engine.dex import DEX
from pokelog_engine.forecast.forecaster import Blow, Forecaster
from pokelog_engine.game import Game


def observe(
    game: Game, seat: int, teams: Literal["hidden", "mirror", "open"], *, facts: bool = True
) -> Observation:
    view = game.view(seat)
    own, foe = describe_side(view.own, view.edition), describe_side(view.foe, view.edition)
    moves = [choice.removeprefix("move ") for choice in view.legal if choice.startswith("move ")]
    slots = [int(choice.split()[1]) - 1 for choice in view.legal if choice.startswith("switch ")]
    if facts:
        matchup, candidates = _forecast(Forecaster(view), own, foe, moves, slots)
    else:
        matchup = None
        candidates = [_move_candidate(id) for id in moves]
        candidates += [_switch_candidate(slot, own.team[slot]) for slot in slots]
    return Observation(
        format=view.edition,
        seat=seat,
        turn=view.turn,
        request="move" if view.request == MOVES else "switch",
        own=own,
        foe=foe,
        field=describe_field(view),
        candidates=tuple(candidates),
        matchup=matchup,
        history=tuple(game.narration(seat)),
        teams=teams,
        view=view,
    )


def _move_candidate(id: str, facts: MoveFacts | None = None) -> Candidate:
    move = move_info(id)
    return Candidate(f"move {id}", "move", move.name, move=move, facts=facts)


def _switch_candidate(slot: int, pokemon: Pokemon, matchup: Matchup | None = None) -> Candidate:
    return Candidate(f"switch {slot + 1}", "switch", pokemon.name, slot=slot, matchup=matchup)


def _forecast(
    forecaster: Forecaster, own: Side, foe: Side, moves: list[str], slots: list[int]
) -> tuple[Matchup | None, list[Candidate]]:
    matchup, candidates = None, []
    if forecaster.is_contested():
        attacks = {id: forecaster.attack(id) for id in moves or _usable(own.active)}
        matchup = _matchup(forecaster, own.active, foe, list(attacks.values()))
        candidates = [_move(forecaster, id, attacks[id]) for id in moves]
    return matchup, candidates + [_switch(forecaster, slot, own.team[slot], foe) for slot in slots]


def _move(forecaster: Forecaster, id: str, blow: Blow | None) -> Candidate:
    hit_chance, is_estimate = forecaster.hit_chance(id)
    reason, is_certain = forecaster.failure(id)
    facts = MoveFacts(
        hit_chance=hit_chance,
        hit_chance_is_estimate=is_estimate,
        priority=forecaster.priority(id),
        effectiveness=blow.effectiveness if blow else None,
        damage=_damage(blow) if blow else None,
        fails=reason if is_certain else "",
        blocked="" if is_certain else reason,
    )
    return _move_candidate(id, facts)


def _switch(forecaster: Forecaster, slot: int, pokemon: Pokemon, foe: Side) -> Candidate:
    hazards = round(forecaster.send_in(slot), 1)
    if forecaster.is_contested():
        attacks = [forecaster.attack(id) for id in _usable(pokemon)]
        matchup = _matchup(forecaster, pokemon, foe, attacks, hazards)
    else:
        matchup = Matchup("unknown", hazard_damage=hazards)
    return _switch_candidate(slot, pokemon, matchup)


def _usable(pokemon: Pokemon) -> list[str]:
    return [known.move.id for known in pokemon.moves if known.pp]


def _matchup(
    forecaster: Forecaster,
    pokemon: Pokemon,
    foe: Side,
    attacks: list[Blow | None],
    hazards: float = 0.0,
) -> Matchup:
    best = max(filter(None, attacks), key=lambda blow: blow.low + blow.high, default=None)
    speed, is_estimate = forecaster.speed()
    return Matchup(
        speed=speed,
        speed_is_estimate=is_estimate,
        threats=tuple(
            Threat(blow.move, blow.effectiveness, _damage(blow)) for blow in forecaster.threats()
        ),
        best_damage=_damage(best) if best else None,
        hazard_damage=hazards,
        exposure=_exposure(foe.active.types, pokemon.types),
    )


@cache
def _exposure(attacker: tuple[str, ...], defender: tuple[str, ...]) -> float:
    rows = [DEX.type_chart[each] for each in attacker]
    return max(math.prod(row.get(each, 1.0) for each in defender) for row in rows)


def _damage(blow: Blow) -> Damage:
    """Rounded outwards, so that the range still holds every roll."""
    low, high = math.floor(10 * blow.low) / 10, math.ceil(10 * blow.high) / 10
    return Damage(low, high, blow.knockout, tuple(blow.assumptions))
