from django.db import models

from games.models.game import Game


class Delivery(models.Model):
    """An event that one subscriber has yet to handle. Handling it deletes the row."""

    class Kind(models.TextChoices):
        ENDED = "GameEnded", "Game ended"
        AMENDED = "GameAmended", "Game amended"

    game = models.ForeignKey(Game, models.CASCADE, related_name="deliveries")
    kind = models.CharField(max_length=12, choices=Kind.choices)
    subscriber = models.CharField(max_length=40)
    created_ms = models.BigIntegerField()
    attempts = models.PositiveIntegerField(default=0)
    retry_ms = models.BigIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name = "pending game event"

    def __str__(self) -> str:
        return f"{self.kind} {self.game_id} for {self.subscriber}"


class Heartbeat(models.Model):
    """One row: when the site was last known to be up, and when it promised to say so again."""

    at_ms = models.BigIntegerField()
    due_ms = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Up at {self.at_ms}"
