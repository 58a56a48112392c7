"""The kinds of notification. Each app registers its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import models

from players.models import Notification


class Level(models.TextChoices):
    OFF = "off", "Off"
    LIST = "list", "List"
    MAIL = "mail", "List and mail"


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
    label: str
    word: Wording
    default: Level
    in_bar: bool


KINDS: dict[str, Kind] = {}


def kind(
    name: str, label: str, *, default: Level = Level.LIST, in_bar: bool = False
) -> Callable[[Wording], Wording]:
    """Register the function that words a kind. `label` names the kind in the settings.

    It runs with the reader as the active viewer (players.visibility), and gives None if the
    subject is gone or is no longer theirs to see. With `in_bar`, the notification also stands in
    the bar of alerts until it is read.
    """

    def register(word: Wording) -> Wording:
        KINDS[name] = Kind(name, label, word, default, in_bar)
        return word

    return register
