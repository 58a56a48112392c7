from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, Self
from zoneinfo import ZoneInfo

from django.apps import apps
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.models.game import new_game_id
from hosting.queries.contests import DEFAULT_MEMORY_MB
from players.models import Club, Membership, Player
from players.models.club import clubs_with_role
from tournaments.formats.registry import FORMATS
from tournaments.formats.size import MAX_ENTRIES
from tournaments.teams.rules import TeamRules
from web.kept_sql import kept_sql
from web.refusals import Refusal
from web.time import now

if TYPE_CHECKING:
    from tournaments.models.stage import Stage


def between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Venue(models.TextChoices):
    ONLINE = "online", pgettext_lazy("where a match is played", "Online")
    BOARD = "board", gettext_lazy("Over the board")


def _managed_by(user: Any) -> Q:
    return Q(organiser=user) | Q(club__in=clubs_with_role(user.pk, Membership.STAFF))


def _helped_by(user: Any) -> Q:
    in_club = Q(club__in=clubs_with_role(user.pk, Membership.HELPING))
    return Q(organiser=user) | in_club | Q(pk__in=_appointed_to(user.pk))


@kept_sql
def _appointed_to(player_id: int) -> list[models.QuerySet[Any, Any]]:
    return [Tournament.helpers.through.objects.filter(player=player_id).values("tournament")]


@kept_sql
def _taking_part_in(player_id: int) -> list[models.QuerySet[Any, Any]]:
    own = Player.objects.filter(Q(pk=player_id) | Q(owner=player_id))
    entered = apps.get_model("tournaments", "Entry").everyone.filter(player__in=own)
    led = apps.get_model("tournaments", "Team").objects.filter(captain=player_id)
    return [entered.values("tournament"), led.values("tournament")]


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def visible_to(self, user: Any) -> Self:
        """A private event shows only to those who run it, its entrants and their owners."""
        public = ~Q(access=Tournament.Access.PRIVATE)
        if user is None or not user.is_authenticated:
            return self.filter(public)
        if user.is_superuser:
            return self.all()
        return self.filter(public | _helped_by(user) | Q(pk__in=_taking_part_in(user.pk)))

    def managed_by(self, user: Any) -> Self:
        if not user.is_authenticated:
            return self.none()
        return self.all() if user.is_superuser else self.filter(_managed_by(user))

    def helped_by(self, user: Any) -> Self:
        """Those in which the user may check in and enter results."""
        if not user.is_authenticated:
            return self.none()
        return self.all() if user.is_superuser else self.filter(_helped_by(user))

    def hiding_names_from(self, user: Any) -> Self:
        """Those with `hides_names`, apart from the user's own."""
        hiding = self.filter(Q(real_names=False) | Q(real_names=None, hosting__isnull=False))
        return hiding.exclude(pk__in=self.managed_by(user))


class Tournament(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("an event's status", "Open")
        RUNNING = "running", pgettext_lazy("an event's status", "Running")
        PAUSED = "paused", pgettext_lazy("an event's status", "Paused")
        FINISHED = "finished", pgettext_lazy("an event's status", "Finished")
        CANCELLED = "cancelled", pgettext_lazy("an event's status", "Cancelled")

    class Advance(models.TextChoices):
        AUTO = "auto", "As soon as the last round is over"
        MANUAL = "manual", "When the organiser says so"

    class Access(models.TextChoices):
        OPEN = "open", "Open: anyone may enter"
        CODE = "code", "By invitation code"
        PRIVATE = "private", "Private: only those the organiser enters can see it"

    class Admits(models.TextChoices):
        BOTH = "both", gettext_lazy("Humans and bots")
        HUMANS = "humans", gettext_lazy("Humans")
        BOTS = "bots", gettext_lazy("Bots")

    id = models.CharField(primary_key=True, max_length=8, default=new_game_id, editable=False)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True, max_length=5000)
    variant = models.ForeignKey("games.Variant", models.PROTECT, related_name="tournaments")
    organiser = models.ForeignKey("players.Player", models.PROTECT, related_name="tournaments")
    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="events")
    helpers = models.ManyToManyField("players.Player", blank=True, related_name="events_helped")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.OPEN)

    venue = models.CharField(max_length=6, choices=Venue.choices, default=Venue.ONLINE)
    rated = models.BooleanField(default=True)
    # Unless the organiser chose `rated`, it follows `access`: a private event is unrated.
    rated_by_choice = models.BooleanField(default=False)
    advance = models.CharField(max_length=6, choices=Advance.choices, default=Advance.AUTO)
    initial_ms = models.PositiveBigIntegerField(null=True, blank=True, default=300_000)
    increment_ms = models.PositiveBigIntegerField(default=3000)
    move_ms = models.PositiveBigIntegerField(null=True, blank=True)
    grace_seconds = models.PositiveIntegerField(default=300, validators=between(0, 30 * 86_400))
    allow_undo = models.BooleanField(default=False)
    openings = models.JSONField(default=list, blank=True)
    # Null, or {"memory_mb", "deadline"} if the site plays the bots. See services.planning.hosting.
    hosting = models.JSONField(null=True, blank=True)
    # Null, or a value for each of `teams.rules.OPTIONS` if the formats pair teams.
    teams = models.JSONField(null=True, blank=True)
    points_win = models.FloatField(default=1, validators=between(0, 100))
    points_draw = models.FloatField(default=0.5, validators=between(0, 100))
    points_bye = models.FloatField(default=1, validators=between(0, 100))

    access = models.CharField(max_length=7, choices=Access.choices, default=Access.OPEN)
    code = models.CharField(max_length=40, blank=True)
    admits = models.CharField(max_length=6, choices=Admits.choices, default=Admits.BOTH)
    max_entries = models.PositiveIntegerField(
        null=True, blank=True, validators=between(2, MAX_ENTRIES)
    )
    max_per_owner = models.PositiveIntegerField(
        null=True, blank=True, validators=between(1, MAX_ENTRIES)
    )
    check_in = models.BooleanField(default=False)
    late_entry = models.BooleanField(default=False)
    # Whether others see a bot under the name that a roster gave. None means: unless it is hosted.
    real_names = models.BooleanField(null=True, blank=True)

    time_zone = models.CharField(max_length=64, default="UTC")
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    # Set while a pause holds a timed event's countdown. `ends_at` moves on when it resumes.
    countdown_stopped_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    current_stage = models.PositiveSmallIntegerField(default=1)
    # Every write raises this first, which also takes the event's row lock.
    revision = models.BigIntegerField(default=0)

    objects = TournamentQuerySet.as_manager()

    LIVE: ClassVar = (Status.RUNNING, Status.PAUSED)
    OVER: ClassVar = (Status.FINISHED, Status.CANCELLED)

    class Meta:
        indexes = [
            models.Index(fields=["status", "-created_at"]),
            models.Index(fields=["-created_at"]),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def shown_name(self) -> str:
        """The site names a comparison itself, in English. Any other name is its organiser's.

        It may read `stages`, so a list prefetches them.
        """
        match self.name.split():
            case [player, "against", opponent]:
                name = _("%(player)s against %(opponent)s") % {
                    "player": player,
                    "opponent": opponent,
                }
            case _:
                formats = (each for each in FORMATS.values() if each.is_comparison)
                name = next((f.label for f in formats if f.english_label == self.name), self.name)
        if name != self.name and any(FORMATS[s.format].is_comparison for s in self.stages.all()):
            return name
        return self.name

    @property
    def audience(self) -> str:
        """Who may see its games; empty for everyone."""
        return self.pk if self.access == self.Access.PRIVATE else ""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def timed(self) -> bool:
        return self.initial_ms is not None or self.move_ms is not None

    @property
    def time_left(self) -> timedelta:
        """Until `ends_at`, by the countdown."""
        left = self.ends_at and self.ends_at - (self.countdown_stopped_at or now())
        return max(left or timedelta(), timedelta())

    @property
    def hosted(self) -> bool:
        return self.hosting is not None

    @property
    def team_rules(self) -> TeamRules:
        return TeamRules(**self.teams or {})

    @property
    def competitors(self) -> Any:
        """What its formats pair and rank: the entries, or the teams."""
        return self.entered_teams if self.teams else self.entries

    @property
    def memory_mb(self) -> int:
        return self.hosting["memory_mb"] if self.hosting else DEFAULT_MEMORY_MB

    @property
    def deadline(self) -> datetime | None:
        """For submissions."""
        stored = self.hosting and self.hosting["deadline"]
        return datetime.fromisoformat(stored) if stored else None

    @property
    def hides_names(self) -> bool:
        return self.hosted if self.real_names is None else not self.real_names

    @property
    def is_for_bots(self) -> bool:
        return self.hosted or self.admits == self.Admits.BOTS

    @property
    def is_graded(self) -> bool:
        """Whether its pages offer grades."""
        if self.teams:
            return False
        return self.is_for_bots or any(stage.references for stage in self.stages.all())

    def managed_by(self, user: Any) -> bool:
        if not user.is_authenticated:
            return False
        if user.is_superuser or user.pk == self.organiser_id:
            return True
        return self.club is not None and self.club.managed_by(user)

    def helped_by(self, user: Any) -> bool:
        """Whether the user may check in and enter results, as a manager or as a helper."""
        return self.managed_by(user) or (
            Tournament.objects.helped_by(user).filter(pk=self.pk).exists()
        )

    def stage(self, number: int | None = None) -> "Stage":
        wanted = self.current_stage if number is None else number
        for stage in self.stages.all():
            if stage.number == wanted:
                return stage
        raise Refusal(
            404, "unknown_stage", _("This event has no stage {number}.").format(number=wanted)
        )
