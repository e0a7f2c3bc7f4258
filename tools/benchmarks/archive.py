"""Measures the installed `pokelog` command on archives of baseline games.

Prints the size of a game on disk, how fast games verify, what the cache of judgements saves, and
how the time and peak memory of reading grow when the archive grows tenfold. Linux and macOS only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from pokelog.hashing import short_hash
from pokelog.log.archive import Archive
from pokelog.log.events import EVENTS
from pokelog.log.writer import LogWriter

POKELOG = Path(sys.executable).with_name("pokelog")


def run(*arguments: object) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak memory in MB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [POKELOG, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"pokelog {arguments[0]} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def multiply(source: Path, target: Path, games: int) -> None:
    """Real games under new names: enough for results-only scorers, which replay nothing."""
    archive = Archive([source])
    real = [record.all_events(EVENTS) for record in archive.records(archive.scopes["pairs"])]
    for first in range(0, games, 20_000):
        with LogWriter(target) as writer:
            for batch in range(first, min(first + 20_000, games), 200):
                copies = []
                for number in range(batch, batch + 200):
                    start, *middle, end = real[number % len(real)]
                    start = replace(start, slot=short_hash(number), pair=short_hash([number // 2]))
                    copies.append([start, *middle, replace(end, digest=short_hash(-number))])
                writer.write_games(copies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400, help="recorded for each matchup")
    parser.add_argument("--large", type=int, default=100_000, help="games in the large archive")
    options = parser.parse_args()
    clock, cpu, _ = map(statistics.median, zip(*(run("--help") for _ in range(9)), strict=True))
    print(f"pokelog --help: {clock:.2f} s ({cpu:.2f} CPU s)")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["POKELOG_CACHE"] = str(folder / "cache")
        real, bare = folder / "real", folder / "bare"

        recording = run("record", "--out", bare)[1]
        cold, warm = (run("score", bare, "--scorer", "regret")[1] for _ in range(2))
        listing = run("replay", bare)[1]
        print(
            f"With no options, in CPU seconds: record {recording:.1f}, regret {cold:.1f} "
            f"({warm:.1f} from the cache), replay {listing:.1f}"
        )

        games = 3 * options.games
        run("record", "--games", options.games, "--out", real)
        size = sum(file.stat().st_size for file in real.glob("*.pklog"))
        print(f"On disk: {size / games:.0f} bytes a game, over {games:,} games")
        verifying = run("verify", real, "--jobs", 1)[1]
        print(f"verify: {games / verifying:,.0f} games a CPU second, start-up included")

        readings = []
        for count in (options.large // 10, options.large):
            multiply(real, folder / str(count), count)
            readings.append(run("score", folder / str(count), "--jobs", 1))
            _, seconds, megabytes = readings[-1]
            print(f"winrate and elo, {count:,} games: {seconds:.1f} CPU s, {megabytes:.0f} MB")
        small, large = readings
        print(f"Ten times the games: {large[1] / small[1]:.1f} times the time, ", end="")
        print(f"{large[2] / small[2]:.2f} times the memory")


if __name__ == "__main__":
    main()
