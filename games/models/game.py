import secrets
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.models.variant import Variant
from players.models import Player
from web import time

# The reasons for which a hosted bot's program loses a game.
FAULTS = ("crash", "illegal_move", "memory", "timeout")
_ID_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789"


def new_game_id() -> str:
    number, size = secrets.randbits(64), len(_ID_ALPHABET)
    return "".join(_ID_ALPHABET[number // size**place % size] for place in range(8))


class Game(models.Model):
    """A game as it stands. games.storage reads and writes the columns that play changes."""

    class Status(models.TextChoices):
        PLAYING = "playing"
        FINISHED = "finished"
        ABORTED = "aborted"

    class Source(models.TextChoices):
        PLAYED = "played"
        REPORTED = "reported"
        IMPORTED = "imported"

    class Unrated(models.TextChoices):
        CASUAL = "casual", _("It is a casual game.")
        HOUSE = "house_player", _("The computer has a seat.")
        GUEST = "guest", _("A guest has a seat.")
        SAME_PERSON = "same_person", _("Two seats belong to one person.")
        OWN_DUEL = "own_duel", _("It is part of a duel between one person's bots.")
        HINT = "hint", _("A player took a hint.")
        FORFEIT = "forfeit", _("It was forfeited.")
        NO_MOVE = "no_move", _("A player never made a move.")
        ABORTED = "aborted", _("It was aborted.")
        VOIDED = "voided", _("The organiser voided it.")
        REPEAT = "repeat", _("It repeats another game of the same players, move for move.")
        IMPORTED = "imported", _("It was imported.")

    class Counts(models.TextChoices):
        """Which figures an ended game is evidence for, the widest first."""

        SITE = "site"
        EVENT = "event"  # only its own event's Strength, or a comparison's verdict
        NOWHERE = "nowhere"

    id = models.CharField(primary_key=True, max_length=8, default=new_game_id, editable=False)
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="games", db_index=False)
    source = models.CharField(max_length=10, choices=Source.choices, default=Source.PLAYED)
    created_by = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=time.now)
    ended_at = models.DateTimeField(null=True)

    # Set by the game's creator and opaque here. An empty audience is the public.
    event = models.CharField(max_length=40, blank=True)
    audience = models.CharField(max_length=40, blank=True)
    allow_undo = models.BooleanField(default=True)
    allow_abort = models.BooleanField(default=True)
    opening_length = models.PositiveSmallIntegerField(default=0)

    # Every write compares and raises `revision`; `seq` is the public count and skips offers.
    revision = models.PositiveIntegerField(default=0)
    seq = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.PLAYING)
    paused = models.BooleanField(default=False)
    moves = models.JSONField(default=list)  # [row, col], or null for a pass
    # Each step, as a [row, col] or a choice. It stays empty in a variant that has no choices.
    step_log = models.JSONField(default=list)
    actors = models.TextField(default="")  # A digit for each step: its Move's `actor`.
    drop_outs = models.JSONField(default=list)  # [stones played, seat, reason]
    offers = models.JSONField(default=dict)  # kind: the seats that agree, its maker first

    # Derived from the moves, so that reading a game never replays it.
    board = models.JSONField(default=list)
    forbidden = models.JSONField(default=list)
    to_move = models.PositiveSmallIntegerField(null=True)
    mover = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)

    initial_ms = models.BigIntegerField(null=True)
    increment_ms = models.BigIntegerField(default=0)
    move_ms = models.BigIntegerField(null=True)
    left_ms = models.JSONField(default=list)  # by seat, as of the start of this turn
    used_ms = models.JSONField(default=list)
    # Without a deadline, as while paused or on a hosted seat's turn, `turn_started_ms` holds the
    # time spent on the turn so far instead.
    turn_started_ms = models.BigIntegerField(default=0)
    deadline_ms = models.BigIntegerField(null=True)

    winner = models.PositiveSmallIntegerField(null=True)
    reason = models.CharField(max_length=20, blank=True)
    line = models.JSONField(default=list)

    rated = models.BooleanField(default=False)
    unrated_reason = models.CharField(max_length=20, choices=Unrated.choices, blank=True)
    # The reason that holds whatever the result, and so survives a correction.
    always_unrated = models.CharField(max_length=20, choices=Unrated.choices, blank=True)
    # Both are set as the game ends, by games.services.play.evidence.
    counts = models.CharField(
        max_length=8, choices=Counts.choices, default=Counts.SITE, db_default=Counts.SITE
    )
    digest = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["created_at"]),
            models.Index(fields=["status", "created_at"]),
            models.Index(fields=["variant", "created_at"]),
            models.Index(fields=["event", "created_at"]),
            models.Index(
                fields=["deadline_ms"], condition=Q(deadline_ms__isnull=False), name="game_deadline"
            ),
            models.Index(fields=["mover"], condition=Q(mover__isnull=False), name="game_mover"),
            models.Index(
                fields=["digest", "counts"], condition=Q(digest__isnull=False), name="game_digest"
            ),
        ]

    def __str__(self) -> str:
        return self.id


class Seat(models.Model):
    """A colour and whoever holds it now. Seat 0 is Black."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField()
    # The index at which this player began. It identifies them in the game if they change seats.
    starting_seat = models.PositiveSmallIntegerField()
    controller = models.CharField(max_length=8, default=Player.Controller.CLIENT.value)
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="seats", db_index=False
    )
    guest_key = models.CharField(max_length=64, blank=True)
    label = models.CharField(max_length=100)
    symbol = models.CharField(max_length=16)
    version = models.CharField(max_length=64, blank=True)
    place = models.PositiveSmallIntegerField(null=True)
    active = models.BooleanField(default=False)  # in a running game, and not dropped out
    # Copied from the game, so that a player's history is one index range.
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="+", db_index=False)
    started_at = models.DateTimeField(default=time.now)

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["game", "index"], name="seat_once")]
        indexes = [
            models.Index(fields=["player", "started_at"]),
            models.Index(fields=["player", "variant", "started_at"]),
            models.Index(fields=["player", "game"], condition=Q(active=True), name="seat_active"),
            models.Index(fields=["guest_key"], condition=Q(active=True), name="seat_active_guest"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.index}"


class Move(models.Model):
    """One step: a cell or a choice. Append-only: an undo marks it and removes nothing."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="records", db_index=False)
    seq = models.PositiveIntegerField()  # the `seq` that the move answered
    actor = models.PositiveSmallIntegerField()  # who took the step, by their `starting_seat`
    seat = models.PositiveSmallIntegerField()  # the stone's colour, or the chooser's until then
    row = models.PositiveSmallIntegerField(null=True)
    col = models.PositiveSmallIntegerField(null=True)
    choice = models.CharField(max_length=16, blank=True, default="")
    spent_ms = models.BigIntegerField(default=0)  # since the turn began
    gained_ms = models.BigIntegerField(default=0)  # the increment, which an undo takes back
    taken_back = models.PositiveIntegerField(null=True)  # the `seq` that the undo answered

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seq"], name="move_once")]

    def __str__(self) -> str:
        return f"{self.game_id} #{self.seq}"

    @property
    def step(self) -> Any:
        return self.choice or (self.row, self.col)


class Ruling(models.Model):
    """Append-only: a result set by a person. The last one is the game's outcome."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="rulings")
    by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=time.now)
    note = models.TextField(blank=True)
    # Each is {"status", "winner", "reason", "places"}, with the players by their starting seats.
    old = models.JSONField()
    new = models.JSONField()

    def __str__(self) -> str:
        return f"Ruling on {self.game_id}"


class Viewer(models.Model):
    """Lets a player see the games of an audience that is not the public."""

    audience = models.CharField(max_length=40)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "audience"], name="viewer_once")]

    def __str__(self) -> str:
        return f"{self.player_id} sees {self.audience}"
