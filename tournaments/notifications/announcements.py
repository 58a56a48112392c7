"""An organiser's announcement."""

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Membership, Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Announcement
from tournaments.notifications import visible_events


@kind("announcement", gettext_lazy("An organiser makes an announcement"), default=Level.MAIL)
def _announcement(notification: Notification) -> Text | None:
    clubs = Membership.objects.filter(player=notification.player_id).values("club")
    mine = Announcement.objects.shown().filter(
        Q(tournament__in=visible_events()) | Q(club__in=clubs)
    )
    if not (found := fetch(notification, mine.select_related("tournament", "club"))):
        return None
    if t := found.tournament:
        title = _("Announcement in {event}").format(event=t.name)
        return Text(title, found.text, t.get_absolute_url())
    assert found.club
    title = _("Announcement from {club}").format(club=found.club.name)
    return Text(title, found.text, found.club.get_absolute_url())
