"""The house players: pure search over a game's public view, repeatable from a seed."""

from games.house.budget import Budget
from games.house.levels import LEVELS, STRONGEST, choose_move, reference_step

__all__ = ["LEVELS", "STRONGEST", "Budget", "choose_move", "reference_step"]
