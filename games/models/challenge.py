import secrets

from django.db import models
from django.db.models import Q

from games.models.actor import Actor
from games.models.clock import Clock, stored_clock
from games.models.game import Game
from games.models.labels import guest_label
from games.models.variant import Variant
from players.models import Player
from web import time


def new_challenge_id() -> str:
    """Whoever knows an invitation's id may take its seat, so it cannot be guessed."""
    return secrets.token_hex(8)


class ChallengeManager(models.Manager["Challenge"]):
    def open(self) -> models.QuerySet["Challenge"]:
        return self.filter(status=Challenge.Status.OPEN, expires_ms__gt=time.now_ms())

    def whole(self, challenges: models.QuerySet["Challenge"]) -> models.QuerySet["Challenge"]:
        """These challenges with all that showing them needs, in two queries."""
        parties = models.Prefetch("parties", Party.objects.select_related("player"))
        return challenges.select_related("variant").prefetch_related(parties)


class Challenge(models.Model):
    """A game that starts once each of its parties has joined."""

    class Kind(models.TextChoices):
        CHALLENGE = "challenge"  # to named players
        SEEK = "seek"  # listed for anyone
        INVITE = "invite"  # for whoever has the link

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        CANCELLED = "cancelled"
        EXPIRED = "expired"

    id = models.CharField(primary_key=True, max_length=16, default=new_challenge_id)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.OPEN)
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    initial_ms = models.BigIntegerField(null=True)
    increment_ms = models.BigIntegerField(default=0)
    move_ms = models.BigIntegerField(null=True)
    rated = models.BooleanField(default=False)
    rematch_of = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    decline_reason = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=time.now)
    expires_ms = models.BigIntegerField()

    objects = ChallengeManager()

    class Meta:
        indexes = [models.Index(fields=["status", "expires_ms"])]
        constraints = [
            models.UniqueConstraint(
                fields=["rematch_of"],
                condition=Q(status__in=["open", "accepted"]),
                name="rematch_once",
            )
        ]

    def __str__(self) -> str:
        return self.id

    @property
    def state(self) -> str:
        """The status, without waiting for the sweep to notice an expiry."""
        lapsed = self.status == self.Status.OPEN and self.expires_ms <= time.now_ms()
        return self.Status.EXPIRED.value if lapsed else self.status

    @property
    def clock(self) -> Clock | None:
        return stored_clock(self.initial_ms, self.increment_ms, self.move_ms)

    @property
    def maker(self) -> "Party":
        return self.parties.all()[0]

    def parties_of(self, actor: Actor) -> list["Party"]:
        return [party for party in self.parties.all() if party.is_(actor)]


class Party(models.Model):
    """One per seat of the game to be. The first made the challenge."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="parties", db_index=False)
    order = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    guest_key = models.CharField(max_length=64, blank=True, db_index=True)
    guest_label = models.CharField(max_length=100, blank=True)
    invited = models.BooleanField(default=False)  # by name, so that nobody else may stand in
    joined = models.BooleanField(default=False)
    seat = models.PositiveSmallIntegerField(null=True)  # null: drawn by lot
    symbol = models.CharField(max_length=16, blank=True)
    # The challenge was declined while this party waited for it, and they have not seen that yet.
    untold = models.BooleanField(default=False)
    # This party has blocked another, and is not told of the challenge. See services.lobby.blocks.
    muted = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["order"]
        constraints = [models.UniqueConstraint(fields=["challenge", "order"], name="party_once")]

    def __str__(self) -> str:
        return self.player.distinct_label if self.player else guest_label(self.guest_label)

    @property
    def vacant(self) -> bool:
        return not (self.invited or self.joined)

    def is_(self, actor: Actor) -> bool:
        if self.player_id is not None:
            return self.player_id == actor.player_id
        return bool(self.guest_key) and self.guest_key == actor.guest_key
