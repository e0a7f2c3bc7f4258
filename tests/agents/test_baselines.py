import random
from collections import Counter

import pytest
from msgspec.structs import replace

from pokelog.arenas.engine.observe import observe
from pokelog.harness.agent import Context
from pokelog_agents.baselines.heuristic import HeuristicAgent
from pokelog_agents.baselines.maxdamage import MaxDamageAgent
from pokelog_agents.baselines.random import RandomAgent
from pokelog_engine.game import Game
from support.commands import pokelog, pokelog_json
from support.positions import Position, pick, wild_team


def choices(agent, observation, seeds=20):
    return Counter(agent.choose(observation, Context(seed=seed)).action for seed in range(seeds))


def heuristic(*arguments, **options):
    return set(choices(HeuristicAgent(), Position(*arguments, **options).observation))


def test_random_spreads_evenly_and_repeats_for_a_seed():
    observation = Position(["starmie surf recover psychic"], ["snorlax rest"]).observation
    counts = choices(RandomAgent(), observation, 4000)
    assert len(counts) == 8
    assert all(430 < count < 570 for count in counts.values())
    assert counts == choices(RandomAgent(), observation, 4000)


def test_maxdamage_weighs_effectiveness_and_accuracy_and_stays_in():
    own = ["starmie psychic thunder thunderbolt surf", "zapdos thunderbolt"]
    observation = Position(own, ["gyarados crunch"]).observation
    assert set(choices(MaxDamageAgent(), observation)) == {"move thunderbolt"}


def test_maxdamage_sends_in_the_hardest_hitter():
    own = ["electrode explosion", "snorlax bodyslam", "starmie surf"]
    observation = Position(own, ["rhydon swordsdance"], ("explosion", "swordsdance")).observation
    assert set(choices(MaxDamageAgent(), observation)) == {"switch 3"}


def test_noise_is_the_share_of_random_choices():
    observation = Position(["starmie surf"], ["rhydon earthquake"]).observation
    counts = choices(MaxDamageAgent(noise=0.3), observation, 3000)
    assert counts["move surf"] / 3000 == pytest.approx(0.7 + 0.3 / 6, abs=0.03)
    assert MaxDamageAgent(noise=0).settings() == MaxDamageAgent().settings() == {"noise": 0.0}


def test_noise_is_refused_outside_its_range(tmp_path):
    result = pokelog("record", "heuristic,noise=2", "random", "--out", tmp_path, code=2)
    assert "noise" in result.stderr


def test_the_heuristic_takes_a_sure_knockout_over_a_bigger_gamble():
    assert heuristic(["starmie hydropump surf"], ["rhydon earthquake"]) == {"move surf"}


def test_the_heuristic_leaves_a_lost_duel():
    own = ["gyarados waterfall", "rhydon earthquake"]
    assert heuristic(own, ["jolteon thunderbolt"]) == {"switch 2"}


def test_the_heuristic_heals_when_it_is_low():
    own, foe = ["starmie recover rapidspin bubblebeam"], ["chansey seismictoss"]
    assert heuristic(own, foe, *[("bubblebeam", "seismictoss")] * 2) == {"move recover"}


def test_the_heuristic_sets_up_only_when_it_is_safe():
    own = ["gyarados dragondance waterfall"]
    assert heuristic(own, ["slowbro watergun"]) == {"move dragondance"}
    assert "move dragondance" not in heuristic(own, ["snorlax thunderpunch"])


def test_the_heuristic_lays_hazards_once():
    own, foe = ["rhydon stealthrock earthquake"], ["snorlax bodyslam"]
    assert heuristic(own, foe) == {"move stealthrock"}
    assert heuristic(own, foe, ("stealthrock", "bodyslam")) == {"move earthquake"}


def test_the_heuristic_clears_hazards():
    own, foe = ["blastoise rapidspin surf"], ["chansey stealthrock seismictoss"]
    assert heuristic(own, foe, ("surf", "stealthrock")) == {"move rapidspin"}


def test_the_heuristic_burns_a_physical_attacker():
    foe = [pick("snorlax bodyslam", ability="thickfat")]
    assert heuristic(["weezing willowisp flamethrower"], foe) == {"move willowisp"}


def test_the_heuristic_never_picks_a_failing_move_while_it_has_another():
    agent, avoided = HeuristicAgent(), 0
    for seed in range(4):
        game = Game("v3", (wild_team("v3", seed), wild_team("v3", seed + 9)), seed)
        rng = random.Random(seed)
        while not game.over and game.turn < 50:
            own = None
            if game.legal(0):
                observation = observe(game, 0, "hidden")
                own = agent.choose(observation, Context(seed=game.turn)).action
                candidates = observation.candidates
                futile = {
                    c.id for c in candidates if c.facts and (c.facts.fails or c.facts.blocked)
                }
                assert own not in futile or len(futile) == len(candidates)
                avoided += bool(futile)
            game.step((own, rng.choice(game.legal(1) or [None])))
    assert avoided > 10


@pytest.mark.parametrize("agent", [RandomAgent(), MaxDamageAgent(), HeuristicAgent()])
def test_baselines_need_neither_our_engine_nor_our_species(agent):
    def foreign(side):
        team = [replace(p, species="ironmoth", stats=None, possible_sets=()) for p in side.team]
        return replace(side, team=tuple(team))

    known = Position(
        ["gyarados dragondance waterfall"], ["slowbro surf"], told="hidden"
    ).observation
    moves = [
        replace(each, id=f"{each.id} terastallize", terastallize=True)
        for each in known.candidates
        if each.move
    ]
    live = replace(
        known,
        format="gen9randombattle",
        view=None,
        foe=foreign(known.foe),
        candidates=(*known.candidates, *moves),
    )
    assert not agent.needs_engine
    assert set(choices(agent, live)) <= {each.id for each in live.candidates}


def test_the_heuristic_beats_both_other_baselines(tmp_path):
    against = ("--against", "random", "--against", "maxdamage")
    pokelog("record", "heuristic", *against, "--games", 16, "--jobs", 1, "--out", tmp_path)
    rows = pokelog_json("score", tmp_path, "--scorer", "winrate")["winrate"]["rows"]
    wins = {row["opponent"]: row["wins"] for row in rows if row["agent"] == "heuristic"}
    assert wins["random"] >= 15 and wins["maxdamage"] >= 11
