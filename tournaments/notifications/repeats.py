"""A repeat that has ended by itself."""

from django.urls import reverse

from players.models import Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Occurrence
from tournaments.notifications import event_of
from tournaments.wording import LOG_KINDS


@kind("repeat_ended", "An event of mine stops repeating", default=Level.MAIL)
def _ended(notification: Notification) -> Text | None:
    if not (t := event_of(notification)):
        return None
    values = notification.values
    lines = [LOG_KINDS[values["why"]][1].format(**values), values.get("reason", "")]
    resumed = fetch(notification, Occurrence.objects.filter(repeat__due_at__isnull=False))
    page = reverse("admin:event-season", args=[t.pk])
    return Text(f"No event follows {t.name}", "\n".join(lines).strip(), page, moot=bool(resumed))
