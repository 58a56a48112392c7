from django.db import models

from players.models import Player
from web import time


class Block(models.Model):
    """`player` wants no challenge from `blocked`. Only `player` ever learns of it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=time.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "blocked"], name="block_once")]

    def __str__(self) -> str:
        return f"{self.player_id} blocks {self.blocked_id}"
