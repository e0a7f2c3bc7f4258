"""From an observation to a search's worlds, and from its results back to candidates."""

from collections.abc import Sequence
from itertools import cycle, islice

from pokelog.harness.agent import Setting
from pokelog.harness.observation import Observation
from pokelog_engine.battle.dice import Stream
from pokelog_engine.battle.snapshot import action_name
from pokelog_engine.battle.state import REPLACEMENTS
from pokelog_engine.knowledge.worlds import sample_world
from pokelog_engine.networks import ValueName, valuer_named
from pokelog_engine.search.expectimax import Expectimax
from pokelog_engine.search.roots import Roots
from pokelog_engine.view import View


def shared_settings(value: ValueName) -> dict[str, Setting]:
    return {"value": valuer_named(value).name(), "prior": "library"}


def view_of(observation: Observation) -> View:
    if observation.view is None:
        raise ValueError("search needs a game on pokelog's own engine")
    return observation.view


def sample_roots(view: View, worlds: int, value: ValueName, stream: Stream) -> Roots:
    """With the foe's team open, worlds differ only in counters and exact HP, so a few do."""
    is_open = all(mon.pick for mon in view.foe.team) and not view.foe.will_move
    distinct = [
        sample_world(view, stream.seed()) for _ in range(min(worlds, 4) if is_open else worlds)
    ]
    return Roots(list(islice(cycle(distinct), worlds)), view.seat, valuer_named(value))


def by_candidate(roots: Roots, numbers: Sequence[float]) -> dict[str, float]:
    side = roots.worlds[0].side(roots.seat)
    return dict(zip([action_name(side, each) for each in roots.actions], numbers, strict=True))


def run_expectimax(
    view: View, depth: int, samples: int, value: ValueName, stream: Stream
) -> tuple[Roots, Expectimax]:
    if view.request == REPLACEMENTS:
        samples = -(-samples // 4)  # little is left to chance, and a whole turn's search follows
    roots = sample_roots(view, samples, value, stream)
    return roots, Expectimax(roots, depth, stream.seed())
