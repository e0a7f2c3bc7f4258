"""What an audit plays: its settings, its pools of agents and its sizes."""

from typing import Final

import attrs

from pokelog.arenas.engine.schedule import Pairing
from pokelog_engine.teams.picks import Team
from pokelog_engine.teams.shipped import shipped_teams
from pokelog_engine.teams.strangers import stranger_team

_STRANGERS: Final = 100

# Cheap agents of five families. Each meets the two before it and the two after it, in a ring.
WIDE_POOL: Final = (
    "random",
    "maxdamage,noise=0.4",
    "maxdamage",
    "heuristic,noise=0.3",
    "expectimax,samples=2,value=material",
    "mcts,iterations=60,noise=0.3",
    "heuristic",
    "expectimax,samples=2,noise=0.1",
    "mcts,iterations=60",
    "mcts,iterations=250",
)
CLOSE_POOL: Final = (
    "mcts,iterations=60,value=material",
    "heuristic,noise=0.2",
    "expectimax,samples=2,value=material",
    "heuristic,noise=0.1",
    "expectimax,samples=2,noise=0.2",
    "mcts,iterations=60,noise=0.1",
    "heuristic",
    "expectimax,samples=2,noise=0.1",
    "mcts,iterations=60",
    "expectimax,samples=2",
)
CLOSE_SPAN: Final = 400  # Elo


@attrs.frozen
class Setting:
    name: str
    edition: str
    pairing: Pairing
    source: str  # of its teams
    beats_heuristic: float  # the bars
    wide_correlation: float

    @property
    def is_main(self) -> bool:
        """The others get a smaller audit: strength and the wide pool."""
        return self.name == "mirror"

    def teams(self) -> tuple[Team, ...] | None:
        if self.source == "strangers":
            return tuple(stranger_team(seed) for seed in range(_STRANGERS))
        return shipped_teams(self.edition) if self.source == "shipped" else None


SETTINGS: Final = {
    each.name: each
    for each in (
        Setting("mirror", "v1", "mirror", "shipped", 0.80, 0.90),
        Setting("hidden", "v1", "duplicate", "random", 0.70, 0.85),
        Setting("unseen", "v1", "mirror", "strangers", 0.70, 0.85),
        Setting("v3", "v3", "mirror", "shipped", 0.70, 0.85),
    )
}


@attrs.frozen
class Size:
    against_heuristic: int  # games
    between_budgets: int
    between_depths: int
    a_pairing: int
    decisions: int  # judged for each agent, live or not
    playouts: int  # decisions played out
    luck_games: int
    fault_games: int


FULL: Final = Size(1000, 300, 100, 200, 1100, 6000, 1500, 100)
SMALLER: Final = attrs.evolve(FULL, against_heuristic=300, a_pairing=100)
QUICK: Final = Size(48, 8, 4, 16, 80, 300, 100, 10)
