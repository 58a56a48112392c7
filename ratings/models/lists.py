"""Rating lists that organisers keep over chosen events, apart from the site's own ratings."""

import datetime
from collections.abc import Iterator
from typing import Any, ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.query import ModelIterable
from django.urls import reverse
from django.utils.translation import gettext_lazy

from games.models.game import new_game_id
from games.models.imported import ImportedEvent
from players import visibility
from players.aliases import alias_of
from players.models import Club, Membership, Player
from players.models.player import AFFILIATION
from web import time

NAME_LENGTH = 100
_A_RATING = [MinValueValidator(-10_000), MaxValueValidator(10_000)]


class Method(models.TextChoices):
    ELO = "elo", gettext_lazy("Elo")
    WHR = "whr", gettext_lazy("Whole-History Rating")


class RatingListQuerySet(models.QuerySet["RatingList"]):
    def visible_to(self, viewer: Any) -> Self:
        """Until its first publication, a list shows only to its keeper."""
        published = Publication.objects.published().filter(rating_list=OuterRef("pk"))
        readable = Q(public=True)
        if viewer.is_authenticated:
            on_it = Member.objects.filter(player=viewer).values("rating_list")
            readable |= Q(pk__in=on_it, club=None)
            readable |= Q(club__in=Membership.objects.filter(player=viewer).values("club"))
        return self.filter(Exists(published), readable) | self.managed_by(viewer)

    def managed_by(self, viewer: Any) -> Self:
        if viewer.is_superuser:
            return self.all()
        theirs = Q(club__in=Club.objects.managed_by(viewer))
        return self.filter(theirs | Q(keeper=viewer) if viewer.is_staff else theirs)


class RatingList(models.Model):
    # The settings on which its figures depend.
    CALCULATION: ClassVar = (
        *("method", "k_factor", "drift"),
        *("initial_rating", "least_games", "counts_from"),
    )

    id = models.CharField(primary_key=True, max_length=8, default=new_game_id, editable=False)
    name = models.CharField(max_length=100)
    keeper = models.ForeignKey(Player, models.PROTECT, editable=False, related_name="rating_lists")
    # The site publishes a club's list by itself. Its keeper is the club's secretary.
    club = models.OneToOneField(
        Club, models.CASCADE, null=True, editable=False, related_name="rating_list"
    )
    # For a club's list: a digest of all that it was last worked out from.
    sources = models.CharField(max_length=20, default="", db_default="", editable=False)
    public = models.BooleanField(
        default=True, help_text="Otherwise only its keeper and the accounts on it can read it."
    )
    method = models.CharField(
        max_length=3,
        choices=Method,
        default=Method.ELO,
        help_text="Elo moves a rating game by game. Whole-History Rating fits all games at once, "
        "and says how sure each rating is.",
    )
    k_factor = models.PositiveSmallIntegerField(
        "K-factor",
        default=32,
        validators=[MinValueValidator(1), MaxValueValidator(400)],
        help_text="For Elo: the most that one game can move a rating.",
    )
    drift = models.PositiveSmallIntegerField(
        default=14,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="For Whole-History Rating: the variance that a rating gains in a day (w²). "
        "With 14, strength changes by about 70 points in a year.",
    )
    initial_rating = models.SmallIntegerField(
        default=1500, validators=_A_RATING, help_text="For whoever has no starting rating."
    )
    least_games = models.PositiveSmallIntegerField(
        "games for a rank",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="Whoever has fewer, and no starting rating, is listed without a rank.",
    )
    counts_from = models.DateField(
        "count games from",
        null=True,
        blank=True,
        help_text="The date of the starting list, if earlier games are in its ratings already.",
    )
    # The ids of tournaments, as their games carry them in `event`.
    events = models.JSONField(default=list, editable=False)
    imported_events = models.ManyToManyField(ImportedEvent, editable=False, related_name="+")
    created_at = models.DateTimeField(default=time.now, editable=False)

    objects = RatingListQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("rating-list", args=[self.pk])

    def managed_by(self, viewer: Any) -> bool:
        if self.club:
            return self.club.managed_by(viewer)
        return bool(viewer.is_staff and (viewer.is_superuser or viewer.pk == self.keeper_id))


class Person(models.Model):
    """Who somebody is, as a list prints it."""

    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    country = models.CharField(max_length=AFFILIATION["country"], blank=True)
    club = models.CharField(max_length=AFFILIATION["club"], blank=True)
    title = models.CharField(max_length=AFFILIATION["title"], blank=True)
    federation_id = models.CharField(max_length=AFFILIATION["federation_id"], blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def account(self) -> str | None:
        """The name of the account, if the active viewer can open its profile."""
        return self.player.name if self.player and self.player.has_profile else None


def _hidden_from(viewer: Any) -> models.QuerySet[Player]:
    return Player.objects.filter(listed=False).exclude(visibility.known_to(viewer))


class MemberQuerySet(models.QuerySet["Member"]):
    def visible_to(self, viewer: Any) -> Self:
        return self.exclude(player__in=_hidden_from(viewer)).select_related("player")


class Member(Person):
    """One person of a list, who may play under an account, under imported names, or both.

    What is left blank here is taken from the account whenever a list is worked out.
    """

    class MatchedBy(models.TextChoices):
        FEDERATION_ID = "federation_id", "federation id"
        NAME = "name", "name"

    rating_list = models.ForeignKey(RatingList, models.CASCADE, related_name="members")
    imported_names = models.JSONField(default=list, blank=True)
    starting_rating = models.SmallIntegerField(null=True, blank=True, validators=_A_RATING)
    starting_games = models.PositiveIntegerField(
        default=0,
        validators=[MaxValueValidator(1_000_000)],
        help_text="The games behind the starting rating; 0 if that is not known.",
    )
    omitted = models.BooleanField(
        "leave off the list", default=False, help_text="Their games still count for the others."
    )
    # Set when the site, and not the keeper, decided whose games these are.
    matched_by = models.CharField(max_length=13, choices=MatchedBy, blank=True, editable=False)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rating_list", "player"], name="one_member_per_account")
        ]

    def __str__(self) -> str:
        return self.detail("name")

    def detail(self, field: str) -> str:
        """The name, country, club, title or federation id that the next list would print."""
        own: str = getattr(self, field)
        if own or self.player is None:
            return own
        return self.player.label if field == "name" else getattr(self.player, field)


class PublicationQuerySet(models.QuerySet["Publication"]):
    def published(self) -> Self:
        return self.filter(status=Publication.Status.PUBLISHED)

    def unpublished(self) -> Self:
        return self.exclude(status=Publication.Status.PUBLISHED)


class Publication(models.Model):
    """A list as of one date. Once it is published, only closing an account changes any of it.

    The exception is a club's latest, which the site replaces until a later day has a game.
    """

    class Status(models.TextChoices):
        PREPARING = "preparing"
        FAILED = "failed"
        DRAFT = "draft"
        PUBLISHED = "published"

    rating_list = models.ForeignKey(
        RatingList, models.CASCADE, db_index=False, related_name="publications"
    )
    date = models.DateField()
    status = models.CharField(max_length=9, choices=Status, default=Status.PREPARING, db_index=True)
    method = models.CharField(max_length=3, choices=Method)
    prepared_at = models.DateTimeField(default=time.now)
    published_at = models.DateTimeField(null=True)
    # Each worker that takes the draft up raises `attempt`, and so shuts out the one before.
    attempt = models.PositiveIntegerField(default=0)
    held_until_ms = models.BigIntegerField(default=0)

    players = models.PositiveIntegerField(default=0)
    new_games = models.PositiveIntegerField(default=0, help_text="Not in the list before.")
    corrected_games = models.PositiveIntegerField(
        default=0, help_text="Games of the list before that have changed or no longer count."
    )
    earlier_games = models.PositiveIntegerField(default=0, help_text="Before `counts_from`.")
    later_games = models.PositiveIntegerField(default=0, help_text="After `date`.")
    # The ids of the events that gave the new games.
    events = models.JSONField(default=list)
    imported_events = models.JSONField(default=list)

    objects = PublicationQuerySet.as_manager()

    class Meta:
        ordering = ["-date"]
        constraints = [
            models.UniqueConstraint(
                fields=["rating_list", "date", "status"], name="one_publication_a_day"
            )
        ]

    def __str__(self) -> str:
        return f"{self.rating_list}, {self.date}"

    def get_absolute_url(self) -> str:
        return reverse("publication", args=[self.rating_list_id, self.date])


class Calculation(models.Model):
    """A publication's `listing.Inputs`. They are large, so they have a table of their own."""

    publication = models.OneToOneField(Publication, models.CASCADE, primary_key=True)
    inputs = models.JSONField()

    def __str__(self) -> str:
        return str(self.publication)


class _UnderAliases(ModelIterable):
    """Takes a hidden junior's details out of their row as it is read, so no caller shows them."""

    def __iter__(self) -> Iterator[Any]:
        for row in super().__iter__():
            if row.hidden_junior:
                row.name, row.player = alias_of(row.hidden_junior, row.chosen_alias), None
                for field in AFFILIATION:
                    setattr(row, field, "")
            yield row


class ListRowQuerySet(models.QuerySet["ListRow"]):
    def visible_to(self, viewer: Any) -> Self:
        """A hidden junior's row has their alias, and `hidden_junior` set. Others' are left out.

        A member's account may have become known only after the row was published.
        """
        hidden = _hidden_from(viewer)
        adults = hidden.filter(is_junior=False)
        either = models.Q(pk=OuterRef("player")) | models.Q(pk=OuterRef("member__player"))
        junior = hidden.filter(either).order_by("pk")
        shown = self.exclude(player__in=adults).exclude(member__player__in=adults)
        rows: Any = shown.select_related("player").annotate(
            hidden_junior=Subquery(junior.values("pk")[:1]),
            chosen_alias=Subquery(junior.values("chosen_alias")[:1]),
        )
        rows._iterable_class = _UnderAliases
        return rows


class ListRow(Person):
    """One member in one publication: `listing.Figures`, and who they were then."""

    publication = models.ForeignKey(
        Publication, models.CASCADE, db_index=False, related_name="rows"
    )
    member = models.ForeignKey(Member, models.RESTRICT, related_name="rows")
    position = models.PositiveIntegerField()
    rank = models.PositiveIntegerField(null=True, help_text="Null with too few games.")
    rating = models.IntegerField()
    error = models.IntegerField(null=True, help_text="Half the 95% interval; null for Elo.")
    previous = models.IntegerField(
        null=True, help_text="In the list before, or the starting rating. Null for a newcomer."
    )
    games = models.PositiveIntegerField(help_text="In all, with those of the starting list.")
    new_games = models.PositiveIntegerField(help_text="Since the list before.")
    curve = models.JSONField()

    objects = ListRowQuerySet.as_manager()

    class Meta:
        ordering = ["publication_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["publication", "position"], name="one_row_a_position")
        ]

    def get_absolute_url(self) -> str:
        list_id = self.publication.rating_list_id
        return reverse("list-member", args=[list_id, self.date, self.member_id])

    @property
    def label(self) -> str:
        """The name as published. One that the site made is in the reader's language."""
        player = self.player
        return player.plain_label if player and self.name == player.display_name else self.name

    @property
    def date(self) -> datetime.date:
        return self.publication.date

    @property
    def change(self) -> int | None:
        return None if self.previous is None else self.rating - self.previous
