"""Teams, and what a format pairs them in. Their players are entries, and their boards matches."""

from typing import Any

from django.db import models

from players.models import Player
from tournaments import wording
from tournaments.models.entry import Entry
from tournaments.models.match import Match, title_values
from tournaments.models.stage import Stage
from tournaments.models.tournament import Tournament, between
from web.time import now


class Team(models.Model):
    """It stands where an entry would in a stage's seeds and table, under the same field names."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entered_teams")
    name = models.CharField(max_length=60)
    seed = models.PositiveIntegerField(null=True, blank=True, validators=between(1, 1_000_000))
    # Null means the first player in the board order.
    captain = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="teams_captained"
    )
    status = models.CharField(
        max_length=12, choices=Entry.Status.choices, default=Entry.Status.ACTIVE
    )
    left_stage = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "name"], name="team_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        return self.name

    plain_label = label

    @property
    def is_active(self) -> bool:
        return self.status == Entry.Status.ACTIVE

    @property
    def players(self) -> list[Entry]:
        """In board order. Prefetch `members__player` for many teams."""
        return sorted(self.members.all(), key=lambda entry: (entry.board_order, entry.pk))

    @property
    def acting_captain(self) -> Player | None:
        """The one appointed, or else the first player who has not left."""
        if self.captain and self.captain.is_active:
            return self.captain
        return next((entry.player for entry in self.players if entry.is_active), None)

    def is_led_by(self, user: Any) -> bool:
        """The owner of a bot that is captain leads the team too."""
        captain = self.acting_captain if user.is_authenticated else None
        return captain is not None and user.pk in (captain.pk, captain.owner_id)


class TeamMatch(models.Model):
    """One pairing of two teams. Its result is always worked out from its boards."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="team_matches")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="team_matches", db_index=False)
    bracket = models.CharField(max_length=12, choices=Match.Bracket.choices)
    group = models.PositiveSmallIntegerField(default=0)
    round = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    step = models.PositiveIntegerField()
    # Team ids. None is not known yet; a bye has one.
    lineup = models.JSONField()
    # The place in `lineup` of the team that moves first on the odd boards.
    first_side = models.PositiveSmallIntegerField(default=0)

    # Not stored: set by queries.team_scores, and named as in `Match`.
    results: tuple[str | None, ...] = ()
    outcome = decided_by = status = ""
    winner_id: int | None = None

    class Meta:
        verbose_name_plural = "team matches"
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "round", "bracket", "number"], name="team_match_once"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_bye(self) -> bool:
        return len(self.lineup) == 1

    @property
    def has_two_teams(self) -> bool:
        return not self.is_bye and None not in self.lineup

    @property
    def begun(self) -> bool:
        """A board has begun, or a captain has reported that it was played."""
        report = getattr(self, "report", None)
        reported = report is not None and report.disputed_at is None
        return reported or any(board.begun for board in self.boards.all())

    @property
    def title_values(self) -> dict[str, Any]:
        return title_values(self)

    @property
    def round_title(self) -> str:
        return wording.round_title(self.title_values)

    @property
    def title(self) -> str:
        return wording.match_title(self.title_values)


class Selection(models.Model):
    """The line-up that a captain chose for a round. Without one, the first players play."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="selections", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="selections")
    # As in `Match.step`.
    step = models.PositiveIntegerField()
    entries = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "stage", "step"], name="selection_once")
        ]

    def __str__(self) -> str:
        return f"{self.team} in round {self.step}"


class TeamAbsence(models.Model):
    """As `Absence`, whose field names it keeps so that the same code reads both."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="team_absences")
    entry = models.ForeignKey(Team, models.CASCADE, related_name="absences")
    round = models.PositiveIntegerField()
    points = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stage", "round", "entry"], name="team_absence_once")
        ]

    def __str__(self) -> str:
        return f"{self.entry} in round {self.round}"


class Report(models.Model):
    """Results that one captain gave, which count for nothing until the other confirms them."""

    team_match = models.OneToOneField(TeamMatch, models.CASCADE, related_name="report")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    by = models.ForeignKey(Player, models.PROTECT, related_name="team_reports")
    # By the board's number, as text: a result for each game, as in `Match.results`.
    results = models.JSONField()
    created_at = models.DateTimeField(default=now)
    disputed_at = models.DateTimeField(null=True, blank=True)
    objection = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return f"Report of {self.team_match}"
