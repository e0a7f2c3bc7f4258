"""The docs' code for reading a log, and for an agent and a scorer, runs as printed."""

import subprocess
import sys

import pytest

from support.commands import pokelog, pokelog_json
from support.docs import examples


def save_example(page, path, number=0):
    path.write_text(examples(page, "python")[number], encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    out = tmp_path_factory.mktemp("documented")
    pokelog("record", "random", "maxdamage", "--games", 2, "--jobs", 1, "--out", out)
    return out


def test_the_format_pages_reader_reads_a_log(archive, tmp_path):
    reader = save_example("log-format.md", tmp_path / "reader.py")
    (log,) = archive.glob("*.pklog")
    output = subprocess.run([sys.executable, reader, log], capture_output=True, text=True).stdout
    one_game = ["game_started", "setup", "steps", "game_ended"]
    assert [line.split()[0] for line in output.splitlines()] == ["header", *one_game * 2, "footer"]


def test_the_plugin_pages_scorer_scores(archive, tmp_path):
    scorer = save_example("plugins.md", tmp_path / "switches.py", 1)
    rows = pokelog_json("score", archive, "--scorer", f"{scorer}:Switches")["Switches"]["rows"]
    assert rows[0]["agent"] == "random" and rows[0]["switches"] > 0


def test_the_plugin_pages_agent_plays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_example("plugins.md", tmp_path / "coward.py")
    pokelog(*examples("plugins.md", "sh")[0].split()[1:], "--games", 4, "--jobs", 1)
    row = pokelog_json("score", "--scorer", "reliability")["reliability"]["rows"][0]
    assert row["agent"] == "coward.py:Coward,below=40"
    assert row["decisions"] > 20 and row["fallbacks"] == 0
    assert all(len(code.splitlines()) < 25 for code in examples("plugins.md", "python"))
