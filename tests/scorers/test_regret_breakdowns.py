"""The judge here charges exactly ten points for any candidate but the first."""

import csv
import io
import shlex

import pytest

from support.commands import pokelog, pokelog_json
from support.plugins import spec
from support.teams import quick_team

JUDGE = spec("LikesFirst")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    out = tmp_path_factory.mktemp("two words")
    agents = ["Hedges,name=hedger", "FailsWhenUnsure,name=quitter", "Picks,name=first"]
    pokelog("record", *map(spec, agents), "--games", 2, "--jobs", 1, "--out", out, *quick_team(out))
    return out


def score(archive, scorer):
    return "score", archive, "--scorer", scorer, "--judge", JUDGE, "--jobs", 1


@pytest.fixture
def result(archive):
    return pokelog_json(*score(archive, "regret"))["regret"]


def of(agent, rows):
    return [row for row in rows if row["agent"] == agent]


def test_grades_and_agreement_are_shares_of_the_counted_decisions(result):
    (row,) = of("hedger", result["rows"])
    assert 0.2 < row["mistake_rate"] < 0.8
    assert row["mean"] == pytest.approx(10 * row["mistake_rate"])
    assert row["agreement"] == pytest.approx(1 - row["mistake_rate"])
    assert (row["inaccuracy_rate"], row["blunder_rate"]) == (0, 0) and row["blunder_high"] > 0
    assert row["mistake_low"] < row["mistake_rate"] < row["mistake_high"]


def test_failing_on_hard_turns_flatters_only_the_first_column(result):
    (row,) = of("quitter", result["rows"])
    share = row["fallbacks"] / (row["fallbacks"] + row["decisions"])
    assert row["mean"] == 0 and row["with_fallbacks"] == pytest.approx(10 * share) != 0
    assert not of("quitter", result["worst"])


@pytest.mark.parametrize("table", ["by_opponent", "by_turn", "by_confidence"])
def test_a_breakdown_adds_up_to_the_whole(result, table):
    (whole,), parts = of("hedger", result["rows"]), of("hedger", result[table])
    assert len(parts) > 1 and sum(part["decisions"] for part in parts) == whole["decisions"]
    total = sum(part["mean"] * part["decisions"] for part in parts)
    assert total / whole["decisions"] == pytest.approx(whole["mean"])


def test_probabilities_have_an_expected_regret_and_confidence_is_held_against_it(result):
    assert of("hedger", result["probabilities"])[0]["expected"] == pytest.approx(2.5)
    assert of("hedger", result["confidence"])[0]["correlation"] == pytest.approx(-1)
    bands = {row["confidence"]: row["mean"] for row in of("hedger", result["by_confidence"])}
    assert bands == pytest.approx({"0.2-0.4": 10, "0.8-1": 0})
    assert not of("first", result["probabilities"] + result["confidence"])


def test_a_worst_decisions_command_shows_it_under_the_same_judge(result):
    assert len(of("hedger", result["worst"])) == 3
    words = shlex.split(result["worst"][0]["replay"])
    assert "regret 10.0 points" in pokelog(*words[1:]).stdout


def test_every_decision_can_be_exported(archive, result):
    text = pokelog(*score(archive, "regret,rows=decisions"), "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len({(row["game"], row["step"], row["seat"]) for row in rows}) == len(rows)
    for whole in result["rows"]:
        own = of(whole["agent"], rows)
        assert len(own) == whole["decisions"] + whole["fallbacks"]
        mean = sum(float(row["regret"]) for row in own) / len(own)
        assert mean == pytest.approx(whole["with_fallbacks"])


def test_compare_pairs_regret_in_games_on_request(archive):
    rows = pokelog_json(*score(archive, "compare,a=quitter,b=first,regret=on"))["compare"]["rows"]
    found = {row["measure"]: row["difference"] for row in rows if row["basis"] == "each other"}
    assert found["regret"] == 0 < found["regret with fallbacks"]
