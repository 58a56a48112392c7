"""Games that members played over the board outside any event. They count in their club only."""

from django.db import models
from django.urls import reverse
from django.utils.translation import pgettext_lazy

from games.models.game import new_game_id
from players.models import Club, Player
from web import time


class Result(models.TextChoices):
    FIRST = "1-0", "1–0"
    DRAW = "draw", "½–½"
    SECOND = "0-1", "0–1"


# The first player's score.
SCORES: dict[str, float] = {Result.FIRST: 1.0, Result.DRAW: 0.5, Result.SECOND: 0.0}


class RecordedGame(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("recorded game", "waits for confirmation")
        COUNTED = "counted", pgettext_lazy("recorded game", "counts")
        DECLINED = "declined", pgettext_lazy("recorded game", "declined")
        VOIDED = "voided", pgettext_lazy("recorded game", "voided")

    id = models.CharField(primary_key=True, max_length=8, default=new_game_id, editable=False)
    club = models.ForeignKey(Club, models.CASCADE, db_index=False, related_name="recorded_games")
    first = models.ForeignKey(Player, models.PROTECT, related_name="+")
    second = models.ForeignKey(Player, models.PROTECT, related_name="+")
    result = models.CharField(max_length=4, choices=Result)
    played_on = models.DateField()
    status = models.CharField(max_length=8, choices=Status)
    recorded_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    # The player who has yet to confirm it. Null unless it is pending.
    awaits = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # Rises by one with each game of the club, and orders the games of one day.
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=time.now)

    class Meta:
        ordering = ["-played_on", "-number"]
        constraints = [models.UniqueConstraint(fields=["club", "number"], name="game_number_once")]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("recorded-game", args=[self.club.slug, self.pk])

    @property
    def scores(self) -> dict[int, float]:
        """By player id, so that two reports agree whoever is named first."""
        return {self.first_id: SCORES[self.result], self.second_id: 1 - SCORES[self.result]}


class GameNote(models.Model):
    """Append-only: one thing that somebody did to a recorded game, and how it then stood."""

    class Kind(models.TextChoices):
        RECORDED = "recorded", pgettext_lazy("recorded game", "Recorded")
        CONFIRMED = "confirmed", pgettext_lazy("recorded game", "Confirmed")
        DECLINED = "declined", pgettext_lazy("recorded game", "Declined")
        CORRECTED = "corrected", pgettext_lazy("recorded game", "Corrected")
        VOIDED = "voided", pgettext_lazy("recorded game", "Voided")

    game = models.ForeignKey(RecordedGame, models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=9, choices=Kind)
    by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=time.now)
    first = models.ForeignKey(Player, models.PROTECT, related_name="+")
    second = models.ForeignKey(Player, models.PROTECT, related_name="+")
    result = models.CharField(max_length=4, choices=Result)
    played_on = models.DateField()
    # A digest of the request that reported the game, by which a repeat of it is recognised.
    request = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.game_id} {self.kind}"
