"""Play on an inarow server with one function from a position to a move.

The names listed here are the public ones; every module that starts with `_` is internal.
"""

from inarow_bot._bot import Bot
from inarow_bot._client import ApiError, Client, Unreachable
from inarow_bot._position import Move, Position, Resign, Variant

__all__ = ["ApiError", "Bot", "Client", "Move", "Position", "Resign", "Unreachable", "Variant"]
