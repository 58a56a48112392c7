from django.db import models
from django.db.models import Q

from players.models import Club, Player
from tournaments.models.tournament import Tournament
from web.time import now

LONGEST_ANNOUNCEMENT = 2000


class AnnouncementQuerySet(models.QuerySet["Announcement"]):
    def shown(self) -> "AnnouncementQuerySet":
        return self.exclude(text="").select_related("author").order_by("-pk")


class Announcement(models.Model):
    """What an organiser says to an event's entrants, or to a club's members."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, null=True, related_name="announcements"
    )
    club = models.ForeignKey(Club, models.CASCADE, null=True, related_name="announcements")
    author = models.ForeignKey(Player, models.PROTECT, related_name="announcements")
    # Empty once it is taken back. The row stays, as it still counts against the day's limit.
    text = models.TextField(max_length=LONGEST_ANNOUNCEMENT, blank=True)
    created_at = models.DateTimeField(default=now)

    objects = AnnouncementQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(tournament=None, club__isnull=False)
                | Q(club=None, tournament__isnull=False),
                name="announced_to_one",
            )
        ]

    def __str__(self) -> str:
        return f"Announcement {self.pk}"
