"""A judge's search must play well, and better with a larger budget."""

from collections import defaultdict
from collections.abc import Iterator

from pokelog.analysis.audit.figures import Figure
from pokelog.analysis.audit.games import Ground
from pokelog.analysis.audit.plan import Size
from pokelog.analysis.statistics import wilson

_DEEP = "expectimax,depth=2,samples=4"


def _points_by_team(
    ground: Ground, agent: str, opponent: str, games: int
) -> dict[str, list[float]]:
    played = ground.play([agent, opponent], games)
    points = defaultdict(list)
    for record in played.archive.records(played.mask):
        seat = [player.id for player in record.start.players].index(played.agents[0])
        points[record.start.team_names[seat]].append(record.points(seat))
    return points


def _rate(check: str, points: list[float], least: float) -> Figure:
    low, high = wilson(sum(points), len(points))
    return Figure(
        check, sum(points) / len(points), low, high, f"{len(points):,} games", least, format=".1%"
    )


def _match(
    ground: Ground, check: str, agent: str, opponent: str, games: int, least: float
) -> Figure:
    by_team = _points_by_team(ground, agent, opponent, games)
    return _rate(check, [point for points in by_team.values() for point in points], least)


def against_heuristic(ground: Ground, size: Size) -> Iterator[Figure]:
    games, least = size.against_heuristic, ground.setting.beats_heuristic
    yield _match(ground, "mcts against the heuristic", "mcts", "heuristic", games, least)
    if ground.setting.is_main:
        by_team = _points_by_team(ground, "mcts", "heuristic", games)
        team = min(sorted(by_team), key=lambda team: sum(by_team[team]) / len(by_team[team]))
        yield _rate(f"mcts against the heuristic, on its worst team ({team})", by_team[team], 0.65)


def by_budget(ground: Ground, size: Size) -> Iterator[Figure]:
    for more, fewer in ((1000, 100), (10_000, 1000)):
        agents = (f"mcts,iterations={more}", f"mcts,iterations={fewer}")
        check = f"mcts {more:,} against {fewer:,} iterations"
        yield _match(ground, check, *agents, size.between_budgets, 0.60)


def by_depth(ground: Ground, size: Size) -> Iterator[Figure]:
    check, games = "expectimax depth 2 against", size.between_depths
    yield _match(ground, f"{check} the heuristic", _DEEP, "heuristic", games, 0.65)
    yield _match(ground, f"{check} depth 1", _DEEP, "expectimax", games, 0.55)
