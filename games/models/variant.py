from dataclasses import fields
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext, gettext_noop

from games import rules
from games.rules.procedures.registry import FREE, PROCEDURES
from games.rules.registry import WIN_RULES
from players.models import Player
from web.refusals import Refusal

RULE_FIELDS = tuple(field.name for field in fields(rules.Variant))
BUILT_IN_NAMES = {
    "tictactoe": gettext_noop("Tic-tac-toe"),
    "gomoku": gettext_noop("Gomoku"),
    "gomoku-20": gettext_noop("Gomoku 20×20"),
    "standard": gettext_noop("Standard gomoku"),
    "renju": gettext_noop("Renju"),
    "caro": gettext_noop("Caro"),
    "connect4": gettext_noop("Connect Four"),
    "connect6": gettext_noop("Connect6"),
    "trio": gettext_noop("Trio"),
    "swap2": gettext_noop("Gomoku Swap2"),
    "renju-soosyrv": gettext_noop("Renju Soosyrv-8"),
    "renju-taraguchi": gettext_noop("Renju Taraguchi-10"),
}


def rule_choices() -> dict[str, str]:
    """Migrations refer to this function and not to its result, so a new rule needs none."""
    return {name: name for name in WIN_RULES}


def opening_choices() -> dict[str, str]:
    """Like `rule_choices`, so that a new procedure needs no migration."""
    return {FREE: "Free"} | {name: procedure.label for name, procedure in PROCEDURES.items()}


# Kept, as making one checks all its settings, and an import asks at every game.
_rules = lru_cache(maxsize=256, typed=True)(rules.Variant)


class VariantManager(models.Manager["Variant"]):
    def named(self, slug: str) -> "Variant":
        variant = self.filter(slug=slug).first()
        if variant is None:
            detail = gettext("There is no variant {slug}. GET /api/v1/variants/ lists them.")
            raise Refusal(400, "unknown_variant", detail.format(slug=repr(slug[:60])))
        return variant


class Variant(models.Model):
    """A set of rules and one rating pool. The rules are frozen once anything uses them."""

    slug = models.SlugField(
        "short name", max_length=40, unique=True, help_text="Used in addresses and by bots."
    )
    name = models.CharField(max_length=60, blank=True)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    k = models.PositiveSmallIntegerField("stones in a row to win")
    rule = models.CharField(max_length=12, choices=rule_choices, default="freestyle")
    gravity = models.BooleanField(default=False, help_text="Stones fall to the bottom.")
    seats = models.PositiveSmallIntegerField("players in a game", default=2)
    stones_per_turn = models.PositiveSmallIntegerField(
        default=1, help_text="With 2, the first turn still has one stone, as in Connect6."
    )
    opening = models.CharField(
        "opening procedure", max_length=16, choices=opening_choices, default=FREE
    )
    passing = models.BooleanField(
        default=False, help_text="A player may pass after stone 6. Two passes in a row draw."
    )
    fouls = models.CharField(
        "a forbidden move",
        max_length=8,
        choices={"refuse": "is refused", "lose": "loses the game"},
        default="refuse",
    )
    k_factor = models.PositiveSmallIntegerField(
        "Elo K-factor",
        default=32,
        validators=[MinValueValidator(1), MaxValueValidator(400)],
        help_text="The most that one game can move a rating.",
    )
    built_in = models.BooleanField(default=False, editable=False)
    created_by = models.ForeignKey(
        Player, models.PROTECT, null=True, editable=False, related_name="+"
    )

    objects = VariantManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        """A built-in variant's name is translated, until an organiser gives it another."""
        if self.name == BUILT_IN_NAMES.get(self.slug):
            return gettext(self.name)
        return self.name or self.slug

    @property
    def rules(self) -> rules.Variant:
        return _rules(*(getattr(self, field) for field in RULE_FIELDS))

    def clean(self) -> None:
        if any(getattr(self, field) is None for field in RULE_FIELDS):
            return  # the field reports itself
        try:
            _ = self.rules
        except rules.InvalidVariant as error:
            raise ValidationError(str(error)) from None
