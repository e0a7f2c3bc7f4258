"""Per-move regret: how much win probability a player gave up, by the judge's values."""

from pokelog_scorers.regret.scorer import Regret

__all__ = ["Regret"]
