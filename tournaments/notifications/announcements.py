"""An organiser's announcement."""

from players.models import Notification
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Announcement
from tournaments.notifications import visible_event


@kind("announcement", "An organiser makes an announcement", default=Level.MAIL)
def _announcement(notification: Notification) -> Text | None:
    found = Announcement.objects.shown().filter(pk=notification.subject).first()
    if found is None:
        return None
    if found.tournament_id and (t := visible_event(found.tournament_id)):
        return Text(f"Announcement in {t.name}", found.text, t.get_absolute_url())
    club = found.club
    if club and club.memberships.filter(player=notification.player_id).exists():
        return Text(f"Announcement from {club.name}", found.text, club.get_absolute_url())
    return None
