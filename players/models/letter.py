from django.db import models

from players.models.player import Player


class Letter(models.Model):
    """An email to a player. It is worded only as it is sent, so no row holds a link's secret."""

    NOTIFICATIONS = "notifications"  # the kind that gathers them; each other kind brings a link

    player = models.ForeignKey(Player, models.CASCADE, related_name="letters")
    kind = models.CharField(max_length=40)  # names its template, players/mail/KIND.txt
    email = models.EmailField()
    # The same at every attempt, so that a letter which arrives twice is shown once.
    message_id = models.CharField(max_length=320)
    # What its writer keeps from the first attempt, so that the next says the same.
    content = models.JSONField(default=dict, db_default={}, blank=True)
    created_at = models.DateTimeField(db_index=True)
    # The next attempt. Null once it has been sent or given up.
    due_at = models.DateTimeField(null=True, db_index=True)
    sent_at = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} letter {self.pk}"
