"""A repeat that has ended by itself."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from tournaments.log_wording import log_text
from tournaments.models import Occurrence
from tournaments.notifications import event_of


@kind("repeat_ended", gettext_lazy("An event of mine stops repeating"), default=Level.MAIL)
def _ended(notification: Notification) -> Text | None:
    if not (t := event_of(notification)):
        return None
    values = notification.values
    lines = [log_text(values["why"], values), values.get("reason", "")]
    resumed = fetch(notification, Occurrence.objects.filter(repeat__due_at__isnull=False))
    page = reverse("admin:event-season", args=[t.pk])
    title = _("No event follows {event}").format(event=t.name)
    return Text(title, "\n".join(lines).strip(), page, moot=bool(resumed))
