"""A captain's report that waits for the other captain, or that they dispute."""

from django.urls import reverse

from players.models import Notification
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Report, Team, TeamMatch, Tournament
from tournaments.notifications import visible_event

_TITLES = {
    "reported": "{team} reported your match in {event}",
    "disputed": "{team} disputes your report in {event}",
}


@kind("team_report", "A captain reports our match, or disputes my report", default=Level.MAIL)
def _report(notification: Notification) -> Text | None:
    values = notification.values
    match = TeamMatch.objects.select_related("stage").filter(pk=notification.subject).first()
    team = Team.objects.filter(pk=values["team"]).first()
    if match is None or team is None or not (t := visible_event(match.tournament_id)):
        return None
    report = Report.objects.filter(pk=values["report"]).first()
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
