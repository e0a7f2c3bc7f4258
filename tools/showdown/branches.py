"""Measures how many of the rules' branches are taken by the battle tests and by reference games
that match Showdown. Exits 1 below the bar. It runs the checkout's own source, interpreted.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from coverage import Coverage

ENGINE = Path(__file__).parents[2] / "engine"
RULES = [str(ENGINE / "pokelog_engine" / folder) for folder in ("battle", "mechanics", "effects")]
BAR = 0.98


def play(games: int, seed: str, files: list[Path]) -> list[str]:
    sys.path.insert(0, str(ENGINE))
    import reference  # only now, so that the engine's start-up is measured too

    from pokelog_engine.editions import EDITIONS

    failures = reference.check_battle_tests()
    for path in files:
        failures += reference.check_file(path)
    for edition in () if files else EDITIONS:
        for teams in ("random", "themed"):
            failures += reference.check_random_games(edition, teams, games, seed)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="games from traces.js, not fresh ones")
    parser.add_argument("--games", type=int, default=100, help="for each edition and kind of team")
    parser.add_argument("--seed", default="0")
    args = parser.parse_args()
    coverage = Coverage(data_file=None, branch=True, source=RULES, config_file=False)
    with coverage.collect():
        failures = play(args.games, args.seed, args.files)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "coverage.json")
        coverage.json_report(outfile=str(path))
        report = json.loads(path.read_bytes())
    for name, file in report["files"].items():
        for line, target in file["missing_branches"]:
            print(f"{name}:{line}: never goes to {f'line {target}' if target > 0 else 'its exit'}")
    taken, total = report["totals"]["covered_branches"], report["totals"]["num_branches"]
    print(*failures[:3], f"{taken} of {total} branches taken: {taken / total:.1%}", sep="\n")
    return 1 if failures or taken < BAR * total else 0


if __name__ == "__main__":
    sys.exit(main())
