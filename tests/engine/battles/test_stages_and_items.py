"""Stat stages, and items that change hands."""

from support.duels import Duel


def test_a_stage_stops_at_six():
    duel = Duel("mew swordsdance", "snorlax splash").play("swordsdance", "splash", times=4)
    assert duel.saw("-boost|Mew|atk|0")
    assert duel.stages("Mew") == {"atk": 6}


def test_defiant_answers_each_stat_that_the_foe_lowers():
    duel = Duel("mew tickle", "snorlax defiant splash").play("tickle", "splash")
    assert duel.stages("Snorlax") == {"atk": 3, "def": -1}


def test_a_moves_drops_are_capped_before_competitive_answers_any_of_them():
    duel = Duel("mew memento splash, golem splash", "wigglytuff competitive overheat splash")
    duel.play("splash", "overheat", times=3).play("memento", "splash")
    assert duel.stages("Wigglytuff") == {"atk": -2, "spa": -4}


def test_an_ability_and_mist_each_say_what_they_have_blocked():
    duel = Duel("snorlax tickle", "pidgeot bigpecks mist").play("tickle", "mist")
    assert duel.saw("-fail|Pidgeot|unboost|Defense", "-activate|Pidgeot|move: Mist")
    assert duel.stages("Pidgeot") == {}


def test_stockpile_gives_back_only_the_stages_that_it_gained():
    duel = Duel("mew irondefense stockpile spitup", "snorlax splash")
    duel.play("irondefense", "splash", times=3).play("stockpile", "splash", times=2)
    assert duel.play("spitup", "splash").stages("Mew") == {"def": 6}
    assert duel.lost("Snorlax") == 83


def test_a_white_herb_acts_as_trick_hands_it_over():
    duel = Duel("mew whiteherb growl trick", "snorlax leftovers splash").play("growl", "splash")
    assert duel.play("trick", "splash").saw("-enditem|Snorlax|White Herb", "-item|Snorlax")
    assert (duel.stages("Snorlax"), duel.mon("Snorlax").item.id) == ({}, "")


def test_a_choice_lock_goes_with_the_item():
    duel = Duel("mew choicescarf trick splash", "snorlax splash tackle").play("trick", "tackle")
    assert duel.legal("Mew") == ["move splash", "move trick"]
    assert duel.legal("Snorlax") == ["move tackle"]


def test_knock_off_is_stronger_against_an_item_and_removes_it():
    duel = Duel("mew knockoff", "snorlax shedshell splash").play("knockoff", "splash")
    assert duel.saw("-damage|Snorlax|173/235", "-enditem|Snorlax|Shed Shell")
    assert duel.play("knockoff", "splash").saw("-damage|Snorlax|131/235")


def test_bug_bite_eats_the_berry_which_lets_its_user_belch():
    duel = Duel("mew bugbite belch", "snorlax salacberry splash")
    assert duel.legal("Mew") == ["move bugbite"]
    assert duel.play("bugbite", "splash").stages("Mew") == {"spe": 1}
    assert "move belch" in duel.legal("Mew")


def test_recycle_brings_back_a_used_item_but_not_one_that_was_knocked_off():
    duel = Duel("snorlax lumberry recycle", "mew glare knockoff")
    assert duel.play("recycle", "glare").saw("-enditem|Snorlax", "-item|Snorlax|Lum Berry")
    assert duel.play("recycle", "knockoff").saw("-enditem|Snorlax", "-fail|Snorlax")


def test_mold_breaker_drags_a_levitator_onto_spikes():
    duel = Duel("pinsir moldbreaker spikes roar", "snorlax splash, weezing levitate splash")
    assert duel.play("spikes", "splash").play("roar", "splash").lost("Weezing") == 17
