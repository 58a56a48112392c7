from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from players import aliases, likeness, visibility
from players.account_names import check_name
from web.refusals import Refusal

# What a federation's lists say about a player, and the length of each field.
AFFILIATION = {"country": 40, "club": 80, "title": 20, "federation_id": 40}


class PlayerManager(BaseUserManager["Player"]):
    def called(self, name: str) -> models.QuerySet["Player"]:
        """The account of that name, whatever its case, as a queryset."""
        return self.alias(folded=Lower("name")).filter(folded=name.lower())

    def visible_to(self, viewer: Any) -> models.QuerySet["Player"]:
        return self.filter(models.Q(listed=True) | visibility.known_to(viewer))

    def find(self, name: str) -> "Player | None":
        """The open account of that name, unless it is hidden from the active viewer."""
        called = self.called(name).first()
        player = called and (called.merged_into or called)
        return player if player and player.has_profile else None

    def named(self, name: str) -> "Player":
        player = self.find(name)
        if player is None:
            detail = gettext("There is no player named {name}.").format(name=repr(name[:60]))
            raise Refusal(404, "unknown_player", detail)
        return player

    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.called(username or "").get()

    def create_superuser(self, name: str, password: str | None = None) -> "Player":
        """For Django's `createsuperuser`, which checks the password and that the name is free."""
        try:
            check_name(name)
        except Refusal as refusal:
            raise ValidationError(refusal.detail) from None
        player = self.model(name=name, is_organiser=True, is_superuser=True)
        player.set_password(password)
        player.save()
        return player


class LookField(models.CharField):
    """The look of an account's name or of its label. Every save and bulk insert sets it."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        shown = self.attname == "label_look" and model_instance.display_name
        key = likeness.look(shown or model_instance.name)
        setattr(model_instance, self.attname, key)
        return key


class Player(AbstractBaseUser):
    class Kind(models.TextChoices):
        HUMAN = "human"
        BOT = "bot", gettext_lazy("Bot")
        HOUSE = "house", pgettext_lazy("kind of player", "House")

    class Controller(models.TextChoices):
        """Who makes a player's moves."""

        CLIENT = "client"  # a token or a browser
        HOUSE = "house"
        HOST = "host"  # the site runs the bot's program

    name = models.CharField(max_length=40, unique=True)
    display_name = models.CharField(max_length=100, blank=True)
    # See players.likeness. `has_namesake` counts listed accounts only, so it gives none away.
    name_look = LookField(max_length=likeness.LOOK_LENGTH, default="", db_index=True)
    label_look = LookField(max_length=likeness.LOOK_LENGTH, default="", db_index=True)
    has_namesake = models.BooleanField(default=False)
    country = models.CharField(max_length=AFFILIATION["country"], blank=True)
    club = models.CharField(max_length=AFFILIATION["club"], blank=True)
    title = models.CharField(max_length=AFFILIATION["title"], blank=True)
    federation_id = models.CharField(
        "federation ID", max_length=AFFILIATION["federation_id"], blank=True
    )
    email = models.EmailField(blank=True, db_index=True)  # in lower case
    email_confirmed = models.BooleanField(default=False)
    email_vouched = models.BooleanField(default=False)  # an organiser gave it, not the holder
    kind = models.CharField(max_length=8, choices=Kind.choices, default=Kind.HUMAN)
    owner = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="bots")
    is_organiser = models.BooleanField(default=False)
    is_superuser = models.BooleanField("runs the site", default=False)
    is_active = models.BooleanField("active", default=True)
    listed = models.BooleanField(default=True)  # see players.visibility
    # Set these through players.services.juniors. Blank stands for the alias of players.aliases.
    is_junior = models.BooleanField("junior", default=False, db_default=False)
    chosen_alias = models.CharField("alias", max_length=40, blank=True, default="", db_default="")
    # A bot that was suspended only because its owner was, and so comes back with them.
    suspended_with_owner = models.BooleanField(default=False)
    version = models.CharField(max_length=64, blank=True)
    # The version of the submission that the site plays for this bot; empty unless it is hosted.
    hosted_version = models.CharField(max_length=64, blank=True, default="", db_default="")
    max_games = models.PositiveIntegerField(default=1)
    procedures = models.BooleanField(default=False)  # A bot can follow openings and passes.
    time_zone = models.CharField(max_length=64, blank=True)  # blank: the browser's
    # The holder's choice, and the language of the last page that they read without having made one.
    language = models.CharField(max_length=16, blank=True, default="", db_default="")
    browser_language = models.CharField(max_length=16, blank=True, default="", db_default="")
    present_until_ms = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # The organiser who manages the account: see players.services.managed_accounts.
    created_by = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    # If set, this club's staff manage it in that organiser's place.
    managing_club = models.ForeignKey(
        "players.Club", models.PROTECT, null=True, blank=True, related_name="managed_accounts"
    )
    # A closed account keeps its row, nameless, as ratings and standings are replayed through it.
    # One that is inactive but not closed is suspended.
    closed_at = models.DateTimeField(null=True, blank=True)
    # A duplicate that was closed by a merge keeps its name, which then means this account.
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="duplicates"
    )

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "name"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = "account"
        indexes = [
            models.Index(fields=["kind", "present_until_ms"], name="player_online"),
            models.Index(fields=["id"], condition=models.Q(listed=False), name="player_unlisted"),
            models.Index(
                fields=["id"], condition=models.Q(is_active=False), name="player_inactive"
            ),
        ]
        constraints = [
            models.UniqueConstraint(Lower("name"), name="player_name_any_case"),
            models.CheckConstraint(
                condition=~models.Q(is_junior=True, listed=True), name="junior_is_unlisted"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """As it is stored, in any reader's language. This is the one to copy or compare."""
        return self.display_name or self.name

    @property
    def translated_label(self) -> str:
        """The label, in the reader's language if the site made it. The labels below are too."""
        made_by_site = self.kind == self.Kind.HOUSE or self.closed_at
        return gettext(self.display_name) or self.name if made_by_site else self.label

    @property
    def distinct_label(self) -> str:
        """The label for a page, on which it could otherwise be taken for another account's."""
        return likeness.told_apart(self.translated_label, self.name, self.has_namesake)

    @property
    def controller(self) -> str:
        if self.kind == self.Kind.HOUSE:
            return self.Controller.HOUSE.value
        return (self.Controller.HOST if self.hosted_version else self.Controller.CLIENT).value

    @property
    def is_hidden(self) -> bool:
        """Whether the account is unlisted, and the active viewer an outsider."""
        return not (self.listed or visibility.knows(self.pk))

    @property
    def shown_name(self) -> str:
        return visibility.pseudonym(self.pk) if self.is_hidden else self.name

    @property
    def shown_label(self) -> str:
        return self.outside_label if self.is_hidden else self.distinct_label

    @property
    def outside_label(self) -> str:
        """What outsiders are shown while the account is unlisted: a junior's alias, or a number."""
        if self.merged_into_id:
            return self.translated_label
        if self.is_junior:
            return aliases.alias_of(self.pk, self.chosen_alias)
        return visibility.pseudonymous_label(self.pk)

    @property
    def plain_label(self) -> str:
        """`shown_label` without a namesake's tag, for data that gives the account name as well."""
        return self.shown_label if self.is_hidden else self.translated_label

    @property
    def has_profile(self) -> bool:
        """Whether the active viewer can open the account's page."""
        return self.is_active and not self.is_hidden

    @property
    def shown_owner(self) -> "Player | None":
        """A bot's owner, if the active viewer may know who that is."""
        known = self.owner and self.owner.has_profile and not visibility.hides_owner(self.pk)
        return self.owner if known else None

    @property
    def person_id(self) -> int:
        """Who stands behind the account: a bot's owner, or else the account itself."""
        return self.owner_id or self.pk

    @property
    def is_staff(self) -> bool:
        return self.is_organiser

    @cached_property
    def organises(self) -> bool:
        """An organiser, or on a club's staff, who have only that club's part of the admin."""
        on_staff = self.memberships.filter(role__in=self.memberships.model.STAFF)
        return self.is_organiser or on_staff.exists()

    def has_trusted_address(self, email: str) -> bool:
        """Whether the account has this address, and on better authority than its holder's word."""
        return bool(email) and email == self.email and (self.email_confirmed or self.email_vouched)

    # The admin site asks these; each admin page grants organisers what they need itself.
    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return self.is_active and self.is_superuser

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_organiser
