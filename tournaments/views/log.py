"""The public record of who changed what in an event."""

from django.http import HttpResponse

from players.visibility import hides_owner
from tournaments.models import Entry
from tournaments.views.frame import EventPage, event_path, number_in

_PAGE_SIZE = 50
_CORRECTIONS = ("corrected", "voided")
# Players can read the reason given for a result, as its form promises. Only the organiser can
# read any other reason.
_EXPLAINED_TO_PLAYERS = ("result", *_CORRECTIONS)


def log_page(page: EventPage) -> HttpResponse:
    corrections_only = page.request.GET.get("only") == "corrections"
    log = page.event.log.select_related("actor", "entry__player", "match").order_by("-pk")
    if corrections_only:
        log = log.filter(action__in=_CORRECTIONS)
    if before := number_in(page.request.GET, "before"):
        log = log.filter(pk__lt=before)
    found = list(log[: _PAGE_SIZE + 1])
    shown = found[:_PAGE_SIZE]
    named = {pk for line in shown if line.match for pk in line.match.lineup if pk}
    entries = Entry.everyone.select_related("player").in_bulk(named)
    manages, lines = page.event.managed_by(page.request.user), []
    for line in shown:
        players = [entries[pk] for pk in (line.match.lineup if line.match else []) if pk in entries]
        if line.entry and line.actor_id and line.actor_id == line.entry.player.owner_id:
            # Naming the student would say whose the bot is.
            line.actor = line.entry.player if hides_owner(line.entry.player_id) else line.actor
        explained = manages or (line.action in _EXPLAINED_TO_PLAYERS and (page.mine or page.helps))
        lines.append(
            (line, players, line.action in _CORRECTIONS, line.shown_reason if explained else "")
        )
    query = "only=corrections&" if corrections_only else ""
    next_url = f"?{query}before={shown[-1].pk}" if len(found) > _PAGE_SIZE else ""
    return page.render("log", lines=lines, corrections_only=corrections_only, next_url=next_url)


urlpatterns = [event_path("log/", log_page, "tournament-log")]
