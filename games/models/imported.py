"""Games read from files, and the imports that organisers start in the admin site."""

from django.db import models

from games.models.game import Game
from games.models.variant import Variant
from games.records.record import NAMELESS
from players import time
from players.models import Player

__all__ = ["NAMELESS", "GameImport", "ImportPiece", "ImportedGame"]


class ImportedGame(models.Model):
    """What makes a second import of a game a duplicate."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="+", db_index=False)
    fingerprint = models.CharField(max_length=40)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["variant", "fingerprint"], name="imported_once")
        ]

    def __str__(self) -> str:
        return self.game_id


class GameImport(models.Model):
    class Status(models.TextChoices):
        UPLOADING = "uploading"
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="+", db_index=False)
    files = models.CharField(max_length=200)
    rate = models.BooleanField(default=False)
    dry_run = models.BooleanField(default=False)
    created_at = models.DateTimeField("started", default=time.now)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.UPLOADING)
    # Each worker that takes the import up raises `attempt`, and so shuts out the one before.
    attempt = models.PositiveIntegerField(default=0)
    held_until_ms = models.BigIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    imported = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField("already here", default=0)
    refused = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # [file, cause]

    class Meta:
        verbose_name = "import of games"
        verbose_name_plural = "imports of games"
        indexes = [models.Index(fields=["status"])]

    def __str__(self) -> str:
        return self.files

    @property
    def is_open(self) -> bool:
        return self.status in (self.Status.UPLOADING, self.Status.WAITING, self.Status.RUNNING)


class ImportPiece(models.Model):
    """Part of an upload, kept in the database until it is read, as a worker may be elsewhere."""

    job = models.ForeignKey(GameImport, models.CASCADE, related_name="pieces")
    file_number = models.PositiveIntegerField()
    name = models.CharField(max_length=255)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
