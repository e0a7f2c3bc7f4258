"""Plays random games on Showdown's simulator, and holds our engine's states and narration against
them. Exits 1 unless every game matches at every step.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import zip_longest
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import msgspec
from narration import normalised
from node import node_command

from pokelog_engine.editions import EDITIONS
from pokelog_engine.simulate import simulate
from pokelog_engine.teams.shipped import shipped_teams

KINDS_OF_TEAM = ("random", "themed", "shipped")
Game = dict[str, Any]


def differences(want: Any, got: Any, path: str = "") -> Iterator[str]:
    if isinstance(want, dict) and isinstance(got, dict):
        for key in sorted(want.keys() | got.keys()):
            yield from differences(want.get(key), got.get(key), f"{path}.{key}")
    elif isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        for index, pair in enumerate(zip(want, got, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif want != got:
        yield f"{path}: Showdown {want!r}, engine {got!r}"


def first_difference(game: Game) -> str | None:
    """The engine gets teams, choices and dice, and nothing of what Showdown made of them."""
    steps = [{"choices": step["choices"], "dice": step["dice"]} for step in game["steps"]]
    ours = simulate({**game, "steps": steps}, narrate=True)
    for index, (step, state) in enumerate(zip_longest(game["steps"], ours["states"])):
        found = list(differences(step["state"], state)) if state else [ours["error"]]
        if found:
            heading = f"{game['id']} step {index}: {step['choices']} {step['dice']}"
            return "\n  ".join([heading, *step["log"], *found])
    theirs = normalised([line for step in game["steps"] for line in step["log"]])
    for index, (want, got) in enumerate(zip_longest(theirs, normalised(ours["log"]))):
        if want != got:
            before = theirs[max(index - 5, 0) : index]
            heading = f"{game['id']} narration"
            return "\n  ".join([heading, *before, f"Showdown {want}, engine {got}"])
    return None


def traces(edition: str, teams: str, games: int, seed: str) -> Iterator[Game]:
    options = ["--edition", edition, "--games", str(games), "--seed", f"{teams}-{seed}"]
    with tempfile.TemporaryDirectory() as folder:
        if teams == "shipped":
            path = Path(folder, "teams.json")
            path.write_bytes(msgspec.json.encode([team.picks for team in shipped_teams(edition)]))
            options += ["--teams", str(path)]
        elif teams == "themed":
            options.append("--themed")
        command = node_command("traces.js", *options)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as node:
            yield from map(json.loads, node.stdout or ())
    if node.returncode:
        sys.exit(f"Showdown's simulator failed. To see why, run: {' '.join(command)}")


def check(edition: str, teams: str, games: int, seed: str) -> list[str]:
    """How each game that differs first does so."""
    results = [first_difference(game) for game in traces(edition, teams, games, seed)]
    failures = sorted(filter(None, results), key=len)
    matching = len(results) - len(failures)
    print(f"{edition}, {teams} teams: {matching} of {games} games match Showdown", flush=True)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each edition and kind of team")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--edition", action="append", choices=list(EDITIONS))
    parser.add_argument("--teams", action="append", choices=KINDS_OF_TEAM)
    parser.add_argument("--show", type=int, default=3, help="how many differing games to print")
    args = parser.parse_args()
    node_command("traces.js")  # installs once, before the workers would race to
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as workers:
        checks = [
            workers.submit(check, edition, teams, args.games, args.seed)
            for edition in args.edition or EDITIONS
            for teams in args.teams or KINDS_OF_TEAM
        ]
        failures = [failure for each in checks for failure in each.result()]
    for failure in failures[: args.show]:
        print("\n" + failure)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
