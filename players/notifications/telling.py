"""Storing notifications, and marking them as read."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.dispatch import Signal

from players.models import Notification, Player
from players.notifications import preferences
from players.notifications.kinds import Level
from web import time
from web.chunks import chunks

changed = Signal()  # readers: pairs of a player's id and a guest's key

KEPT_FOR = timedelta(days=30)
# Time for more to join the letter, and for someone who is on the site to read it there.
GATHERED_FOR = timedelta(minutes=5)
# A notification with a deadline waits for the next letter only while it leaves this much time.
_LEAST_WARNING = timedelta(hours=3)
_AT_ONCE = 500


class Told(NamedTuple):
    """What one person is told. To tell the same subject and occasion again does nothing."""

    player_id: int | None
    subject: object
    occasion: object = ""
    values: Mapping[str, Any] | None = None
    deadline: datetime | None = None
    """Its letter is of no use after this."""
    guest_key: str = ""


def tell(kind: str, told: Iterable[Told], *, replace: bool = False) -> None:
    """Call this in the transaction of what it tells. Bots and closed accounts are left out.

    With `replace`, a person keeps only the latest notification of this kind about a subject.
    """
    for some in chunks(told, _AT_ONCE):
        people = Player.objects.filter(kind=Player.Kind.HUMAN, is_active=True)
        readers = people.select_related("preferences").in_bulk({one.player_id for one in some})
        rows = [row for one in some if (row := _row(kind, one, readers.get(one.player_id)))]
        if not rows:
            continue
        if replace:
            _delete_earlier(kind, rows)
        Notification.objects.bulk_create(rows, ignore_conflicts=True)
        changed.send(Notification, readers=[(row.player_id, row.guest_key) for row in rows])


def _row(kind: str, told: Told, reader: Player | None) -> Notification | None:
    if not (preferences.level_of(reader, kind) != Level.OFF if reader else told.guest_key):
        return None
    row = Notification(
        player=reader,
        guest_key=told.guest_key,
        kind=kind,
        subject=str(told.subject),
        occasion=str(told.occasion),
        values=told.values or {},
    )
    if reader and preferences.wants_mail(reader, kind):
        row.mail_at = time.now() if told.deadline else time.now() + GATHERED_FOR
        row.mail_by = told.deadline and told.deadline - _LEAST_WARNING
    return row


def _delete_earlier(kind: str, rows: list[Notification]) -> None:
    latest = {(row.player_id, row.subject): row.occasion for row in rows}
    players, subjects = map(set, zip(*latest, strict=True))
    stored = Notification.objects.filter(kind=kind, player__in=players, subject__in=subjects)
    earlier = [
        pk
        for pk, player, subject, occasion in stored.values_list(
            "pk", "player", "subject", "occasion"
        )
        if latest.get((player, subject), occasion) != occasion
    ]
    Notification.objects.filter(pk__in=earlier).delete()


def about(kind: str, *subjects: object) -> QuerySet[Notification]:
    return Notification.objects.filter(kind=kind, subject__in=[str(each) for each in subjects])


def mark_read(notifications: QuerySet[Notification]) -> None:
    """What has been read is not mailed."""
    unread = notifications.filter(read_at=None)
    if readers := _readers_of(unread):
        unread.update(read_at=time.now(), mail_at=None)
        changed.send(Notification, readers=readers)


def take_back(notifications: QuerySet[Notification]) -> None:
    if readers := _readers_of(notifications):
        notifications.delete()
        changed.send(Notification, readers=readers)


def _readers_of(notifications: QuerySet[Notification]) -> set[tuple[int | None, str]]:
    """Asked before any change, as a read takes no write lock and usually finds nothing."""
    return set(notifications.values_list("player", "guest_key"))
