"""Importing a roster: choose it, see what each row will do, then hand out the credentials."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from players import handouts
from players.admin.columns import ColumnsForm
from players.admin.rosters import RosterFileForm, after_preview, preview, require_answers
from players.models import Player
from players.pages import posted
from players.rosters.table import Table
from tournaments.admin.fields import tick
from tournaments.admin.pages import event_page, go, show
from tournaments.admin.people.handout import hand_out
from tournaments.formats.base import count
from tournaments.grading.gradebooks import SYSTEMS
from tournaments.models import Tournament
from tournaments.services.entrants import rosters
from tournaments.services.entrants.roster_plan import (
    Options,
    Step,
    unread_roles,
)
from web.forms import refusals_on, reporting


class RosterForm(RosterFileForm):
    field_order = ["file", "encoding", "lines", "bots"]

    bots = tick("Enter a bot for each person", "Whoever has no bot gets one, with its token.")


@event_page
@handouts.once_per_form
def roster(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    data = posted(request, "preview")
    initial = {"bots": event.is_for_bots}
    form = RosterForm(data, request.FILES if data else None, initial=initial)
    context: dict[str, Any] = {}
    if posted(request, "import") or posted(request, "reread"):
        with reporting(request):
            context, done = _after_preview(request, actor, event)
            if done:
                return done
    elif form.is_valid():
        with refusals_on(form):
            options = Options(
                form.cleaned_data["bots"], match_names=form.cleaned_data["match_names"] or None
            )
            context = _preview(actor, event, form.table(), options)
    return show(request, event, "roster", "entrants", title="Import a roster", form=form, **context)


def _after_preview(
    request: HttpRequest, actor: Player, event: Tournament
) -> tuple[dict[str, Any], HttpResponse | None]:
    """Import what the preview showed, or else preview the roster again as it is now read."""
    table, options, is_final = after_preview(request, Options, _salt(event))
    if is_final:
        with reporting(request, "Nothing was imported"):
            return {}, _import(request, actor, event, table, options)
    return _preview(actor, event, table, options), None


def _preview(actor: Player, event: Tournament, table: Table, options: Options) -> dict[str, Any]:
    plan = rosters.preview_roster(actor, event, table, replace(options, answers={}))
    private = event.access == Tournament.Access.PRIVATE
    kept = [row for row in plan.gradebook.rows.values() if row.system][:1]
    teams = {line: f" {said}" for squad in plan.squads for line, said in squad.described().items()}
    steps = [(s.person, f"{_describe(s)}.{teams.get(s.person.line, '')}") for s in plan.steps]
    return preview(actor, table, options, plan, steps, _salt(event)) | {
        "columns": ColumnsForm(plan.columns, without=unread_roles(event)),
        "names_can_be_tested": private and any(step.wished_name for step in plan.steps),
        "system": SYSTEMS.get(plan.gradebook.system),
        "kept": [name for row in kept for name, _ in row.cells],
    }


def _salt(event: Tournament) -> str:
    return f"roster:{event.pk}"


def _describe(step: Step) -> str:
    account = f"Existing account {step.holder}" if step.holder else "New account"
    if step.bot:
        return f"{account}, with its bot {step.bot}"
    return f"{account}, with a new bot" if step.wants_bot else account


@transaction.atomic
def _import(
    request: HttpRequest, actor: Player, event: Tournament, table: Table, options: Options
) -> HttpResponse:
    base = rosters.link_base(request)
    plan, accounts = rosters.import_roster(actor, event, table, options, base=base)
    require_answers(plan)
    response = hand_out(request, event, accounts) if accounts else go(event, "entrants")
    skipped = f", {count(len(plan.skipped), 'line')} skipped" if plan.skipped else ""
    updated = f", {count(len(plan.affiliations), 'account')} updated" if plan.affiliations else ""
    messages.success(request, f"{count(len(plan.steps), 'entrant')} added{updated}{skipped}.")
    return response
