"""What a person has to know now, whichever page they are on.

Alerts are not stored: each source reads its own from the database whenever a page is drawn, and
whenever one of the topics that it names is published. An app adds a source by putting a function
marked `@source` in its `alerts` module.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import Any, NamedTuple

from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import dateformat, timezone

from games.live import hub
from games.models.actor import Actor
from games.queries.visitors import actor_of
from players.models import Player
from web.time import now_ms
from web.wording import when

_HALF_A_DAY_MS = 12 * 3_600_000


class Urgency(IntEnum):
    NOW = 0  # a clock is running, or is about to
    DEADLINE = 1  # something is lost if it is left for long
    ANSWER = 2  # someone waits for an answer
    TURN = 3  # a move with a day or more to make it in
    NEWS = 4


class Button(NamedTuple):
    """A link, or with `fields` a form that posts them."""

    text: str
    url: str
    fields: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Alert:
    key: str
    """Changes whenever the alert says something new, and never with the language or time zone."""
    urgency: Urgency
    title: str
    detail: str
    button: Button
    note: str = ""
    until_ms: int | None = None
    subject: str = ""
    """The id of the game or challenge whose own page says all this, and so leaves it out."""
    event: str = ""
    begun: bool = False
    """The subject is a game in which the reader has yet to move."""
    awaits_game: bool = False
    """The reader has asked for a game of `event`, and wants to be taken to it."""

    @property
    def left_ms(self) -> int | None:
        """What a countdown starts from; None where the end is too far off to count."""
        left = None if self.until_ms is None else max(0, self.until_ms - now_ms())
        return left if left is not None and left < _HALF_A_DAY_MS else None


@dataclass
class Found:
    """Alerts, and the topics that are published when they may have changed."""

    alerts: list[Alert] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)
    crowd_topics: set[str] = field(default_factory=set)
    """Topics that wake many people at once, who are then served one after another."""
    unread: int = 0
    """The count of notifications, for the header."""

    def apart_from(self, subject: str) -> list[Alert]:
        return [alert for alert in self.alerts if not subject or alert.subject != subject]


Source = Callable[[HttpRequest], Found]
_sources: list[Source] = []


def source(function: Source) -> Source:
    _sources.append(function)
    return function


def collect(request: HttpRequest) -> Found:
    """The alerts of whoever made the request, the most urgent first."""
    actor = actor_of(request)
    found = Found(topics=set(_topics_of([actor])))
    for part in (read(request) for read in _sources if found.topics):
        found.alerts += part.alerts
        found.unread += part.unread
        found.topics |= part.topics
        found.crowd_topics |= part.crowd_topics
    found.alerts.sort(key=lambda alert: (alert.urgency, alert.until_ms or float("inf")))
    return found


def version_of(player_id: int | None, alerts: Sequence[Alert], unread: int) -> str:
    """Tells a page whether it still shows what the server would draw.

    The socket's feed works it out too, and knows no language, so it holds no words.
    """
    facts = [player_id, unread, *((alert.key, alert.until_ms) for alert in alerts)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def wake(actors: Iterable[Actor]) -> None:
    """Have these people's pages read their alerts again, once the transaction has committed."""
    if topics := _topics_of(actors):
        hub.publish_on_commit(topics)


def _topics_of(actors: Iterable[Actor]) -> list[str]:
    return list(dict.fromkeys(f"alerts:{name}" for actor in actors for name in actor if name))


def time_of(moment_ms: int) -> str:
    """In the reader's zone, with the day unless it is near."""
    moment = timezone.localtime(datetime.fromtimestamp(moment_ms / 1000, UTC))
    near = moment_ms - now_ms() < _HALF_A_DAY_MS
    return dateformat.format(moment, "H:i T") if near else when(moment, "appointment_of_year")


@receiver(user_logged_out)
def _on_sign_out(user: Player | None, **_: Any) -> None:
    wake([Actor(user.pk)] if user else [])


@receiver(post_save, sender=Player)
def _on_account_change(instance: Player, created: bool, **_: Any) -> None:
    """A new password or a suspension signs the account's browsers out."""
    if instance.kind == Player.Kind.HUMAN and not created:
        wake([Actor(instance.pk)])
