"""Results, and the running totals that keep statistics quick however many games there are.

All of it follows from the games: `inarow verify` compares, `inarow rebuild-ratings` rebuilds.
"""

from django.db import models
from django.utils.translation import pgettext_lazy

from games.models import Game
from ratings.maths.score import Score
from ratings.models.competitor import Competitor
from ratings.models.ledger import Pool

GAMES = models.F("wins") + models.F("draws") + models.F("losses")


class Result(models.Model):
    """How a game went for one seat, as last counted. Ids run in the order games were counted."""

    class Outcome(models.TextChoices):
        WIN = "win", pgettext_lazy("result of a game", "Win")
        DRAW = "draw", pgettext_lazy("result of a game", "Draw")
        LOSS = "loss", pgettext_lazy("result of a game", "Loss")
        UNPLAYED = "unplayed", pgettext_lazy("result of a game", "Unplayed")

    game = models.ForeignKey(Game, models.PROTECT, db_index=False, related_name="+")
    pool = models.ForeignKey(Pool, models.CASCADE, db_index=False)
    seat = models.SmallIntegerField()
    # Null for a guest.
    competitor = models.ForeignKey(Competitor, models.PROTECT, null=True, db_index=False)
    # Set in games of two seats only.
    opponent = models.ForeignKey(
        Competitor, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    version = models.TextField()
    outcome = models.CharField(max_length=8, choices=Outcome)
    place = models.SmallIntegerField()
    rated = models.BooleanField()
    # Whether the game counts in the site's statistics, provided that it is public.
    counted = models.BooleanField(db_default=True)
    # Whether strength fits take it: that of its event, and if `counted`, that of its variant.
    compared = models.BooleanField()
    event = models.TextField()
    audience = models.TextField()
    # These are kept because moves can be attached to a result later, and the totals must then lose
    # just what was added. `opening` is one of the 26, from 1, in a variant with a procedure.
    starting_seat = models.SmallIntegerField(db_default=0)
    length = models.SmallIntegerField(db_default=0)
    first_row = models.SmallIntegerField(null=True)
    first_col = models.SmallIntegerField(null=True)
    opening = models.SmallIntegerField(db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="one_result_per_seat")]
        indexes = [
            # It holds every column the history filters by, so no filter has to read the table.
            models.Index(
                fields=[
                    "competitor",
                    "id",
                    "pool",
                    "seat",
                    "opponent",
                    "outcome",
                    "rated",
                    "audience",
                ],
                name="history",
            ),
            models.Index(fields=["competitor", "opponent", "pool"], name="history_by_opponent"),
        ]

    def __str__(self) -> str:
        return f"{self.game_id}, seat {self.seat}: {self.outcome}"


class Totals(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, db_index=False)
    wins = models.IntegerField()
    draws = models.IntegerField()
    losses = models.IntegerField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses}"

    @property
    def record(self) -> Score:
        return Score(self.wins, self.draws, self.losses)


class SeatTotals(Totals):
    """A player's public games from one seat."""

    KEY = ("competitor_id", "pool_id", "seat")
    # The seat of a result that was entered without moves, where the players may have swapped.
    UNKNOWN = -1

    competitor = models.ForeignKey(Competitor, models.CASCADE, db_index=False)
    seat = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["competitor", "pool", "seat"], name="one_record")
        ]


class Rivalry(Totals):
    """A player's public games against one opponent."""

    KEY = ("competitor_id", "pool_id", "opponent_id")

    competitor = models.ForeignKey(Competitor, models.CASCADE, db_index=False)
    opponent = models.ForeignKey(Competitor, models.CASCADE, db_index=False, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["competitor", "pool", "opponent"], name="one_rivalry")
        ]
        indexes = [models.Index("competitor", "pool", GAMES.desc(), "id", name="most_played")]


class PairTotals(Totals):
    """The results of whoever began in the earlier seat, by version: what a strength fit reads."""

    KEY = ("pool_id", "event", "first_id", "second_id", "first_version", "second_version")

    # Empty for all of the variant's public games.
    event = models.TextField()
    first = models.ForeignKey(Competitor, models.CASCADE, db_index=False, related_name="+")
    second = models.ForeignKey(Competitor, models.CASCADE, db_index=False, related_name="+")
    first_version = models.TextField()
    second_version = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pool", "event", "first", "second", "first_version", "second_version"],
                name="one_pairing",
            )
        ]


class FirstMove(Totals):
    """The first seat's results in public games, by the cell of the first stone."""

    KEY = ("pool_id", "row", "col")

    row = models.SmallIntegerField()
    col = models.SmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "row", "col"], name="one_cell")]


class Ending(Totals):
    """One seat's results in public games of one length; 0 where that is not known."""

    KEY = ("pool_id", "seat", "length")

    seat = models.SmallIntegerField()
    length = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pool", "seat", "length"], name="one_ending")
        ]


class OpeningTotals(Totals):
    """Black's or the opener's results in a variant with a procedure, by opening; 0 for no name."""

    KEY = ("pool_id", "opening", "of_opener")

    opening = models.SmallIntegerField()
    of_opener = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pool", "opening", "of_opener"], name="one_opening")
        ]


class Streak(models.Model):
    """A player's runs of equal results in public games."""

    pool = models.ForeignKey(Pool, models.CASCADE, db_index=False)
    competitor = models.ForeignKey(Competitor, models.CASCADE, db_index=False)
    outcome = models.CharField(max_length=8, choices=Result.Outcome)
    length = models.IntegerField()
    most_wins = models.IntegerField()
    most_losses = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competitor", "pool"], name="one_streak")]

    def __str__(self) -> str:
        return f"{self.length} x {self.outcome}"


class Fit(models.Model):
    """The last strength fit of a variant or an event."""

    pool = models.ForeignKey(Pool, models.CASCADE, db_index=False)
    event = models.TextField()
    # Rises whenever the pairings change; the figures are up to date when `fitted` equals it.
    revision = models.BigIntegerField()
    fitted = models.BigIntegerField(db_default=0)
    # The slower a fit, the longer the next waits, so a busy site does not refit without pause.
    rests_until_ms = models.BigIntegerField(db_default=0)
    figures = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "pool"], name="one_fit")]

    def __str__(self) -> str:
        return self.event or str(self.pool)
