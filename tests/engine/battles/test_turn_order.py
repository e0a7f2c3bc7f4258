"""Who acts first, and what a turn's end does in which order."""

from support.duels import Duel


def test_the_faster_moves_first_unless_priority_says_otherwise():
    duel = Duel("snorlax tackle quickattack", "jolteon tackle")
    assert duel.play("tackle", "tackle").saw("move|Jolteon", "move|Snorlax")
    assert duel.play("quickattack", "tackle").saw("move|Snorlax", "move|Jolteon")


def test_the_dice_break_a_speed_tie():
    duel = Duel("mew splash", "zapdos splash")
    assert duel.play("splash", "splash", tie=0).saw("move|Mew", "move|Zapdos")
    assert duel.play("splash", "splash", tie=1).saw("move|Zapdos", "move|Mew")


def test_a_switch_comes_before_any_move():
    duel = Duel("snorlax splash, golem splash", "jolteon extremespeed")
    assert duel.play(2, "extremespeed").saw("switch|Golem", "move|Jolteon", "-damage|Golem")


def test_trick_room_turns_speed_over_for_five_turns():
    duel = Duel("snorlax trickroom splash", "jolteon splash").play("trickroom", "splash")
    duel.play("splash", "splash", times=4)
    assert duel.saw("move|Snorlax", "move|Jolteon", "-fieldend|move: Trick Room")
    assert duel.play("splash", "splash").saw("move|Jolteon", "move|Snorlax")


def test_paralysis_halves_speed_and_tailwind_doubles_it():
    duel = Duel("mew thunderwave splash", "mewtwo tailwind splash").play("thunderwave", "splash")
    assert duel.play("splash", "tailwind").saw("move|Mew|", "move|Mewtwo")
    assert duel.play("splash", "splash").saw("move|Mewtwo", "move|Mew|")


def test_a_turn_ends_with_weather_then_leftovers_then_leech_seed_then_poison():
    duel = Duel("golem sandstorm leechseed toxic", "mew leftovers splash")
    duel.play("sandstorm", "splash").play("leechseed", "splash").play("toxic", "splash")
    assert duel.saw(
        "-damage|Mew|144/175 tox|[from] Sandstorm",
        "-heal|Mew|154/175 tox|[from] item: Leftovers",
        "-damage|Mew|133/175 tox|[from] Leech Seed",
        "-damage|Mew|123/175 tox|[from] psn",
    )


def test_uproar_ticks_in_the_same_phase_as_orbs_so_the_faster_goes_first():
    duel = Duel("snorlax uproar", "jolteon flameorb splash").play("uproar", "splash")
    assert duel.saw("-status|Jolteon|brn", "-start|Snorlax|Uproar|[upkeep]")
    duel = Duel("jolteon uproar", "snorlax flameorb splash").play("uproar", "splash")
    assert duel.saw("-start|Jolteon|Uproar|[upkeep]", "-status|Snorlax|brn")


def test_an_answering_round_has_double_power():
    alone = Duel("jolteon splash", "mew round").play("splash", "round")
    answering = Duel("jolteon round", "mew round").play("round", "round")
    assert answering.saw("move|Mew|Round|Jolteon|[from] move: Round")
    assert (alone.lost("Jolteon"), answering.lost("Jolteon")) == (29, 57)


def test_sucker_punch_needs_an_attack_still_to_come():
    duel = Duel("snorlax suckerpunch", "jolteon splash tackle extremespeed")
    assert duel.play("suckerpunch", "splash").saw("-fail|Snorlax")
    assert duel.play("suckerpunch", "extremespeed").saw("-fail|Snorlax")
    assert duel.play("suckerpunch", "tackle").saw("-damage|Jolteon", "move|Jolteon")


def test_fake_out_works_only_on_the_first_turn_out():
    duel = Duel("snorlax fakeout", "jolteon splash")
    assert duel.play("fakeout", "splash").saw("cant|Jolteon|flinch")
    assert duel.play("fakeout", "splash").saw("-fail|Snorlax")


def test_a_hit_spoils_focus_punch_and_costs_no_pp():
    duel = Duel("snorlax focuspunch", "jolteon tackle").play("focuspunch", "tackle")
    assert duel.saw("-singleturn|Snorlax", "move|Jolteon", "cant|Snorlax|Focus Punch")
    assert duel.mon("Snorlax").pp_left(0) == 32
