"""A private event's games show to those who run it or help, its entrants and their owners."""

from collections.abc import Iterable

from games.models import Viewer
from tournaments.models import Entry, Tournament


def add_viewers(t: Tournament, entries: Iterable[Entry]) -> None:
    if t.audience:
        people = {pk for entry in entries for pk in (entry.player_id, entry.player.person_id)}
        viewers = [Viewer(audience=t.audience, player_id=pk) for pk in people]
        Viewer.objects.bulk_create(viewers, ignore_conflicts=True)


def reset_viewers(t: Tournament) -> None:
    Viewer.objects.filter(audience=t.pk).delete()
    if t.audience:
        playing = Entry.everyone.filter(tournament=t).values_list("player", "player__owner")
        people = {t.organiser_id, *t.helpers.values_list("pk", flat=True)}.union(*playing)
        if t.club:
            people.update(t.club.memberships.helping().values_list("player", flat=True))
        people = people.union(*t.entered_teams.values_list("captain"))
        Viewer.objects.bulk_create(Viewer(audience=t.pk, player_id=pk) for pk in people if pk)
