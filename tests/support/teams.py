"""A team whose games end within a few turns, for tests that are not about play."""

from pokelog.teams.writer import export_teams
from pokelog_engine.teams.picks import Pick, Team

SPECIES = ("dugtrio", "persian", "raichu", "dodrio", "raticate", "primeape")
MOVES = ("doubleedge", "bodyslam", "facade")


def quick_team(folder):
    """The options that make `record` play it."""
    path = folder / "quick.txt"
    team = Team("quick", tuple(Pick(each, MOVES).completed() for each in SPECIES))
    path.write_text(export_teams([team]), encoding="utf-8")
    return "--teams", path
