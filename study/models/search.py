from django.db import models

from web import time


class Search(models.Model):
    """A position on which the house's opinion is wanted, and for a few minutes its answer."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        READY = "ready"
        FAILED = "failed"

    # A digest of the rules and the steps, so that all who ask about a position share one search.
    key = models.CharField(primary_key=True, max_length=64)
    rules = models.JSONField()
    steps = models.JSONField()
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    # Past this time the row counts as absent, whatever its status: nobody waits for it any more,
    # or its worker has died, or its answer is old.
    kept_until_ms = models.BigIntegerField()
    asked_at = models.DateTimeField(default=time.now)
    # `asker` is a keyed hash of the person or address, kept only until the search ends. `turn`
    # counts the searches that they already had, so that everybody's first comes before any second.
    asker = models.CharField(max_length=64, blank=True)
    turn = models.PositiveSmallIntegerField(default=0)
    opinion = models.JSONField(null=True)  # As the API gives it.

    class Meta:
        indexes = [models.Index(fields=["status", "kept_until_ms"], name="search_by_status")]

    def __str__(self) -> str:
        return f"Search {self.key[:8]}"
