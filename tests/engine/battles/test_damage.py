"""The damage formula, accuracy, and moves that hit several times."""

import pytest

from support.duels import Duel


@pytest.mark.parametrize(
    ("move", "target", "dice", "damage"),
    [
        ("strength", "Snorlax", {}, 51),
        ("strength", "Snorlax", {"roll": 1}, 43),
        ("strength", "Snorlax", {"crit": 0}, 76),
        ("psychic", "Snorlax", {}, 57),  # the user's own type
        ("brickbreak", "Snorlax", {}, 96),
        ("strength", "Golem", {}, 15),
        ("watergun", "Golem", {}, 104),
        ("strength", "Gengar", {}, 0),
        ("seismictoss", "Golem", {"crit": 0}, 50),
        ("superfang", "Snorlax", {}, 117),
    ],
)
def test_damage_follows_the_roll_the_critical_hit_and_the_types(move, target, dice, damage):
    duel = Duel(f"mew {move}", f"{target.lower()} splash").play(move, "splash", **dice)
    assert duel.lost(target) == damage


def test_an_attack_draws_accuracy_then_crit_then_roll_then_its_added_effect():
    rolls = [("accuracy", 84), ("crit", 0), ("roll", 15), ("secondary", 9)]
    duel = Duel("mew fireblast", "snorlax splash").play("fireblast", "splash", rolls=rolls)
    assert duel.saw("-crit|Snorlax", "-damage|Snorlax|177/235", "-status|Snorlax|brn")


def test_a_miss_draws_nothing_more():
    duel = Duel("mew fireblast", "snorlax splash")
    assert duel.play("fireblast", "splash", rolls=[("accuracy", 85)]).saw("-miss|Mew|Snorlax")


def test_a_critical_hit_ignores_screens_and_the_stages_that_would_weaken_it():
    duel = Duel("mew splash strength", "snorlax reflect irondefense growl")
    duel.play("splash", "reflect").play("splash", "irondefense").play("splash", "growl")
    assert duel.play("strength", "reflect", crit=0).lost("Snorlax") == 76


def test_a_burn_halves_physical_damage():
    duel = Duel("mew flameorb splash strength", "snorlax splash").play("splash", "splash")
    assert duel.play("strength", "splash").lost("Snorlax") == 25


def test_each_hit_of_a_move_has_its_own_crit_and_roll():
    rolls = [("hits", 0), ("crit", 1), ("roll", 0), ("crit", 0), ("roll", 15)]
    duel = Duel("mew bulletseed", "snorlax splash").play("bulletseed", "splash", rolls=rolls)
    assert duel.saw("-damage|Snorlax|218", "-crit", "-damage|Snorlax|197", "-hitcount|Snorlax|2")


def test_triple_axel_grows_with_each_hit_and_ends_at_a_later_miss():
    hit = [("accuracy", 89), ("crit", 1), ("roll", 0)]
    duel = Duel("mew tripleaxel", "snorlax splash")
    duel.play("tripleaxel", "splash", rolls=[*hit, *hit, ("accuracy", 90)])
    assert duel.saw("-damage|Snorlax|221", "-damage|Snorlax|195", "-hitcount|Snorlax|2")
    assert not duel.saw("-miss")


@pytest.mark.parametrize("trait", ["skilllink", "loadeddice"])
def test_some_traits_let_triple_axel_check_accuracy_once(trait):
    rolls = [("accuracy", 0), *[("crit", 1), ("roll", 0)] * 3]
    duel = Duel(f"mew {trait} tripleaxel", "snorlax splash")
    assert duel.play("tripleaxel", "splash", rolls=rolls).saw("-hitcount|Snorlax|3")


def test_quirk_triple_axels_later_hits_skip_modifiers_after_a_fractional_stage():
    """At -1 accuracy with a Wide Lens, the first hit has 74 in 100 and the later ones 67.5."""
    for die, hits in ((0.675, 3), (0.685, 1)):
        duel = Duel("mew widelens splash tripleaxel", "snorlax sandattack splash")
        duel.play("splash", "sandattack").play("tripleaxel", "splash", accuracy=die)
        assert duel.saw(f"-hitcount|Snorlax|{hits}")


def test_quirk_gust_doubles_its_damage_against_fly_but_its_power_against_bounce():
    lost = {
        move: Duel("snorlax gust", f"mew {move}").play("gust", move).lost("Mew")
        for move in ("splash", "fly", "bounce")
    }
    assert lost == {"splash": 14, "fly": 28, "bounce": 26}


def test_recoil_and_draining_are_shares_of_the_damage_dealt():
    duel = Duel("mew doubleedge drainpunch", "snorlax splash").play("doubleedge", "splash")
    assert (duel.lost("Snorlax"), duel.lost("Mew")) == (76, 25)
    assert duel.play("drainpunch", "splash").saw("-heal|Mew|175/175|[from] drain")


def test_counter_returns_double_a_physical_hit_and_nothing_else():
    duel = Duel("snorlax counter", "mew strength psychic")
    assert duel.play("counter", "strength").lost("Mew") == 102
    assert duel.play("counter", "psychic").saw("-fail|Snorlax")


def test_a_substitute_takes_hits_and_status_but_not_sound():
    duel = Duel("mew substitute splash", "snorlax toxic tackle growl")
    assert duel.play("substitute", "toxic").saw("-start|Mew|Substitute", "-fail|Snorlax")
    assert duel.play("splash", "tackle").saw("-activate|Mew|move: Substitute")
    assert duel.play("splash", "growl").stages("Mew") == {"atk": -1}
    assert duel.play("splash", "tackle").saw("-end|Mew|Substitute")
    assert duel.lost("Mew") == 43


def test_protect_works_a_third_as_often_each_time_in_a_row():
    duel = Duel("mew protect", "snorlax swift").play("protect", "swift", rolls=[])
    assert duel.play("protect", "swift", rolls=[("protect", 0)]).lost("Mew") == 0
    duel.play("protect", "swift", rolls=[("protect", 8), ("crit", 1), ("roll", 0)])
    assert duel.saw("-fail|Mew", "-damage|Mew")


def test_stomping_tantrum_doubles_after_a_failure_but_not_after_meeting_protect():
    def damage(foes_move, **dice):
        duel = Duel("mew megakick stompingtantrum", "snorlax protect splash")
        duel.play("megakick", foes_move, **dice)
        return duel.play("stompingtantrum", "splash").lost("Snorlax")

    assert (damage("protect"), damage("splash", accuracy=1)) == (48, 95)
