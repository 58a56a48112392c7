from django.db import models

from tournaments import log_wording
from tournaments.models.entry import Entry
from tournaments.models.match import Match
from tournaments.models.tournament import Tournament
from web.time import now


class LogEntry(models.Model):
    """Who did what to an event. `values` name nobody, so that a closed account leaves no trace."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    at = models.DateTimeField(default=now)
    actor = models.ForeignKey(
        "players.Player", models.PROTECT, null=True, blank=True, related_name="+"
    )
    action = models.CharField(max_length=20)
    # See log_wording.LOG_KINDS.
    kind = models.CharField(max_length=20, default="text")
    values = models.JSONField(default=dict, blank=True)
    reason = models.TextField(blank=True)
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="+")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="+")
    old = models.JSONField(null=True, blank=True)
    new = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return log_wording.log_text(self.kind, self.values)

    @property
    def shown_reason(self) -> str:
        """The site's own in the reader's language, and a person's as they wrote it."""
        return self.reason if self.actor_id else log_wording.site_reason(self.reason)
