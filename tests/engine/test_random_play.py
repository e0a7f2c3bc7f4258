"""What holds in any game: copies play on alike, seats are alike, and the invariants stand."""

import subprocess
import sys

import pytest

from pokelog_engine.battle.dice import KeyedDice, ScriptedDice, Stream
from pokelog_engine.battle.snapshot import snapshot
from pokelog_engine.battle.terms import ATK, SLEEP
from pokelog_engine.checks.invariants import BrokenInvariant, check
from pokelog_engine.game import play_step, start_battle
from support.duels import CALM, Duel
from support.random_games import ROOT, SEEDS, drawn_teams, random_choices


def picks(seed):
    return tuple(team.picks for team in drawn_teams(seed)[1])


def rolled(stream):
    return {die: stream.below(65536) for die in CALM} | {"first": stream.below(2)}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_plays_on_identically_even_over_another_game(seed):
    """The used target has other teams, and wanders off between one copy and the next."""
    stream = Stream(seed)
    battle = start_battle(picks(seed), KeyedDice(seed))
    used = start_battle(picks(seed + 1000), KeyedDice(0))
    copies = []
    while not battle.is_over():
        if stream.below(3) == 0:
            for _ in range(3):
                if not used.is_over():
                    play_step(used, random_choices(used, stream))
            used.copy_from(battle)
            copies = [used, battle.copy(battle.dice)]
        choices, dice = random_choices(battle, stream), ScriptedDice(rolled(stream))
        for each in (battle, *copies):
            each.dice = dice
            play_step(each, choices)
        assert all(snapshot(copy) == snapshot(battle) for copy in copies)


def mirrored(state):
    winner = {"p1": "p2", "p2": "p1"}.get(state["winner"], state["winner"])
    return state | {"winner": winner, "sides": state["sides"][::-1]}


@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_the_seats_mirrors_a_scripted_game(seed):
    """Small teams come to the game's end often, and the same team twice brings speed ties."""
    stream = Stream(seed)
    first, second = (team[: 6 if seed % 4 == 0 else 3] for team in picks(seed))
    teams = (first, first if seed % 3 == 0 else second)

    def both_dice():
        dice = rolled(stream)
        return ScriptedDice(dice), ScriptedDice(dice | {"first": 1 - dice["first"]})

    battle, swapped = map(start_battle, (teams, teams[::-1]), both_dice())
    while not battle.is_over():
        choices = random_choices(battle, stream)
        battle.dice, swapped.dice = both_dice()
        play_step(battle, choices)
        play_step(swapped, choices[::-1])
        assert snapshot(battle) == mirrored(snapshot(swapped))


def test_a_small_soak_breaks_no_invariant():
    command = [sys.executable, ROOT / "tools/soak.py", "--games", "150", "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("150 games")


@pytest.mark.parametrize(
    ("spoil", "rule"),
    [
        (lambda mon: setattr(mon, "hp", 999), "HP is within"),
        (lambda mon: setattr(mon, "hp", 0), "who has HP stands"),
        (lambda mon: setattr(mon, "pp", 255), "PP is within"),
        (lambda mon: setattr(mon, "status", SLEEP), "only sleep has a length"),
        (lambda mon: mon.set_stage(ATK, 7), "a stage is from"),
        (lambda mon: setattr(mon.side, "legal", 0), "each turn offers a move"),
    ],
)
def test_a_spoilt_state_breaks_an_invariant(spoil, rule):
    duel = Duel("mew splash", "snorlax splash")
    check(duel.battle)
    spoil(duel.mon("Mew"))
    with pytest.raises(BrokenInvariant, match=rule):
        check(duel.battle)
