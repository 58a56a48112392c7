from django.db import models

from players.models import Club, Membership, Player
from web import time


class Application(models.Model):
    """A membership to which only one side has agreed so far. It gives neither side any right."""

    class Kind(models.TextChoices):
        INVITATION = "invitation"  # waits for the player
        REQUEST = "request"  # waits for the staff
        DECLINED = "declined"  # an invitation, kept so that the club cannot send it again

    club = models.ForeignKey(Club, models.CASCADE, related_name="applications")
    player = models.ForeignKey(Player, models.CASCADE, related_name="applications")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    role = models.CharField(
        max_length=10, choices=Membership.Role.choices, default=Membership.Role.MEMBER
    )
    created_at = models.DateTimeField(default=time.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "player"], name="applies_once")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.player} to {self.club}"
