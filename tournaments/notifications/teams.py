"""A captain's report that waits for the other captain, or that they dispute."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Report, Team, TeamMatch, Tournament
from tournaments.notifications import visible_events

_TITLES = {
    "reported": gettext_lazy("{team} reported your match in {event}"),
    "disputed": gettext_lazy("{team} disputes your report in {event}"),
}


@kind(
    "team_report",
    gettext_lazy("A captain reports our match, or disputes my report"),
    default=Level.MAIL,
)
def _report(notification: Notification) -> Text | None:
    values = notification.values
    seen = TeamMatch.objects.filter(tournament__in=visible_events())
    match = fetch(notification, seen.select_related("tournament", "stage"))
    team = fetch(notification, Team.objects.all(), lambda each: each.values["team"])
    if match is None or team is None:
        return None
    t = match.tournament
    report = fetch(notification, Report.objects.all(), lambda each: each.values["report"])
    disputed = values["step"] == "disputed"
    waits = report is not None and bool(report.disputed_at) == disputed
    if report is None or not waits or t.status in Tournament.OVER:
        detail, waits = _("{match}. It no longer waits for you.").format(match=match.title), False
    elif disputed:
        detail = _("{match}. Report it again, or ask the organiser.").format(match=match.title)
        detail += f"\n{report.objection}"
    else:
        detail = _("{match}. Confirm the results, or dispute them.").format(match=match.title)
    title = _TITLES[values["step"]].format(team=team.name, event=t.name)
    page = reverse("tournament-team-match", args=[t.pk, match.pk])
    return Text(title, detail.strip(), page, not waits)
