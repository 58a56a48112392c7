"""Puzzles, the attempts at them, and the results that make a puzzle rating."""

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games import rules
from games.models import Game, Variant
from players.models import Player
from web import time


class PuzzleQuerySet(models.QuerySet["Puzzle"]):
    def offered(self) -> "PuzzleQuerySet":
        """A puzzle follows its game, so one that is voided or taken back takes its puzzle along."""
        public = Q(game__audience="", game__status=Game.Status.FINISHED)
        return self.filter(Q(game=None) | public)


class Puzzle(models.Model):
    """A position in which the seat on turn wins by force, in `length` moves and no fewer."""

    variant = models.ForeignKey(Variant, models.PROTECT, related_name="+")
    # Null for the puzzles that every site starts with.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    moves = models.JSONField()  # [row, col], from the empty board
    solution = models.JSONField()  # the best play of both seats, up to the winning stone
    length = models.PositiveSmallIntegerField()
    digest = models.BigIntegerField(unique=True)  # of the position, up to symmetry
    daily_from = models.DateField()  # the first day on which it can be the daily puzzle
    rating = models.FloatField()
    result_count = models.PositiveIntegerField(default=0)

    objects = PuzzleQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Puzzle {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("puzzle", args=[self.pk])

    @property
    def to_move(self) -> int:
        return len(self.moves) % 2

    def after(self, line: list[list[int]]) -> rules.Game:
        return rules.Game.replay(self.variant.rules, [*self.moves, *line])


class ExaminedGame(models.Model):
    """A game that has been searched for a puzzle, or is being searched."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return self.game_id


class Attempt(models.Model):
    """How far a player, or a visitor's browser, has come with a puzzle. A retry reuses the row."""

    class Status(models.TextChoices):
        PLAYING = "playing"
        SOLVED = "solved"
        FAILED = "failed"

    class Verdict(models.TextChoices):
        JUDGING = "judging"
        BEST = "best"
        SLOWER = "slower"
        UNPROVED = "unproved"
        UNJUDGED = "unjudged"
        WRONG = "wrong"

    puzzle = models.ForeignKey(Puzzle, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    guest_key = models.CharField(max_length=64, blank=True)
    seq = models.PositiveIntegerField(default=0)  # Every change compares and raises it.
    status = models.CharField(max_length=8, choices=Status.choices, default=Status.PLAYING)
    rated = models.BooleanField()  # whether its ending will be a Result
    line = models.JSONField(default=list)  # the accepted moves and the replies to them
    # The best play from here. It is empty where the win is too long to measure.
    plan = models.JSONField(default=list)
    # The last move that was sent, what was made of it, and the reply that refutes a wrong one.
    move = models.JSONField(null=True)
    verdict = models.CharField(max_length=8, choices=Verdict.choices, blank=True)
    refutation = models.JSONField(null=True)
    changed_at = models.DateTimeField(default=time.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["puzzle", "player"], name="attempt_once"),
            models.UniqueConstraint(
                fields=["guest_key", "puzzle"], condition=Q(player=None), name="guest_attempt_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Attempt at {self.puzzle_id}"

    @property
    def over(self) -> bool:
        return self.status != self.Status.PLAYING

    @property
    def moves_left(self) -> int | None:
        return (len(self.plan) + 1) // 2 or None


class PuzzleResult(models.Model):
    """How a rated attempt ended. A player's last result holds their puzzle rating."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    puzzle = models.ForeignKey(Puzzle, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()  # counts the player's results from 1
    solved = models.BooleanField()
    puzzle_rating = models.FloatField()  # as it was then
    before = models.FloatField()
    after = models.FloatField()
    at = models.DateTimeField(default=time.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "number"], name="puzzle_result_in_order"),
            models.UniqueConstraint(fields=["puzzle", "player"], name="puzzle_result_once"),
        ]

    def __str__(self) -> str:
        return f"Result {self.number} of {self.player_id}"
