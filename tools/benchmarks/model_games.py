"""Measures model games through the real command and SDKs, against the tests' loopback stand-in.

    python tools/benchmarks/model_games.py [rate] [disk] [crash]

Exits 1 if a figure misses its target.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from pokelog.log.events import Attempted
from pokelog_engine.build import is_compiled
from support.commands import start_pokelog
from support.models import digests, playings
from support.standin import PRICED, StandIn

GAMES_AT_ONCE = 32
DELAY = 0.2
RATE_TARGET = 0.8
BYTES_TARGET = 1500
KILLS = 20


def start(*arguments: object) -> subprocess.Popen[str]:
    """The stand-in gets no key of the user's."""
    keys = dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "JEV_AUTH_TOKEN"), "none")
    return start_pokelog("record", *arguments, env=os.environ | keys)


def record(*arguments: object) -> None:
    run = start(*arguments)
    _, errors = run.communicate()
    if run.returncode:
        sys.exit(errors)


def rate(folder: Path) -> bool:
    """Calls a second while all the games are in play, over what the delay alone would allow."""
    ideal, shares = GAMES_AT_ONCE / DELAY, []
    for api in PRICED:
        times: list[float] = []
        with StandIn(lambda _, times=times: times.append(time.time()), DELAY) as server:
            games = ("--games", 4 * GAMES_AT_ONCE, "--jobs", GAMES_AT_ONCE, "--out", folder / api)
            record(server.agent(api), "--against", "random", *games)
        last_start = max(game.start.started for game in playings(folder / api))
        calls = sum(moment <= last_start for moment in times)
        shares.append(calls / (last_start - times[0]) / ideal)
        print(f"{api}: {shares[-1] * ideal:.0f} of {ideal:.0f} calls/s, {shares[-1]:.0%} of ideal")
    return min(shares) >= RATE_TARGET


def disk(folder: Path) -> bool:
    """All of a game's bytes over its model decisions. Players that only switch never finish."""

    def switch(request):
        switches = [label for label in request.actions if label.startswith("switch")]
        return ("say", random.Random(request.text).choice(switches or [*request.actions]))

    hidden = ("--edition", "v3", "--pairing", "duplicate")
    worst = 0.0
    with StandIn() as server, StandIn(switch) as stalling:
        staller = stalling.agent("openai")
        trials = {f"{api}, v1 mirror": (server.agent(api), "random") for api in PRICED}
        trials |= {f"{api}, v3 hidden": (server.agent(api), "random", *hidden) for api in PRICED}
        trials["openai, v3 hidden, to the turn limit"] = (staller, f"{staller}2", *hidden)
        for number, (name, arguments) in enumerate(trials.items()):
            out = folder / str(number)
            record(*arguments, "--games", 2 if "limit" in name else 16, "--jobs", 1, "--out", out)
            games = [
                (game.last_byte - game.first_byte, len(game.events(Attempted)))
                for game in playings(out)
            ]
            mean = sum(size for size, _ in games) / sum(calls for _, calls in games)
            size, calls = max(games, key=lambda game: game[0] / game[1])
            worst = max(worst, size / calls)
            print(f"{name}: {mean:.0f} B a decision; worst game {size / calls:.0f} B over {calls}")
    return worst <= BYTES_TARGET


def crash(folder: Path) -> bool:
    """Kills a run at random moments of its play, and holds the result against an unbroken run."""
    jobs, dice, playing = 4, random.Random(0), threading.Event()

    def script(request):
        playing.set()
        return "illegal" if len(request.text) % 9 == 0 else None

    with StandIn(script, delay=0.02) as server:
        agents = (server.agent("openai"), server.agent("jev"), "random")
        command = (*agents, "--games", 16, "--jobs", jobs, "--out")
        record(*command, folder / "unbroken")
        asked = Counter(request.raw for request in server.requests)
        server.requests.clear()
        kills, unlogged = 0, [0]
        for _ in range(KILLS):
            playing.clear()
            run = start(*command, folder / "killed")
            playing.wait(60)
            time.sleep(dice.uniform(0, 0.6))
            kills += run.poll() is None
            run.kill()
            run.communicate()
            time.sleep(0.1)  # for the stand-in to read what was already on its way
            logged = sum(len(game.events(Attempted)) for game in playings(folder / "killed"))
            unlogged.append(len(server.requests) - logged)
        record(*command, folder / "killed")
    repeats = (Counter(request.raw for request in server.requests) - asked).total()
    most = max(after - before for before, after in itertools.pairwise(unlogged))
    same = digests(folder / "killed") == digests(folder / "unbroken")
    print(
        f"{kills} kills, {jobs} games at once: {'the same' if same else 'DIFFERENT'} "
        f"{len(digests(folder / 'killed'))} games; {repeats} of {asked.total()} calls repeated; "
        f"{unlogged[-1]} were in flight at a kill, at most {most} at one"
    )
    return same and kills == KILLS and repeats == unlogged[-1] and most <= jobs


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, disk, crash)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    print(f"engine: {'compiled' if is_compiled() else 'interpreted'}")
    with tempfile.TemporaryDirectory() as scratch:
        met = [parts[name](Path(scratch, name)) for name in sys.argv[1:] or parts]
    sys.exit(not all(met))
