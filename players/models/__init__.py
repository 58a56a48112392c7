from players.models.link import Link
from players.models.player import Player

__all__ = ["Link", "Player"]
