"""Who belongs to which club. It lies here because challenges, ratings and events all ask."""

from typing import Any, ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from players.models.player import Player
from web import time
from web.kept_sql import kept_sql
from web.refusals import Refusal


@kept_sql
def clubs_with_role(player_id: int, roles: tuple[str, ...]) -> list[models.QuerySet[Any, Any]]:
    return [Membership.objects.filter(player=player_id, role__in=roles).values("club")]


class ClubQuerySet(models.QuerySet["Club"]):
    def managed_by(self, user: Any) -> Self:
        return self._where(user, Membership.STAFF)

    def staffed_by(self, user: Any) -> Self:
        """As `managed_by`, but an administrator too has only the clubs whose staff they are on."""
        return self.filter(memberships__player=user.pk, memberships__role__in=Membership.STAFF)

    def helped_by(self, user: Any) -> Self:
        """Those in which the user may check in and enter results, as staff or as a helper."""
        return self._where(user, Membership.HELPING)

    def _where(self, user: Any, roles: tuple[str, ...]) -> Self:
        if not user.is_authenticated:
            return self.none()
        if user.is_superuser:
            return self.all()
        return self.filter(pk__in=clubs_with_role(user.pk, roles))


class Club(models.Model):
    slug = models.SlugField(max_length=40, unique=True)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True, max_length=5000)
    # The ladder leaves out earlier games, so that a season can begin it afresh.
    ladder_from = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField(default=time.now, editable=False)

    objects = ClubQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.slug])

    def secretary(self) -> Player:
        return self.memberships.select_related("player").get(role=Membership.Role.SECRETARY).player

    def hold(self) -> None:
        """Lock the club until the transaction ends. Do so before locking any of its events."""
        if not Club.objects.filter(pk=self.pk).update(name=models.F("name")):
            raise Refusal(404, "not_found", _("This club has been deleted."))

    def led_by(self, user: Any) -> bool:
        """Whether the user is its secretary, or an administrator."""
        own = self.memberships.filter(player=user.pk, role=Membership.Role.SECRETARY)
        return bool(user.is_superuser or own.exists())

    def managed_by(self, user: Any) -> bool:
        return Club.objects.managed_by(user).filter(pk=self.pk).exists()

    def helped_by(self, user: Any) -> bool:
        return Club.objects.helped_by(user).filter(pk=self.pk).exists()


class MembershipQuerySet(models.QuerySet["Membership"]):
    def helping(self) -> Self:
        """The secretary, the other staff and the helpers."""
        return self.filter(role__in=Membership.HELPING)


class Membership(models.Model):
    class Role(models.TextChoices):
        MEMBER = "member", pgettext_lazy("role in a club", "Member")
        # Checks in and enters results.
        HELPER = "helper", pgettext_lazy("role in a club", "Helper")
        # Shares the club's events and members.
        STAFF = "staff", pgettext_lazy("role in a club", "Staff")
        # The one of the staff who appoints the others.
        SECRETARY = "secretary", pgettext_lazy("role in a club", "Secretary")

    STAFF: ClassVar = (Role.STAFF, Role.SECRETARY)
    HELPING: ClassVar = (Role.HELPER, *STAFF)

    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    player = models.ForeignKey(Player, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.MEMBER)
    # What prizes are cut by, as {"School": "Oakfield", "Rating class": "B"}.
    categories = models.JSONField(default=dict, blank=True)
    starting_rating = models.FloatField(
        null=True, blank=True, validators=[MinValueValidator(-10_000), MaxValueValidator(10_000)]
    )
    number = models.CharField("member ID", max_length=40, blank=True, default="", db_default="")
    # A hash of the imported row that last meant this member, so that the same row finds them again.
    row_digest = models.CharField(max_length=32, blank=True, default="", db_default="")
    joined_at = models.DateTimeField(default=time.now, editable=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "player"], name="member_once"),
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(role="secretary"), name="one_secretary"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.club}"
