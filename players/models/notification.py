import secrets

from django.db import models
from django.db.models import Q

from players.models.letter import Letter
from players.models.player import Player
from web import time


class Notification(models.Model):
    """Something that a person is told. Its kind words it: see players.notifications."""

    player = models.ForeignKey(
        Player, models.CASCADE, null=True, related_name="notifications", db_index=False
    )
    guest_key = models.CharField(max_length=64, blank=True, db_index=True)
    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=40)  # the id of what it is about
    # Tells one notification about a subject from the next, such as a new time for a round.
    occasion = models.CharField(max_length=100, blank=True)
    values = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=time.now, db_index=True)
    read_at = models.DateTimeField(null=True)
    # When it may go into a letter. Null if it is in one, or is not to be mailed.
    mail_at = models.DateTimeField(null=True)
    # When it must go into one, however recent the last letter is.
    mail_by = models.DateTimeField(null=True)
    letter = models.ForeignKey(Letter, models.SET_NULL, null=True, related_name="notifications")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "kind", "subject", "occasion"], name="notification_once"
            )
        ]
        indexes = [
            models.Index(fields=["subject", "kind"], name="notifications_about"),
            models.Index(
                fields=["mail_at"], condition=Q(mail_at__isnull=False), name="notifications_to_mail"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Preferences(models.Model):
    """How a person wants to be told. One who has changed nothing has no row."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="preferences"
    )
    # Off, it overrules `levels`, so an unsubscription also holds for kinds that are added later.
    mail = models.BooleanField(default=True)
    levels = models.JSONField(default=dict, blank=True)  # by kind, where the person chose one
    # Goes into the calendar's secret address, so that a new salt ends the old address.
    calendar_salt = models.CharField(max_length=32, blank=True)

    class Meta:
        verbose_name_plural = "preferences"

    def __str__(self) -> str:
        return f"Preferences of {self.player}"

    @classmethod
    def reset_calendar(cls, player: Player) -> None:
        salt = {"calendar_salt": secrets.token_hex(16)}
        player.preferences, _ = cls.objects.update_or_create(salt, player=player)
