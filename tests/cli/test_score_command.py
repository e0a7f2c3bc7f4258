import csv
import io

import pytest

from pokelog.analysis import scoring
from pokelog.log.frames import pack
from support.commands import pokelog, pokelog_json
from support.plugins import spec
from support.results import series, write

HOSTILE = "=[bold]x[/] <b>|\x1b[2J\x9b"


@pytest.fixture
def archive(tmp_path):
    write(tmp_path, series("a", "b", "wwwl") + series("b", "c", "wlwd"))
    return tmp_path


def test_the_table_shows_each_rate_with_its_interval_and_its_pin(archive):
    lines = pokelog("score", archive, "--scorer", "winrate").stdout.splitlines()
    assert lines[0] == "Win rate (pin test/r1)"
    assert lines[3].split()[:8] == ["a", "b", "4", "3", "1", "0", "75.0%", "30.1\N{EN DASH}95.4%"]


def test_csv_and_markdown_hold_the_same_rows_as_json(archive):
    expected = pokelog_json("score", archive)
    rows = list(csv.DictReader(io.StringIO(pokelog("score", archive, "--format", "csv").stdout)))
    for scorer, key in (("winrate", "rate"), ("elo", "elo")):
        got = [float(row[key]) for row in rows if row["scorer"] == scorer]
        assert got == [row[key] for row in expected[scorer]["rows"]]
    assert (
        "| a | b | 4 | 3 | 1 | 0 | 75.0% |"
        in pokelog("score", archive, "--format", "markdown").stdout
    )


def test_a_label_stays_text_in_every_format(tmp_path):
    write(tmp_path, series(HOSTILE, "b", "ww"))
    outputs = {
        form: pokelog("score", tmp_path, "--format", form).stdout
        for form in ("table", "json", "csv", "markdown")
    }
    outputs["list"] = pokelog("replay", tmp_path).stdout.split("\n", 1)[1]
    assert not any(code in text for text in outputs.values() for code in "\x1b\x9b")
    assert "=[bold]x[/] <b>|" in outputs["table"]
    assert ",'=[bold]" in outputs["csv"] and ",=" not in outputs["csv"]
    assert "&lt;b>\\|" in outputs["markdown"]
    assert pokelog_json("score", tmp_path)["elo"]["rows"][0]["agent"] == HOSTILE


def test_bad_files_are_named_and_the_other_games_still_score(archive):
    expected = pokelog_json("score", archive)["winrate"]["rows"]
    (archive / "empty.pklog").touch()
    (archive / "foreign.pklog").write_text("hello")
    (archive / "newer.pklog").write_bytes(pack([b"\x82\xa4type\xa6header\xa6format\x02"]))
    damaged = write(archive, series("x", "y", "w"))
    data = bytearray(damaged.read_bytes())
    data[len(data) // 2] ^= 0xFF
    damaged.write_bytes(data)
    warnings = pokelog("score", archive).stderr
    for says in ("empty.pklog is empty", "foreign.pklog is not a", "log format 2", "is damaged"):
        assert says in warnings
    assert pokelog_json("score", archive)["winrate"]["rows"] == expected


def test_nothing_to_score_is_a_failure_and_a_missing_folder_a_wrong_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "pokelog record" in pokelog("score", ".", code=1).stderr
    assert "pokelog record" in pokelog("score", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--scorer", "winrat"], "Did you mean 'winrate'"),
        (["--scorer", "winrate", "elo"], "--scorer elo"),
        (["--scorer", "regret", "--judge", "mct"], "Did you mean 'mcts'"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(archive, arguments, says):
    assert says in pokelog("score", archive, *arguments, code=2).stderr


def test_a_scorer_that_raises_is_named_while_the_others_finish(archive):
    call = ("score", archive, "--scorer", spec("Overreaches"), "--scorer", spec("Turns"))
    result = pokelog_json(*call, code=1)
    assert 'must set needs = "decisions"' in result["Overreaches"]["error"]
    assert [row["turns"] for row in result["Turns"]["rows"]] == [8, 16, 8]
    assert "The scorer Overreaches failed" in pokelog(*call, code=1).stderr


def test_batches_in_worker_processes_merge_to_the_same_results(archive, monkeypatch):
    call = ("score", archive, "--scorer", "winrate", "--scorer", "elo", "--scorer", spec("Turns"))
    in_one_batch = pokelog_json(*call)
    monkeypatch.setattr(scoring, "_FEW_GAMES", 0)
    monkeypatch.setitem(scoring._GAMES_A_BATCH, "results", 1)
    assert pokelog_json(*call, "--jobs", 2) == in_one_batch


def test_regret_says_how_many_games_it_could_not_judge_and_why(archive):
    result = pokelog_json("score", archive, "--scorer", "regret")["regret"]
    assert result["rows"] == []
    assert result["notes"] == ["Skipped 8 games not played on pokelog's engine."]
