"""Status, confusion, and what keeps them away."""

import pytest

from support.duels import Duel


@pytest.mark.parametrize(
    ("move", "target"),
    [("willowisp", "Arcanine"), ("glare", "Jolteon"), ("toxic", "Magneton"), ("toxic", "Muk")],
)
def test_a_type_can_be_immune_to_a_status(move, target):
    duel = Duel(f"mew {move}", f"{target.lower()} splash").play(move, "splash")
    assert duel.saw(f"-immune|{target}")
    assert not duel.status(target)


@pytest.mark.parametrize(("die", "turns"), [(0, 1), (0.5, 2), (1, 3)])
def test_sleep_costs_one_to_three_moves(die, turns):
    duel = Duel("snorlax spore splash", "mew splash").play("spore", "splash", other=die)
    assert duel.play("splash", "splash", times=turns).saw("cant|Mew|slp")
    assert duel.play("splash", "splash").saw("-curestatus|Mew|slp", "move|Mew")


def test_sleep_clause_spares_a_second_foe_unless_the_first_chose_to_rest():
    duel = Duel("mew spore", "snorlax splash, golem splash").play("spore", "splash")
    assert duel.play("spore", 2).saw("-message|Sleep Clause")
    duel = Duel("mew spore tackle", "snorlax rest, golem splash").play("tackle", "rest")
    assert duel.play("spore", 2).status("Golem") == "slp"


def test_toxic_grows_each_turn_and_starts_over_after_a_switch():
    duel = Duel("mew toxic", "snorlax splash, muk splash")
    assert duel.play("toxic", "splash", times=3).lost("Snorlax") == 14 * (1 + 2 + 3)
    assert duel.play("toxic", 2).play("toxic", 1).lost("Snorlax") == 14 * (1 + 2 + 3 + 1)


def test_the_frozen_thaw_one_time_in_five_or_by_fire():
    duel = Duel("mew icebeam splash ember", "snorlax splash").play("icebeam", "splash", secondary=0)
    assert duel.play("splash", "splash", other=0.21).saw("cant|Snorlax|frz")
    assert duel.play("splash", "splash", other=0.19).saw("-curestatus|Snorlax|frz")
    duel.play("icebeam", "splash", secondary=0)
    assert duel.play("ember", "splash").saw("-curestatus|Snorlax|frz", "move|Snorlax")


def test_paralysis_is_checked_after_confusion_and_only_if_that_spares_the_move():
    duel = Duel("snorlax glare confuseray splash", "mewtwo splash")
    duel.play("glare", "splash").play("confuseray", "splash")
    duel.play("splash", "splash", rolls=[("confusion", 33), ("paralysis", 0)])
    assert duel.saw("-activate|Mewtwo|confusion", "cant|Mewtwo|par")
    duel.play("splash", "splash", rolls=[("confusion", 32), ("roll", 0)])
    assert duel.saw("-damage|Mewtwo|159/181 par|[from] confusion")
    duel.play("splash", "splash", rolls=[("confusion", 33), ("paralysis", 1)])
    assert duel.saw("move|Mewtwo")


def test_yawn_brings_sleep_at_the_end_of_the_next_turn():
    duel = Duel("mew yawn splash", "snorlax splash")
    assert not duel.play("yawn", "splash").status("Snorlax")
    assert duel.play("splash", "splash").status("Snorlax") == "slp"


@pytest.mark.parametrize(
    ("terrain", "move"),
    [("Misty", "toxic"), ("Misty", "confuseray"), ("Electric", "spore"), ("Electric", "yawn")],
)
def test_terrain_speaks_before_safeguard(terrain, move):
    setting = f"{terrain.lower()}terrain"
    duel = Duel(f"mew {setting} {move}", "snorlax safeguard splash").play(setting, "safeguard")
    assert duel.play(move, "splash").saw(f"-activate|Snorlax|move: {terrain} Terrain")
    assert not duel.saw("-activate|Snorlax|move: Safeguard")


def test_uproar_wakes_sleepers_and_keeps_everyone_awake():
    duel = Duel("mew spore uproar", "snorlax rest").play("spore", "rest").play("uproar", "rest")
    assert duel.saw("-curestatus|Snorlax|slp", "-damage|Snorlax", "-fail|Snorlax|slp")


def test_sleep_talk_calls_another_move_without_spending_its_pp():
    duel = Duel("snorlax sleeptalk solarbeam tackle", "mew spore").play("sleeptalk", "spore")
    assert duel.saw("cant|Snorlax|slp", "move|Snorlax|Tackle|Mew|[from] move: Sleep Talk")
    assert duel.state["sides"][0]["team"][0]["pp"] == [15, 16, 56]


def test_heal_bell_reaches_the_bench():
    duel = Duel("snorlax splash, chansey healbell", "mew toxic splash").play("splash", "toxic")
    assert not duel.play(2, "splash").play("healbell", "splash").status("Snorlax")


def test_quirk_heal_block_spares_a_faster_leech_seeder_from_liquid_ooze():
    def lost(seeder):
        duel = Duel(f"{seeder.lower()} leechseed", "mew liquidooze psychicnoise")
        return duel.play("leechseed", "psychicnoise").count(f"-damage|{seeder}")

    assert (lost("Jolteon"), lost("Snorlax")) == (1, 2)
