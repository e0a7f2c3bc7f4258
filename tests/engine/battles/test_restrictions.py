"""What takes moves and switches away."""

from support.duels import Duel


def test_taunt_stops_status_moves_for_three_turns():
    duel = Duel("mew taunt splash", "snorlax splash tackle").play("taunt", "splash")
    assert duel.saw("cant|Snorlax|move: Taunt")
    assert duel.play("splash", "tackle").legal("Snorlax") == ["move tackle"]
    assert duel.play("splash", "tackle").legal("Snorlax") == ["move splash", "move tackle"]


def test_encore_replaces_the_move_already_chosen():
    duel = Duel("mew encore splash", "snorlax splash tackle").play("splash", "splash")
    assert duel.play("encore", "tackle").saw("move|Snorlax|Splash")
    assert duel.legal("Snorlax") == ["move splash"]


def test_a_pokemon_with_no_move_struggles_and_may_still_switch():
    duel = Duel("snorlax disable splash", "mew splash, golem splash").play("disable", "splash")
    assert duel.legal("Mew") == ["move struggle", "switch 2"]
    assert duel.play("splash", "struggle").saw("-damage|Mew|131/175|[from] recoil")


def test_a_move_whose_last_pp_was_taken_fails():
    duel = Duel("mew splash spite", "snorlax synthesis").play("splash", "synthesis", times=4)
    assert duel.play("spite", "synthesis").saw("cant|Snorlax|nopp")


def test_a_rampage_locks_its_user_in_and_ends_in_confusion():
    duel = Duel("mew outrage splash, golem splash", "snorlax splash")
    assert duel.play("outrage", "splash", other=0).legal("Mew") == ["move outrage"]
    assert duel.play("outrage", "splash").saw("-start|Mew|confusion|[fatigue]")
    assert duel.mon("Mew").pp_left(0) == 15


def test_hyper_beam_needs_a_recharge_only_if_it_hits():
    duel = Duel("mew hyperbeam, golem splash", "snorlax splash")
    assert duel.play("hyperbeam", "splash", accuracy=1).legal("Mew") != ["move recharge"]
    assert duel.play("hyperbeam", "splash").legal("Mew") == ["move recharge"]
    assert duel.play("recharge", "splash").saw("cant|Mew|recharge")


def test_a_digger_is_out_of_reach_of_all_but_earthquake():
    assert Duel("mew dig", "snorlax swift").play("dig", "swift").saw("-miss|Snorlax")
    assert Duel("mew dig", "snorlax earthquake").play("dig", "earthquake").lost("Mew") == 98


def test_mean_look_holds_until_its_user_leaves():
    duel = Duel("mew meanlook, golem splash", "snorlax splash, muk splash")
    assert duel.play("meanlook", "splash").legal("Snorlax") == ["move splash"]
    assert duel.play(2, "splash").legal("Snorlax") == ["move splash", "switch 2"]


def test_wrap_hurts_a_ghost_but_cannot_hold_it():
    duel = Duel("mew firespin", "gengar splash, muk splash").play("firespin", "splash")
    assert duel.count("-damage|Gengar") == 2
    assert "switch 2" in duel.legal("Gengar")


def test_gravity_brings_down_a_flier_and_forbids_its_move():
    duel = Duel("snorlax gravity", "pidgeot fly splash tackle").play("gravity", "fly")
    assert duel.saw("-activate|Pidgeot|move: Gravity")
    assert duel.legal("Pidgeot") == ["move tackle"]
