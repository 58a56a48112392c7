from datetime import date

from django.db import models

from tournaments import recurrence
from tournaments.models.tournament import Tournament


class Repeat(models.Model):
    """The rule by which an event recurs. Each new event is a copy of the latest one."""

    # Each new event is called this, with its date.
    name = models.CharField(max_length=100)
    every = models.CharField(max_length=13, choices=list(recurrence.PERIODS.items()))
    # The day that sets the pattern, and the start on the wall clock of the latest event's zone.
    first_day = models.DateField()
    time = models.TimeField()
    until = models.DateField(null=True, blank=True)
    # Days, in ISO 8601, that get no event.
    skipped = models.JSONField(default=list, blank=True)
    with_entries = models.BooleanField(default=False)
    # The day of the last event made. It stays if that event is deleted, so no day gets a second.
    last_day = models.DateField()
    # When the next event is to be made. Null once the repeat has ended.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    # How many of its events in a row have had no game.
    unattended = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def rule(self) -> recurrence.Rule:
        skipped = frozenset(map(date.fromisoformat, self.skipped))
        return recurrence.Rule(self.every, self.first_day, self.time, self.until, skipped)

    def latest(self) -> "Occurrence | None":
        return self.occurrences.select_related("tournament").order_by("-day").first()


class Occurrence(models.Model):
    """One event of a repeat, with the day that it was made for."""

    tournament = models.OneToOneField(
        Tournament, models.CASCADE, primary_key=True, related_name="occurrence"
    )
    repeat = models.ForeignKey(Repeat, models.CASCADE, related_name="occurrences")
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repeat", "day"], name="occurrence_once")]

    def __str__(self) -> str:
        return f"{self.repeat} on {self.day}"
