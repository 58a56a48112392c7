from django.db import models
from django.db.models import Q

from web import time


class Review(models.Model):
    """A finished game's review. It depends on the moves alone, so a correction leaves it true."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    game = models.OneToOneField("games.Game", models.CASCADE, primary_key=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.PENDING)
    asked_at = models.DateTimeField(default=time.now)
    # Pending reviews are made in the order of `turn`. An asker's reviews get consecutive turns, so
    # one person who asks for many delays nobody else for long.
    # `asker` is a keyed hash of the person or address, kept only while the review is pending.
    asker = models.CharField(max_length=64, blank=True, default="")
    turn = models.BigIntegerField(default=0)
    # A worker takes a pending review by raising `attempts`, and has it until `taken_until_ms`.
    attempts = models.PositiveSmallIntegerField(default=0)
    taken_until_ms = models.BigIntegerField(default=0)
    remarks = models.JSONField(default=list)  # One for each move, as the API gives them.

    class Meta:
        indexes = [
            models.Index(fields=["asked_at"], condition=Q(status="pending"), name="review_pending")
        ]

    def __str__(self) -> str:
        return f"Review of {self.game_id}"

    @property
    def lacks_estimates(self) -> bool:
        """Whether its remarks were stored by a release that made no estimates."""
        return bool(self.remarks) and "estimate" not in self.remarks[0]
