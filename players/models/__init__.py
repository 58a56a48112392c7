from players.models.player import Player

__all__ = ["Player"]
