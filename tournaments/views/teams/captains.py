"""A captain's pages: the line-up for a round, and a team match with its report."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Player
from players.pages import personal_page
from tournaments.models import TeamMatch, Tournament
from tournaments.queries.teams.matches import BoardRow, TeamMatchRow, team_match_rows
from tournaments.queries.teams.squads import line_up
from tournaments.scoring.match_score import marks, score
from tournaments.services import team_access
from tournaments.services.entrants.absences import require_unpaired
from tournaments.services.teams import leaving, line_ups, reports
from tournaments.services.validation import why_refused
from tournaments.views.frame import EventPage, event_path, find_event, number_in
from web.forms import reporting
from web.refusals import Refusal, or_404

# By value, from the side of the team named first: its mark, its meaning, and the side to name.
_CHOICES = {
    "1-0": ("1–0", gettext_lazy("{name} wins"), 0),
    "draw": ("½–½", gettext_lazy("draw"), 0),
    "0-1": ("0–1", gettext_lazy("{name} wins"), 1),
    "1-0 forfeit": ("+ −", gettext_lazy("{name} wins by forfeit"), 0),
    "0-1 forfeit": ("− +", gettext_lazy("{name} wins by forfeit"), 1),
    "0-0 forfeit": ("− −", gettext_lazy("neither came"), 0),
}


@personal_page
def line_up_page(
    request: HttpRequest, me: Player, tournament_id: str, team_id: int
) -> HttpResponse:
    event = find_event(request, tournament_id)
    team = team_access.team_in(event, team_id)
    team_access.require_captain(me, event, team)
    stage, round = (
        event.stage(number_in(request.GET, "stage")),
        number_in(request.GET, "round") or 1,
    )
    picked = [entry.pk for entry in line_up(team, stage, round)]
    if "sit_out" in request.POST:
        change = leaving.request_absence if request.POST["sit_out"] else leaving.cancel_absence
        with reporting(request):
            change(me, team, round, stage=stage.number)
        return redirect(request.get_full_path())
    if request.method == "POST":
        ticked = request.POST.getlist("players")
        picked = [entry.pk for entry in team.players if str(entry.pk) in ticked]
        with reporting(request):
            line_ups.set_line_up(me, team, round, picked, stage=stage.number)
            messages.success(
                request, _("The line-up for round {round} is saved.").format(round=round)
            )
            for match in stage.team_matches.filter(step=round):
                if team.pk in match.lineup:
                    return redirect("tournament-team-match", event.pk, match.pk)
            return redirect("tournament-team", event.pk, team.pk)
    closed = why_refused(line_ups.require_changeable, event, stage, team, round)
    context = {"team": team, "stage": stage, "round": round, "picked": picked, "closed": closed}
    context["sits_out"] = team.absences.filter(stage=stage, round=round).exists()
    context["may_sit_out"] = not (closed or why_refused(require_unpaired, event, stage, round))
    return EventPage(request, event).render("teams/line_up", **context)


def _row(event: Tournament, match_id: int) -> TeamMatchRow:
    match = or_404(
        event.team_matches.filter(pk=match_id).first(), _("There is no such team match.")
    )
    return team_match_rows([match])[0]


def _seating(row: TeamMatchRow) -> str:
    """Sent back with a report, so that it is about the players that the form showed."""
    return str([board.row.match.lineup for board in row.boards])


def _games(row: TeamMatchRow, board: BoardRow, typed: QueryDict) -> list[dict[str, Any]]:
    reported = row.report.results.get(str(board.number), []) if row.report else []
    shown = dict(enumerate(board.turned(reported)))
    names = [entry.label if entry else "" for entry in board.players]
    choices = [
        (value, mark, meaning.format(name=names[side]))
        for value, (mark, meaning, side) in _CHOICES.items()
    ]
    fields = (f"result-{board.number}-{game}" for game in range(board.row.match.rules.games))
    return [
        {"name": name, "value": typed.get(name, shown.get(game)), "choices": choices}
        for game, name in enumerate(fields)
    ]


def _as_reported(row: TeamMatchRow) -> dict[str, Any]:
    """The boards and the score as they would be once the report is confirmed."""
    boards = []
    everything: list[str | None] = []
    for board in row.boards:
        match = board.row.match
        reported = row.report.results.get(str(board.number)) if row.report else None
        if reported and board.is_open:
            results = board.turned(reported)
            boards.append((board, marks(str(score(results, match.rules).result), results, 2)))
        else:
            results = board.results
            boards.append((board, board.marks))
        everything += results
    return {"boards": boards, "score": marks("", everything, 2)}


def match_page(page: EventPage, match_id: int) -> HttpResponse:
    event, me = page.event, page.request.user
    row = _row(event, match_id)
    led, staff = row.led_by(me), event.helped_by(me)
    live = event.status in Tournament.LIVE
    report = row.report if live and row.open_boards and (led or staff) else None
    choosing = filter(None, row.entries) if event.managed_by(me) else led
    return page.render(
        "teams/match",
        row=row,
        alert_subject=f"team-{row.id}",
        report=report,
        reported=report and _as_reported(row),
        answers=report and isinstance(me, Player) and reports.may_settle(me, event, row),
        to_report=[(b, _games(row, b, page.request.POST)) for b in row.open_boards if led and live],
        seating=_seating(row),
        choosing=[
            team
            for team in choosing
            if not why_refused(
                line_ups.require_changeable, event, row.match.stage, team, row.match.step
            )
        ],
    )


@personal_page
def act(request: HttpRequest, me: Player, tournament_id: str, match_id: int) -> HttpResponse:
    """Takes the forms of a team match's page."""
    event = find_event(request, tournament_id)
    row = _row(event, match_id)
    if request.method == "POST":
        with reporting(request):
            messages.success(request, _act(me, row, request.POST))
    return redirect("tournament-team-match", event.pk, row.id)


def _act(me: Player, row: TeamMatchRow, data: QueryDict) -> str:
    match: TeamMatch = row.match
    action, seen = data.get("action"), number_in(data, "report") or 0
    if action == "confirm":
        reports.confirm(me, match, seen)
        return _("The results are confirmed, and count.")
    if action == "dispute":
        reports.dispute(me, match, seen, " ".join(data.get("reason", "").replace("\0", "").split()))
        return _("The report is disputed. Either captain can report again.")
    if action != "report":
        raise Refusal(400, "invalid", _("The form names no action. Reload the page and try again."))
    if data.get("seating", _seating(row)) != _seating(row):
        raise Refusal(409, "changed", _("Nothing was reported: a line-up has changed. Check it."))
    boards = {}
    for board in row.open_boards:
        given = [game["value"] for game in _games(row, board, data) if game["name"] in data]
        if not set(given) <= _CHOICES.keys():
            raise Refusal(400, "invalid_result", _("Choose one of the results that are offered."))
        boards[board.number] = [str(text) for text in board.turned(given)]
    if reports.report(me, match, boards):
        return _("The other captain reported the same, so the results count.")
    return _("Reported. The results count once the other captain confirms them.")


_EVENT = "tournaments/<str:tournament_id>/"
urlpatterns = [
    event_path("rounds/<int:match_id>/", match_page, "tournament-team-match"),
    path(f"{_EVENT}rounds/<int:match_id>/report/", act, name="tournament-team-report"),
    path(f"{_EVENT}teams/<int:team_id>/line-up/", line_up_page, name="tournament-line-up"),
]
