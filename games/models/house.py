from django.db import models


class HouseClaim(models.Model):
    """Tells other workers that one is thinking about a game. It lapses if that worker dies."""

    game = models.OneToOneField("games.Game", models.CASCADE, primary_key=True, related_name="+")
    seq = models.PositiveIntegerField()
    until_ms = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Thinking about {self.game_id} #{self.seq}"
