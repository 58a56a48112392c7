from typing import Any

from django.db import models
from django.utils.translation import gettext as _

from tournaments.formats.base import Format
from tournaments.formats.registry import FORMATS, listed_defaults
from tournaments.models.tournament import Tournament
from web.wording import commas


class Stage(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FINISHED = "finished"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(max_length=20)
    status = models.CharField(max_length=8, choices=Status.choices, default=Status.WAITING)

    # A value for each option that the format declares.
    options = models.JSONField(default=dict, blank=True)

    # Known from the stage's start, or earlier if the format takes the option `rounds`.
    rounds = models.PositiveIntegerField(null=True, blank=True)
    # Entry ids, best first. Frozen at the stage's start; late entries join at the end.
    seeds = models.JSONField(default=list, blank=True)
    # The ids of the entries of those whom the option `references` names, in its order.
    references = models.JSONField(default=list, blank=True)
    rounds_paired = models.PositiveIntegerField(default=0)
    # A comparison's tally when it ended. Later results and corrections do not change it.
    final_tally = models.JSONField(null=True, blank=True, editable=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="stage_once")]
        indexes = [models.Index(fields=["status"])]

    def __str__(self) -> str:
        return _("Stage {number}: {format}").format(number=self.number, format=self.rules.label)

    @property
    def rules(self) -> Format:
        return FORMATS[self.format]

    @property
    def has_trf(self) -> bool:
        """Its report lists players by their opponents, which the pairing of teams does not give."""
        return bool(self.rules.trf_report) and not self.tournament.teams

    @property
    def fixtures(self) -> Any:
        """What its format pairs: the matches, or the team matches."""
        return self.team_matches if self.tournament.teams else self.matches

    @property
    def sitting_out(self) -> Any:
        """The absences of its competitors."""
        return self.team_absences if self.tournament.teams else self.absences

    @property
    def settings(self) -> dict[str, Any]:
        """As the API lists them."""
        return {"format": self.format, **listed_defaults(), **self.options, "rounds": self.rounds}


class Round(models.Model):
    """A round's times and how it was paired. A round with neither has no row."""

    BY_HAND = "hand"

    stage = models.ForeignKey(Stage, models.CASCADE)
    number = models.PositiveIntegerField()
    starts_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    # Its matches are held back until `starts_at`.
    held = models.BooleanField(default=False)
    requested = models.BooleanField(default=False)
    # While this is ahead, a worker is computing the pairing.
    claimed_until_ms = models.BigIntegerField(default=0)
    paired_at = models.DateTimeField(null=True, blank=True)
    method = models.CharField(max_length=10, blank=True)
    # What `note` is worded from.
    note_values = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="round_once")]
        indexes = [
            models.Index(fields=["starts_at"], condition=models.Q(held=True), name="rounds_held"),
            models.Index(fields=["stage"], condition=models.Q(requested=True), name="rounds_asked"),
        ]

    def __str__(self) -> str:
        return _("Round {round}").format(round=self.number)

    @property
    def note(self) -> str:
        values = self.note_values
        if "text" in values:  # Older releases stored the sentence itself.
            return str(values["text"])
        if self.method == self.BY_HAND:
            said = [_("Paired by the organiser.")]
            if boards := values.get("rematch_boards"):
                # Translators: {boards} is one board's number, or a list of them.
                said.append(_("Rematch on board {boards}.").format(boards=commas(boards)))
            return " ".join(said)
        return self.stage.rules.round_note(self.method, values) if values else ""
