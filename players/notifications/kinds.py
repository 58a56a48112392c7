"""The kinds of notification. Each app registers its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from django.db import models
from django.utils.translation import pgettext_lazy

from players.models import Notification

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Level(models.TextChoices):
    OFF = "off", pgettext_lazy("how one is notified", "Off")
    LIST = "list", pgettext_lazy("how one is notified", "List")
    MAIL = "mail", pgettext_lazy("how one is notified", "List and mail")


class Text(NamedTuple):
    title: str
    detail: str
    path: str
    """The page that it leads to."""
    moot: bool = False
    """It has been overtaken, so it stays in the list but is not mailed."""


Wording = Callable[[Notification], Text | None]


@dataclass(frozen=True)
class Kind:
    name: str
    label: "StrOrPromise"
    word: Wording
    default: Level
    in_bar: bool


KINDS: dict[str, Kind] = {}


def kind(
    name: str, label: "StrOrPromise", *, default: Level = Level.LIST, in_bar: bool = False
) -> Callable[[Wording], Wording]:
    """Register the function that words a kind. `label`, lazy, names it in the settings.

    It runs in the reader's language, with them as the active viewer (players.visibility), and
    gives None if the subject is gone or is no longer theirs to see. With `in_bar`, the
    notification also stands in the bar of alerts until it is read.
    """

    def register(word: Wording) -> Wording:
        KINDS[name] = Kind(name, label, word, default, in_bar)
        return word

    return register
