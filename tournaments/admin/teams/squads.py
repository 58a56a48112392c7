"""An event's teams: entering one, changing it, and taking it out."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from players.rosters.cells import MAX_SEED
from tournaments.admin import fields
from tournaments.admin.confirming import as_seen
from tournaments.admin.pages import event_page, go, number_in, paged, show
from tournaments.admin.people.entrant import ByeForm, is_open
from tournaments.admin.people.entrants import accounts_named
from tournaments.digest import digest
from tournaments.models import Stage, Team, Tournament
from tournaments.queries.teams.matches import team_match_rows
from tournaments.queries.teams.squads import teams_of
from tournaments.services import team_access
from tournaments.services.entrants import entries, squads
from tournaments.services.teams import leaving
from web.forms import refusals_on, reporting
from web.refusals import Refusal


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=squads.MAX_NAME)
    players = forms.CharField(
        label="Players in board order",
        max_length=5000,
        widget=forms.Textarea({"rows": 6, "autocapitalize": "none"}),
        help_text="A name or account name on each line, with the reserves last.",
    )
    captain = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocapitalize": "none", "placeholder": "The first player"}),
        help_text="Any account, such as a teacher's. The captain need not play.",
    )
    seed = fields.whole("Seed", 1, MAX_SEED, "By ratings")

    def details(self, actor: Player, event: Tournament, team: Team | None) -> dict[str, Any]:
        """As the services take them."""
        known = [entry.player for entry in team.players] if team else []
        kept = {f"@{p.name}": p for p in (*known, team and team.captain) if p}

        def one(typed: str, field: str) -> Player:
            try:
                found = [kept[typed]] if typed in kept else accounts_named(actor, event, typed)
            except Refusal as refusal:
                raise Refusal(400, refusal.code, refusal.detail, field=field) from None
            if len(found) != 1:
                raise Refusal(400, "invalid", f"“{typed}” must name one account.", field=field)
            return found[0]

        data = self.cleaned_data
        lines = filter(None, map(str.strip, data["players"].splitlines()))
        return data | {
            "players": [one(line, "players") for line in lines],
            "captain": one(data["captain"], "captain") if data["captain"] else None,
        }


@event_page
def teams(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    team_access.require_teams(event)
    form = TeamForm(posted(request, "add"))
    if form.is_valid():
        with refusals_on(form):
            team = squads.enter_team(actor, event, **form.details(actor, event, None))
            messages.success(request, f"{team} is entered.")
            return go(event, "teams")
    reported = event.team_matches.filter(report__isnull=False).order_by("step", "pk")
    return show(
        request,
        event,
        "teams/list",
        "teams",
        form=form,
        page=paged(request, teams_of(event)),
        closed=entries.why_closed(event),
        reported=[row for row in team_match_rows(reported) if row.open_boards],
    )


@event_page
def team(request: HttpRequest, actor: Player, event: Tournament, team_id: int) -> HttpResponse:
    team = team_access.team_in(event, team_id)
    initial: dict[str, Any] = {"name": team.name, "seed": team.seed}
    initial["players"] = "\n".join(f"@{entry.player.name}" for entry in team.players)
    initial["captain"] = team.captain and f"@{team.captain.name}"
    details = TeamForm(posted(request, "edit"), initial=initial)
    details.fields["seed"].disabled = event.status != Tournament.Status.OPEN
    stage = _stage_with_byes(event, team)
    bye = ByeForm(posted(request, "bye"), event, stage)
    leave = fields.ReasonForm(posted(request, "withdraw") or posted(request, "disqualify"))

    if details.is_valid():
        with refusals_on(details):
            squads.edit_team(actor, team, **details.details(actor, event, team))
            messages.success(request, "Saved.")
            return go(event, "teams")
    if stage and bye.is_valid():
        with refusals_on(bye):
            leaving.request_absence(actor, team, stage=stage.number, **bye.cleaned_data)
            return go(event, "team", team.pk)
    if leave.is_valid():
        with refusals_on(leave), as_seen(request, event, is_open):
            barred = request.POST["action"] == "disqualify"
            leaving.withdraw_team(actor, team, disqualify=barred, **leave.cleaned_data)
            messages.success(request, f"{team} is {'disqualified' if barred else 'withdrawn'}.")
            return go(event, "teams")
    if request.POST.get("action") in ("rejoin", "plays"):
        with reporting(request):
            _take_back(request, actor, team)
        return go(event, "team", team.pk)
    return show(
        request,
        event,
        "teams/team",
        "teams",
        title=team.name,
        team=team,
        details=details,
        bye=bye if bye.rounds and team.is_active else None,
        leave=leave,
        seen=digest(is_open(event)),
        absences=team.absences.select_related("stage").order_by("stage", "round"),
    )


def _stage_with_byes(event: Tournament, team: Team) -> Stage | None:
    stage = event.stage()
    plays = event.status == Tournament.Status.OPEN or team.pk in stage.seeds
    return stage if plays and stage.rules.pairs_by_round and not event.finished_at else None


def _take_back(request: HttpRequest, actor: Player, team: Team) -> None:
    if request.POST["action"] == "rejoin":
        leaving.bring_back(actor, team)
    else:
        stage, number = (number_in(request.POST.get(name)) for name in ("stage", "round"))
        leaving.cancel_absence(actor, team, number or 0, stage=stage)
