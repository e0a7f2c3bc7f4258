"""Switching, hazards, faints, and how a game ends."""

from support.duels import Duel


def test_hazards_act_in_the_order_laid():
    duel = Duel("mew stealthrock spikes toxicspikes", "snorlax splash, arcanine splash")
    duel.play("spikes", "splash").play("toxicspikes", "splash").play("stealthrock", "splash")
    assert duel.play("spikes", 2).saw(
        "-damage|Arcanine|145/165|[from] Spikes",
        "-status|Arcanine|psn",
        "-damage|Arcanine|104/165 psn|[from] Stealth Rock",
    )


def test_a_grounded_poison_type_takes_up_toxic_spikes():
    duel = Duel("mew toxicspikes splash", "snorlax splash, golbat splash, muk splash")
    assert duel.play("toxicspikes", "splash").play("splash", 2).conditions("Muk")
    assert not duel.play("splash", 3).conditions("Muk")


def test_u_turn_switches_in_the_middle_of_the_turn():
    duel = Duel("mew uturn, golem splash", "snorlax tackle").play("uturn", "tackle")
    assert (duel.legal("Mew"), duel.legal("Snorlax")) == (["switch 2"], [])
    assert duel.play(2, None).saw("switch|Golem", "move|Snorlax", "-damage|Golem", "turn|2")


def test_baton_pass_hands_on_stages_and_a_substitute():
    duel = Duel("mew swordsdance substitute batonpass, golem splash", "snorlax splash toxic")
    duel.play("swordsdance", "splash").play("substitute", "splash").play("batonpass", "toxic")
    assert duel.play(2, None).saw("-fail|Snorlax")
    assert duel.stages("Golem") == {"atk": 2}


def test_roar_drags_in_by_team_slot():
    duel = Duel("mew roar", "snorlax splash, golem splash, muk splash")
    assert duel.play("roar", "splash", other=0).saw("drag|Golem")
    assert duel.play("roar", "splash", other=1).saw("drag|Muk")


def test_the_fainted_are_replaced_once_the_turn_has_ended():
    duel = Duel("mew memento, golem splash", "snorlax flameorb tackle").play("memento", "tackle")
    assert duel.saw("faint|Mew", "-fail|Snorlax", "-status|Snorlax|brn", "upkeep")
    assert (duel.state["turn"], duel.legal("Mew"), duel.legal("Snorlax")) == (1, ["switch 2"], [])


def test_healing_wish_waits_for_a_pokemon_that_needs_it():
    duel = Duel("muk splash, mew healingwish, golem splash", "snorlax splash tackle")
    duel.play("splash", "tackle").play(2, "splash").play("healingwish", "splash")
    assert not duel.play(3, None).saw("-heal")
    assert duel.play(1, "splash").saw("-heal|Muk|180/180|[from] move: Healing Wish")


def test_wish_heals_half_of_the_wishers_hp():
    duel = Duel("chansey wish, snorlax splash", "mew splash closecombat").play("wish", "splash")
    assert duel.play(2, "closecombat").saw("-heal|Snorlax|235/235|[from] move: Wish")


def test_future_sight_strikes_whoever_is_there_two_turns_later():
    duel = Duel("mew futuresight splash", "snorlax splash, golem splash")
    assert duel.play("futuresight", "splash").play("splash", 2).lost("Golem") == 0
    assert duel.play("splash", "splash").saw("-end|Golem|move: Future Sight", "-damage|Golem")


def test_quirk_a_life_orb_hurts_even_if_future_sight_misses():
    duel = Duel("mew lifeorb futuresight splash", "snorlax splash fly")
    duel.play("futuresight", "splash").play("splash", "splash").play("splash", "fly")
    assert duel.saw("-miss|Mew|Snorlax", "-damage|Mew|158/175|[from] item: Life Orb")


def test_if_both_run_out_the_one_that_fainted_last_wins():
    explosion = Duel("golem explosion", "alakazam splash").play("explosion", "splash")
    assert explosion.saw("faint|Golem", "faint|Alakazam", "win|p2")
    song = Duel("snorlax perishsong", "jolteon splash").play("perishsong", "splash", times=4)
    assert song.saw("faint|Jolteon", "faint|Snorlax", "win|p1")
    bond = Duel("gengar destinybond", "mewtwo avalanche splash psychic")
    assert bond.play("destinybond", "splash").play("destinybond", "psychic").saw("win|p2")


def test_a_game_ends_at_once_with_nothing_left_to_choose():
    duel = Duel("mew flameorb surf", "golem splash").play("surf", "splash")
    assert duel.events[-2:] == ["faint|Golem", "win|p1"]
    assert duel.legal("Mew") == duel.legal("Golem") == []


def test_quirk_a_pokemon_dragged_in_after_the_game_has_ended_meets_only_its_first_effect():
    foes = "snorlax rockyhelmet superfang, ninetales drought splash"
    duel = Duel("mew stealthrock spikes dragontail", foes)
    duel.play("stealthrock", "superfang").play("spikes", "superfang")
    duel.play("dragontail", "superfang")
    assert duel.saw("win|p2", "drag|Ninetales", "-damage|Ninetales|111/148|[from] Stealth Rock")
    assert (duel.lost("Ninetales"), duel.state["weather"]) == (37, "")
