from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.game import new_game_id
from players.models import Club
from tournaments.models.tournament import Tournament, between
from web.time import now

MAX_EVENTS = 200


def usual_place_points() -> list[float]:
    return [25, 18, 15, 12, 10, 8, 6, 4, 2, 1]


class SeriesQuerySet(models.QuerySet["Series"]):
    def managed_by(self, user: Any) -> Self:
        if not user.is_authenticated:
            return self.none()
        if user.is_superuser:
            return self.all()
        return self.filter(Q(organiser=user, club=None) | Q(club__in=Club.objects.managed_by(user)))

    def visible_to(self, user: Any) -> Self:
        """A series shows to those who run it, and to whoever may see one of its events."""
        seen = Series.tournaments.through.objects.filter(
            tournament__in=Tournament.objects.visible_to(user)
        )
        return self.filter(
            Q(pk__in=seen.values("series")) | Q(pk__in=Series.objects.managed_by(user))
        )

    def home_to(self, t: Tournament) -> Self:
        """Those that count the event and are its organiser's or its club's.

        Any organiser may add up public events, but only these series speak for the event.
        """
        ours = Q(organiser=t.organiser_id) | Q(club=t.club_id, club__isnull=False)
        return self.filter(ours, tournaments=t)


class Series(models.Model):
    """Events that add up to one table. The table itself is derived: see queries.season.table."""

    class Scoring(models.TextChoices):
        POINTS = "points", "The points scored in each event"
        PLACES = "places", "Points for the place in each event"

    id = models.CharField(primary_key=True, max_length=8, default=new_game_id, editable=False)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True, max_length=5000)
    organiser = models.ForeignKey("players.Player", models.PROTECT, related_name="series")
    club = models.ForeignKey(Club, models.SET_NULL, null=True, blank=True, related_name="series")
    tournaments = models.ManyToManyField(Tournament, blank=True, related_name="series")
    scoring = models.CharField(max_length=6, choices=Scoring.choices, default=Scoring.POINTS)
    # From first place down. Later places score nothing.
    place_points = models.JSONField(default=usual_place_points)
    # How many of each player's events count; null for all.
    best = models.PositiveIntegerField(null=True, blank=True, validators=between(1, MAX_EVENTS))
    created_at = models.DateTimeField(default=now)

    objects = SeriesQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "series"
        ordering = ["-created_at", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])

    def managed_by(self, user: Any) -> bool:
        return Series.objects.managed_by(user).filter(pk=self.pk).exists()
