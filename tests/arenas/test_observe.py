import random

import msgspec
import pytest

from pokelog.arenas.engine.observe import observe
from pokelog.harness.observation import Observation
from pokelog_engine.game import Game
from pokelog_engine.teams.library import sets_for
from support.positions import Position, pick, team, wild_team


def test_an_open_foe_gives_exact_damage():
    # 150 Attack against 85 Defense, power 100: 79 before rolls, and so 67 to 79 of 235 HP.
    facts = Position(["machamp earthquake"], ["snorlax rest"]).facts("earthquake")
    assert (facts.damage.low, facts.damage.high) == (28.5, 33.7)
    assert (facts.effectiveness, facts.hit_chance, facts.priority) == (1, 1, 0)
    assert (facts.damage.knockout, facts.damage.assumptions, facts.fails) == (0, (), "")


def test_the_knockout_chance_is_the_share_of_rolls_that_suffice():
    own, foe = ["machamp closecombat"], ["golem rest"]
    chance = Position(own, foe).facts("closecombat").damage.knockout
    assert 0 < chance < 1
    outcomes = []
    for seed in range(300):
        game = Game("v1", (team(*own), team(*foe)), seed)
        game.step(("move closecombat", "move rest"))
        if not any("-crit" in line for line in game.narration()):
            outcomes.append("|faint|p2a: Golem" in game.narration())
    assert sum(outcomes) / len(outcomes) == pytest.approx(chance, abs=0.08)


def test_sturdy_stops_one_hit_but_not_several():
    own = [pick("cloyster hydropump iciclespear shellsmash", ability="skilllink")]
    position = Position(
        own, [pick("golem stealthrock", ability="sturdy")], ("shellsmash", "stealthrock")
    )
    assert position.facts("hydropump").damage.low > 100
    assert position.facts("hydropump").damage.knockout == 0
    assert position.facts("hydropump").effectiveness == 4
    assert position.facts("iciclespear").damage.knockout == 1


def test_a_range_runs_from_the_fewest_hits_to_the_most():
    damage = Position(["rhydon rockblast"], ["snorlax rest"]).facts("rockblast").damage
    assert 2.5 < damage.high / damage.low < 3.2


def test_fixed_damage_ignores_weakness_and_a_retort_has_no_figure():
    position = Position(["chansey seismictoss counter"], ["snorlax rest"])
    toss = position.facts("seismictoss")
    assert (toss.effectiveness, toss.damage.low, toss.damage.high) == (1, 21.2, 21.3)
    counter = position.facts("counter")
    assert (counter.damage, counter.fails, counter.blocked, counter.priority) == (None, "", "", -5)


def test_weather_changes_the_hit_chance():
    own, foe = ["zapdos thunder raindance"], ["snorlax amnesia"]
    assert Position(own, foe).facts("thunder").hit_chance == 0.7
    rain = Position(own, foe, ("raindance", "amnesia"))
    assert rain.facts("thunder").hit_chance == 1
    assert rain.observation.field.weather == "raindance"
    assert rain.facts("raindance").fails == "it is already in effect"


@pytest.mark.parametrize(
    ("own", "foe", "reason"),
    [
        ("snorlax bodyslam", "gengar shadowball", "it is immune"),
        (
            "rhydon earthquake",
            pick("weezing sludgebomb", ability="levitate"),
            "its Levitate stops it",
        ),
        ("chansey toxic", "nidoking earthquake", "it is immune"),
        ("zapdos thunderwave", "sandslash earthquake", "it is immune"),
        ("starmie recover", "snorlax bodyslam", "there is no HP to restore"),
        ("snorlax sleeptalk", "starmie surf", "the user is awake"),
    ],
)
def test_a_certain_failure_has_its_reason(own, foe, reason):
    facts = Position([own], [foe]).observation.candidates[0].facts
    assert (facts.fails, facts.blocked) == (reason, "")


@pytest.mark.parametrize(
    ("own", "foe"),
    [("slowbro slackoff", "starmie surf"), ("snorlax sleeptalk", "gengar hypnosis")],
)
def test_a_failure_that_the_foe_could_undo_first_is_not_certain(own, foe):
    facts = Position([own], [foe]).observation.candidates[0].facts
    assert facts.blocked and not facts.fails


def test_earthquake_can_reach_only_a_faster_foe_that_may_roost():
    def facts(foe, told):
        own = ["rhydon earthquake rockslide"]
        return Position(own, [foe], ("rockslide", "agility"), told=told).facts("earthquake")

    assert facts("zapdos agility", "open").fails
    assert facts("zapdos agility roost", "open").blocked
    assert facts("zapdos agility", "hidden").blocked


def test_a_hidden_ability_widens_the_range_and_is_never_a_certain_failure():
    foe = [pick("vaporeon surf", ability="waterabsorb")]
    facts = Position(["starmie surf"], foe, told="hidden").facts("surf")
    assert facts.damage.low == 0 < facts.damage.high
    assert "possible abilities" in facts.damage.assumptions[0]
    assert not (facts.fails or facts.blocked)
    shown = Position(["starmie surf"], foe, ("surf", "surf"), told="hidden").facts("surf")
    assert shown.fails == "its Water Absorb stops it"


def test_a_hidden_no_guard_makes_the_hit_chance_an_estimate():
    facts = Position(["zapdos thunder"], ["machamp bulkup"], told="hidden").facts("thunder")
    assert facts.hit_chance_is_estimate and 0.7 < facts.hit_chance < 1


def test_hidden_items_and_spreads_are_assumptions():
    position = Position(["gengar poltergeist trick"], ["starmie surf"], edition="v3", told="hidden")
    assert len(position.facts("poltergeist").damage.assumptions) >= 2
    assert not (position.facts("trick").fails or position.facts("poltergeist").fails)
    assert position.observation.matchup.speed_is_estimate
    foe = position.observation.foe.active
    assert (foe.item, foe.stats, foe.hp, foe.moves, foe.all_moves_known) == (
        None,
        None,
        None,
        (),
        False,
    )
    assert {each.moves for each in foe.possible_sets} == {
        s.moves for s in sets_for("starmie", "v3")
    }
    assert len(position.observation.foe.team) == 1


def test_a_switch_shows_hazards_and_revealed_moves_only():
    own = [
        "snorlax amnesia",
        "charizard flamethrower",
        pick("clefable moonblast", ability="magicguard"),
    ]
    foe = ["rhydon stealthrock rockslide earthquake"]
    position = Position(
        own, foe, ("amnesia", "stealthrock"), ("amnesia", "rockslide"), told="hidden"
    )
    matchup = position.candidate("switch 2").matchup
    assert matchup.hazard_damage == pytest.approx(50, abs=0.5)
    assert (matchup.speed, matchup.speed_is_estimate, matchup.exposure) == ("faster", False, 4)
    [threat] = matchup.threats
    assert (threat.move, threat.effectiveness, threat.damage.knockout) == ("rockslide", 4, 1)
    assert position.candidate("switch 3").matchup.hazard_damage == 0


def test_a_switch_counts_its_own_intimidate():
    def taken(ability):
        own = ["snorlax rest", pick("gyarados waterfall", ability=ability)]
        return Position(own, ["snorlax bodyslam"]).candidate("switch 2").matchup.threats[0].damage

    assert taken("intimidate").high == pytest.approx(taken("moxie").high * 2 / 3, abs=1.5)


def test_what_is_hidden_changes_nothing():
    own, turns = ["starmie surf thunderwave"], [("thunderwave", "amnesia")]
    first = [pick("snorlax amnesia rest", ability="thickfat", item="chopleberry"), "gengar hex"]
    second = [pick("snorlax amnesia crunch", ability="immunity", nature="calm"), "zapdos roost"]
    seen = [Position(own, foe, *turns, edition="v3", told="hidden") for foe in (first, second)]
    assert seen[0].observation == seen[1].observation


def test_observing_leaves_the_game_alone_and_survives_the_log():
    teams = (wild_team("v3", 1), wild_team("v3", 2))
    watched, twin, rng = Game("v3", teams, 5), Game("v3", teams, 5), random.Random(5)
    while not watched.over:
        legal = [watched.legal(seat) for seat in (0, 1)]
        if legal[0]:
            seen = observe(watched, 0, "hidden")
            assert msgspec.json.decode(msgspec.json.encode(seen), type=Observation) == seen
        choices = tuple(rng.choice(each) if each else None for each in legal)
        watched.step(choices)
        twin.step(choices)
    assert watched.narration() == twin.narration()


def test_future_sight_cannot_be_aimed_twice():
    own, foe = ["slowbro futuresight"], ["snorlax amnesia"]
    assert not Position(own, foe).facts("futuresight").fails
    again = Position(own, foe, ("futuresight", "amnesia"))
    assert again.facts("futuresight").fails == "it is already in effect"
