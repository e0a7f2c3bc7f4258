"""Where the engine first departs from a game that Showdown's simulator played."""

import json
import subprocess
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from narration import normalised
from node import node_command

from pokelog_engine.simulate import simulate

Game = dict[str, Any]


def differences(want: Any, got: Any, path: str = "") -> Iterator[str]:
    if want == got:
        return
    if isinstance(want, dict) and isinstance(got, dict):
        for key in sorted(want.keys() | got.keys()):
            yield from differences(want.get(key), got.get(key), f"{path}.{key}")
    elif isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        for index, pair in enumerate(zip(want, got, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    else:
        yield f"{path}: Showdown {want!r}, engine {got!r}"


def first_difference(game: Game) -> str | None:
    """The engine gets teams, choices and dice, and nothing of what Showdown made of them."""
    steps = [{"choices": step["choices"], "dice": step["dice"]} for step in game["steps"]]
    ours, narrated = (simulate({**game, "steps": steps}, narrate=each) for each in (False, True))
    for index, (step, state) in enumerate(zip_longest(game["steps"], ours["states"])):
        found = list(differences(step["state"], state)) if state else [ours["error"]]
        if found:
            heading = f"{game['id']} step {index}: {step['choices']} {step['dice']}"
            return "\n  ".join([heading, *step["log"], *found])
    if narrated["states"] != ours["states"]:
        return f"{game['id']}: narrating changes the game"
    theirs = normalised([line for step in game["steps"] for line in step["log"]])
    for index, (want, got) in enumerate(zip_longest(theirs, normalised(narrated["log"]))):
        if want != got:
            before = [f"{game['id']} narration", *theirs[max(index - 5, 0) : index]]
            return "\n  ".join([*before, f"Showdown {want}, engine {got}"])
    return None


def replayed(scripts: list[Game]) -> list[Game]:
    """What Showdown makes of given teams, choices and dice."""
    command, text = node_command("replay.js"), json.dumps(scripts).encode()
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_seat_dependent(game: Game) -> bool:
    """Whether Showdown itself comes to other states with the seats swapped, as no rule may."""
    steps = [
        {"choices": s["choices"][::-1], "dice": s["dice"] | {"first": 1 - s["dice"]["first"]}}
        for s in game["steps"]
    ]
    (swapped,) = replayed([{"teams": game["teams"][::-1], "steps": steps}])
    return [_mirrored(s["state"]) for s in swapped["steps"]] != [s["state"] for s in game["steps"]]


def _mirrored(state: dict[str, Any]) -> dict[str, Any]:
    winner = {"p1": "p2", "p2": "p1"}.get(state["winner"], state["winner"])
    return state | {"winner": winner, "sides": state["sides"][::-1]}
