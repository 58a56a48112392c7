"""A captain's report that waits for the other captain, or that they dispute."""

from django.urls import reverse

from players.models import Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Report, Team, TeamMatch, Tournament
from tournaments.notifications import visible_events

_TITLES = {
    "reported": "{team} reported your match in {event}",
    "disputed": "{team} disputes your report in {event}",
}


@kind("team_report", "A captain reports our match, or disputes my report", default=Level.MAIL)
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
        detail, waits = f"{match.title}. It no longer waits for you.", False
    elif disputed:
        detail = f"{match.title}. Report it again, or ask the organiser.\n{report.objection}"
    else:
        detail = f"{match.title}. Confirm the results, or dispute them."
    title = _TITLES[values["step"]].format(team=team.name, event=t.name)
    page = reverse("tournament-team-match", args=[t.pk, match.pk])
    return Text(title, detail.strip(), page, not waits)
