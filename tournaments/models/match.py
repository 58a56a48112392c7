from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy, pgettext_lazy

from tournaments import wording
from tournaments.models.entry import Entry
from tournaments.models.stage import Stage
from tournaments.models.tournament import Tournament, Venue
from tournaments.scoring.match_score import MatchRules


class Match(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        PLAYING = "playing"
        FINISHED = "finished"

    class Bracket(models.TextChoices):
        MAIN = "main", gettext_lazy("Main bracket")
        THIRD_PLACE = "third_place", pgettext_lazy("a knockout's round", "Third place")
        WINNERS = "winners", gettext_lazy("Winners' bracket")
        LOSERS = "losers", gettext_lazy("Losers' bracket")
        GRAND_FINAL = "grand_final", gettext_lazy("Grand final")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="matches")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="matches", db_index=False)
    bracket = models.CharField(max_length=12, choices=Bracket.choices, default=Bracket.MAIN)
    group = models.PositiveSmallIntegerField(default=0)
    round = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    # The Round whose times apply. It differs from `round` only where brackets run side by side.
    step = models.PositiveIntegerField()
    # Entry ids in the seat order of game 1. None is not known yet; a bye has one.
    lineup = models.JSONField()
    venue = models.CharField(max_length=6, choices=Venue.choices)
    status = models.CharField(max_length=8, choices=Status.choices)
    # A board shares the position of its team match. `board` counts from 1, and is 0 without teams.
    team_match = models.ForeignKey(
        "TeamMatch", models.CASCADE, null=True, blank=True, related_name="boards"
    )
    board = models.PositiveSmallIntegerField(default=0)

    # One per game, in the notation of scoring.results; None where a game has no result.
    results = models.JSONField(default=list, blank=True)
    live_number = models.PositiveSmallIntegerField(null=True, blank=True)
    outcome = models.CharField(max_length=16, blank=True)
    winner = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="+")
    decided_by = models.CharField(max_length=12, blank=True)
    # All its results come from a withdrawal, so undoing it loses nothing that anyone did.
    walkover = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True, blank=True)

    grace_used_ms = models.BigIntegerField(default=0)
    grace_since_ms = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "round", "bracket", "number", "board"], name="match_once"
            )
        ]
        indexes = [
            models.Index(fields=["stage", "status", "step"]),
            models.Index(
                fields=["grace_since_ms"],
                condition=models.Q(grace_since_ms__isnull=False),
                name="matches_in_grace",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_bye(self) -> bool:
        return len(self.lineup) == 1

    @property
    def begun(self) -> bool:
        return self.live_number is not None or (bool(self.results) and not self.walkover)

    @property
    def relayed(self) -> bool:
        """Whether an arbiter is entering the moves of one of its games, live."""
        return self.live_number is not None and self.venue == Venue.BOARD

    @property
    def rules(self) -> MatchRules:
        options = self.stage.options
        return MatchRules(
            len(self.lineup),
            options["games_per_match"],
            self.stage.rules.eliminates and not self.board,
            options.get("playoff_games", 0),
        )

    @property
    def title_values(self) -> dict[str, Any]:
        return title_values(self) | ({"board": self.board} if self.board else {})

    @property
    def table(self) -> str:
        """Where it is played in the hall: `7`, or `2.3` for board 3 of the second team match."""
        return f"{self.number}.{self.board}" if self.board else str(self.number)

    @property
    def round_title(self) -> str:
        return wording.round_title(self.title_values)

    @property
    def title(self) -> str:
        return wording.match_title(self.title_values)


def title_values(match: Any) -> dict[str, Any]:
    """For a match or a team match."""
    kind, stage = match.bracket, match.stage
    if kind == Match.Bracket.GRAND_FINAL and match.round > 1:
        kind = "second_grand_final"
    elif kind == Match.Bracket.MAIN and stage.rules.eliminates:
        from_the_end = {0: "final", 1: "semi_final", 2: "quarter_final"}
        kind = from_the_end.get((stage.rounds or 0) - match.round, kind)
    return {"kind": kind, "round": match.round, "number": match.number}


class MatchGame(models.Model):
    """Ties a game to its place in a match. A forfeit without play has no such row."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="games", db_index=False)
    number = models.PositiveSmallIntegerField()
    game = models.OneToOneField("games.Game", models.PROTECT, related_name="match_game")
    # A voided game keeps its row until it is replayed: a new ruling then revives the same game,
    # in its old place in the rating ledger.
    void = models.BooleanField(default=False)

    # Where the player in each seat began. It is not stored: store.load_match_game sets it.
    starting_seats: list[int]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="match_game_once")]

    def __str__(self) -> str:
        return f"Game {self.number + 1}"


class Booking(models.Model):
    """A player's part in a match that is not over. The scheduler reads only these."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="bookings", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="bookings")
    player = models.ForeignKey("players.Player", models.PROTECT, related_name="bookings")
    ready_at_ms = models.BigIntegerField(null=True, blank=True)
    # Which of the player's `max_games` places the match holds. Being unique, it keeps two events
    # from taking the last place at once.
    slot = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["match", "entry"], name="booking_once"),
            models.UniqueConstraint(
                fields=["player", "slot"], condition=models.Q(slot__isnull=False), name="slot_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.entry} in {self.match}"
