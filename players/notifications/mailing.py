"""Gathering a person's notifications into one letter, which the outbox then sends."""

from datetime import timedelta
from email.utils import format_datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, Min, OuterRef, Q
from django.template.loader import render_to_string
from django.utils.translation import get_language

from players import visibility
from players.models import Letter, Notification, Player
from players.notifications import addresses, preferences
from players.notifications.batch import worded
from players.notifications.kinds import Text
from players.services import letters
from web import time

BETWEEN_LETTERS = timedelta(hours=1)
MOST_IN_A_LETTER = 20
# No more than the outbox sends in a sweep, so a large club's letters hold up nobody's reset link.
_PEOPLE_A_SWEEP = 40


def gather() -> None:
    """Put a letter in the outbox for each person whose notifications have waited long enough."""
    now = time.now()
    recent = Letter.objects.filter(
        player=OuterRef("player"), kind=Letter.NOTIFICATIONS, created_at__gt=now - BETWEEN_LETTERS
    )
    due = Notification.objects.filter(~Exists(recent) | Q(mail_by__lte=now), mail_at__lte=now)
    people = due.values("player").annotate(by=Min("mail_by")).order_by(F("by").asc(nulls_last=True))
    ids = [row["player"] for row in people[:_PEOPLE_A_SWEEP]]
    for player in Player.objects.filter(pk__in=ids):
        with transaction.atomic():
            letter = letters.add(player, Letter.NOTIFICATIONS)
            waiting = player.notifications.filter(mail_at__isnull=False)
            if not waiting.update(mail_at=None, letter=letter):
                transaction.set_rollback(True)  # Another worker was first.


@letters.writer(Letter.NOTIFICATIONS)
def _write(letter: Letter) -> letters.Draft | None:
    """The words are stored before the server sees them, so that a repeat is the same letter."""
    player = letter.player
    unread = letter.notifications.filter(read_at=None)
    # A full letter leaves out the last, so those with a deadline come first.
    ordered = unread.order_by(F("mail_by").asc(nulls_last=True), "pk")
    with visibility.seen_by(lambda: player):
        wanted = (each for each in ordered if preferences.wants_mail(player, each.kind))
        texts = [text for _, text in worded(wanted) if not text.moot]
    if not texts:
        return None
    if not letter.content:
        letter.content = _content(player, texts)
        letter.save(update_fields=["content"])
    unsubscribe = addresses.unsubscribe_url(player)
    context = letter.content | {"unsubscribe": unsubscribe}
    headers = {
        "Date": letter.content["date"],
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058
    }
    return letters.Draft(render_to_string("players/mail/notifications.txt", context), headers)


def _content(player: Player, texts: list[Text]) -> dict[str, Any]:
    return {
        "date": format_datetime(time.now()),
        "language": get_language(),
        "site_url": settings.SITE_URL,
        **letters.names_in_letter(player),
        "count": len(texts),
        "left_out": max(len(texts) - MOST_IN_A_LETTER, 0),
        "items": [
            {"title": letters.one_line(text.title), "detail": str(text.detail), "path": text.path}
            for text in texts[:MOST_IN_A_LETTER]
        ],
    }
