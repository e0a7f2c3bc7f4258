"""Effects that random games seldom bring together."""

import pytest

from support.duels import Duel


@pytest.mark.parametrize("ability", ["intimidate", "download", "forewarn"])
def test_an_ability_that_needs_a_foe_does_nothing_after_a_u_turn_knockout(ability):
    duel = Duel(f"scyther choiceband uturn, mew {ability} splash", "alakazam splash, muk splash")
    assert duel.play("uturn", "splash").saw("faint|Alakazam")
    assert duel.play(2, None).events[2:] == ["", "upkeep"]


@pytest.mark.parametrize(
    ("ability", "move", "cure"),
    [("limber", "glare", "-curestatus|Snorlax|par"), ("owntempo", "confuseray", "-end|Snorlax")],
)
def test_an_ability_cures_what_mold_breaker_got_past_it(ability, move, cure):
    duel = Duel(f"pinsir moldbreaker {move}", f"snorlax {ability} splash").play(move, "splash")
    assert duel.saw("-activate|Snorlax|ability: ", cure, "move|Snorlax")


def test_a_mental_herb_lifts_every_restriction_at_once():
    duel = Duel("mew mentalherb taunt torment trick", "snorlax tackle")
    duel.play("taunt", "tackle").play("torment", "tackle").play("trick", "struggle")
    assert duel.saw("-enditem|Snorlax|Mental Herb", "-end|Snorlax|move: Taunt", "-end|Snorlax|Tor")


def test_sleep_talk_fails_with_nothing_to_call():
    duel = Duel("snorlax sleeptalk fly", "mew spore").play("sleeptalk", "spore")
    assert duel.saw("move|Snorlax|Sleep Talk", "-fail|Snorlax")


def test_a_move_that_sleep_talk_calls_and_gravity_stops_still_uses_up_a_charge():
    duel = Duel("snorlax magnetrise sleeptalk charge", "mew gravity spore")
    duel.play("charge", "gravity").play("sleeptalk", "spore", other=0.4)
    assert duel.saw("cant|Snorlax|move: Gravity|Magnet Rise", "-end|Snorlax|Charge")


def test_a_rollout_that_sleep_talk_calls_neither_locks_nor_grows():
    duel = Duel("snorlax sleeptalk rollout", "mew spore").play("sleeptalk", "spore", times=2)
    assert duel.lost("Mew") == 2 * 16
    assert duel.legal("Snorlax") == ["move rollout", "move sleeptalk"]


def test_a_choice_lock_on_sleep_talk_stops_the_rampage_that_it_called():
    duel = Duel("snorlax shedskin choiceband sleeptalk outrage", "mew spore splash")
    assert duel.play("sleeptalk", "spore", other=0).legal("Snorlax") == ["move outrage"]
    assert duel.play("outrage", "splash").saw("move|Snorlax|Outrage", "-fail|Snorlax")


def test_sheer_force_takes_the_cleaning_out_of_rapid_spin():
    duel = Duel("snorlax sheerforce rapidspin", "mew spikes").play("rapidspin", "spikes")
    assert (duel.conditions("Snorlax"), duel.stages("Snorlax")) == ({"spikes": 1}, {})


def test_a_second_curse_fails_and_costs_nothing():
    duel = Duel("gengar curse", "snorlax splash").play("curse", "splash", times=2)
    assert duel.saw("-fail|Gengar")
    assert duel.lost("Gengar") == 67


def test_safeguard_stops_yawn_but_not_an_infiltrator():
    assert not Duel("snorlax yawn", "mew safeguard").play("yawn", "safeguard").saw("-start")
    duel = Duel("snorlax infiltrator toxic", "mew safeguard").play("toxic", "safeguard")
    assert duel.status("Mew") == "tox"


def test_electric_terrain_stops_effect_spores_sleep_in_silence():
    duel = Duel("snorlax tackle", "mew effectspore electricterrain")
    duel.play("tackle", "electricterrain", other=0)
    assert (duel.status("Snorlax"), duel.saw("-activate")) == ("", False)


def test_smack_down_brings_a_grounded_flier_down_again():
    duel = Duel("snorlax smackdown", "pidgeot splash fly").play("smackdown", "splash")
    assert duel.play("smackdown", "fly").saw("-prepare|Pidgeot", "-start|Pidgeot|Smack Down")
    assert duel.legal("Pidgeot") == ["move fly", "move splash"]


def test_no_guard_lands_every_hit_of_triple_axel():
    duel = Duel("mew tripleaxel", "snorlax noguard splash")
    assert duel.play("tripleaxel", "splash", accuracy=1).saw("-hitcount|Snorlax|3")


def test_heal_block_refuses_a_healing_present():
    duel = Duel("mew psychicnoise present", "snorlax splash").play("psychicnoise", "splash")
    assert duel.play("present", "splash", other=0).saw("-fail|Mew")


def test_destiny_bond_does_not_fell_an_exploder_twice():
    duel = Duel("golem explosion, muk splash", "alakazam destinybond, mew splash")
    duel.play("explosion", "destinybond")
    assert duel.saw("faint|Golem", "faint|Alakazam", "-activate|Alakazam|move: Destiny Bond")
    assert duel.count("faint") == 2


def test_a_struggler_that_a_helmet_fells_takes_no_recoil():
    duel = Duel("snorlax assaultvest splash, muk splash", "jolteon rockyhelmet superfang")
    assert duel.play("struggle", "superfang", times=2).saw("-damage|Snorlax|0 fnt|[from] item")
    assert duel.count("-damage|Snorlax") == 2


@pytest.mark.parametrize(
    ("dragged", "weather"), [("ninetales drought", "sunnyday"), ("mewtwo unnerve", "")]
)
def test_quirk_with_no_hazard_an_ability_is_the_one_effect_after_the_games_end(dragged, weather):
    duel = Duel("mew splash dragontail", f"snorlax rockyhelmet superfang, {dragged} splash")
    duel.play("splash", "superfang", times=2).play("dragontail", "superfang")
    assert (duel.state["winner"], duel.state["weather"]) == ("p2", weather)


def test_quirk_a_healing_wish_is_granted_even_after_the_games_end():
    foes = "muk splash, mew healingwish, snorlax rockyhelmet superfang"
    duel = Duel("jolteon tackle splash dragontail", foes).play("tackle", "splash")
    duel.play("splash", 2).play("splash", "healingwish").play(None, 3)
    duel.play("splash", "superfang", times=2).play("dragontail", "superfang")
    assert (duel.state["winner"], duel.lost("Muk")) == ("p2", 0)
