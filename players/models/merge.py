import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse

from players.models.player import Player
from web import time


def new_merge_id() -> str:
    return secrets.token_hex(8)


class Merge(models.Model):
    """Two accounts of one person becoming one. config.account_data.merging carries it out."""

    class Status(models.TextChoices):
        ASKED = "asked"  # It waits for the holder of the kept account.
        DECLINED = "declined"
        RUNNING = "running"
        DONE = "done"

    id = models.CharField(primary_key=True, max_length=16, default=new_merge_id)
    # One row for each duplicate, so that of two merges of one account only one can begin.
    duplicate = models.OneToOneField(Player, models.PROTECT, related_name="+")
    kept = models.ForeignKey(Player, models.PROTECT, related_name="merges")
    asked_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    status = models.CharField(max_length=8, choices=Status.choices, default=Status.ASKED)
    asked_at = models.DateTimeField(default=time.now)
    held_until_ms = models.BigIntegerField(default=0)  # by the worker that runs it
    # What the person was also known by, so that a list which gives it finds the kept account.
    former_label = models.CharField(max_length=100, blank=True)
    former_email = models.EmailField(blank=True, db_index=True)

    class Meta:
        ordering = ["-asked_at"]
        indexes = [models.Index(fields=["id"], condition=Q(status="running"), name="merge_running")]

    def __str__(self) -> str:
        return f"{self.duplicate} into {self.kept}"

    def get_absolute_url(self) -> str:
        return reverse("merge", args=[self.pk])

    @property
    def begun(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.DONE)
