"""The docs' code for reading a log and for scoring runs as printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import pokelog, pokelog_json

DOCS = Path(__file__).parents[2] / "docs"


def save_example(page, path):
    (code,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)
    path.write_text(code, encoding="utf-8")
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


def test_the_scoring_pages_scorer_scores(archive, tmp_path):
    scorer = save_example("scoring.md", tmp_path / "switches.py")
    rows = pokelog_json("score", archive, "--scorer", f"{scorer}:Switches")["Switches"]["rows"]
    assert rows[0]["agent"] == "random" and rows[0]["switches"] > 0
