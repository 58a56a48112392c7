"""The rules of k-in-a-row games, with no database, clock or screen.

The names in `__all__` are a public interface. The modules behind them are internal.
"""

from games.rules.game import DEFAULT_SYMBOLS, Game
from games.rules.notation import cell_name, parse_cell
from games.rules.places import places_for
from games.rules.values import DropOut, GameEnded, IllegalMove, Move, MoveMade, Outcome
from games.rules.variant import BUILT_IN, InvalidVariant, Variant

__all__ = [
    "BUILT_IN",
    "DEFAULT_SYMBOLS",
    "DropOut",
    "Game",
    "GameEnded",
    "IllegalMove",
    "InvalidVariant",
    "Move",
    "MoveMade",
    "Outcome",
    "Variant",
    "cell_name",
    "parse_cell",
    "places_for",
]
