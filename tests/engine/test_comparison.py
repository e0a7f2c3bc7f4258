"""The comparison with Showdown can fail. Here the engine's own game stands in for Showdown's."""

import pytest

from pokelog_engine.simulate import simulate
from support.duels import Duel
from support.random_games import ROOT


@pytest.fixture
def first_difference(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/showdown")
    from comparison import first_difference

    return first_difference


@pytest.fixture
def game():
    script = Duel("mew tackle", "snorlax growl").play("tackle", "growl").script
    played = simulate(script, narrate=True)
    logs = ([], played["log"])
    steps = zip(script["steps"], played["states"], logs, strict=True)
    return script | {"steps": [step | {"state": state, "log": log} for step, state, log in steps]}


def test_one_hit_point_is_a_difference(first_difference, game):
    assert first_difference(game) is None
    game["steps"][1]["state"]["sides"][1]["team"][0]["hp"] += 1
    assert ".sides[1].team[0].hp: Showdown 210, engine 209" in first_difference(game)


def test_a_missing_line_is_a_difference_and_a_hint_is_not(first_difference, game):
    log = game["steps"][1]["log"]
    log.append("|-hint|Some advice.")
    assert first_difference(game) is None
    log.remove("|-unboost|p1a: Mew|atk|1")
    assert "engine |-unboost|p1a:mew|atk|1" in first_difference(game)
