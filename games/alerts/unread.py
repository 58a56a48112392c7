"""The count of unread notifications, and alerts for those that stand in the bar until read."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from games.alerts import Alert, Button, Found, Urgency, source, wake
from games.models.actor import Actor
from games.queries import lobby
from games.queries.visitors import actor_of
from players.models import Notification
from players.notifications import telling
from players.notifications.batch import worded
from players.notifications.kinds import KINDS

_MOST_COUNTED = 100  # The header shows this as "99+".
_MOST_SHOWN = 5


def notifications_of(actor: Actor) -> QuerySet[Notification]:
    return Notification.objects.filter(lobby.held_by(actor))


@source
def unread_notifications(request: HttpRequest) -> Found:
    unread = notifications_of(actor_of(request)).filter(read_at=None).order_by("-pk")
    newest = list(unread[:_MOST_COUNTED])
    found = Found(unread=sum(each.player_id is not None for each in newest))
    for each, text in worded([each for each in newest if KINDS[each.kind].in_bar][:_MOST_SHOWN]):
        key, button = f"news:{each.pk}", Button(_("OK"), reverse("alerts"), {"seen": each.pk})
        alert = Alert(key, Urgency.NEWS, text.title, text.detail, button, subject=each.subject)
        found.alerts.append(alert)
    return found


@receiver(telling.changed)
def _on_change(readers: list[tuple[int | None, str]], **kwargs: Any) -> None:
    wake(Actor(*reader) for reader in readers)
