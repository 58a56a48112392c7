"""Importing the members list: choose a file, see what each row will do, then import it."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from clubs.admin.pages import club_page, done, show
from clubs.services.members import importing, plan
from players.admin.columns import ColumnsForm
from players.admin.rosters import RosterFileForm, after_preview, preview, require_answers
from players.models import Club, Player
from players.pages import posted
from players.rosters.members import MEMBER_ROLES
from players.rosters.table import Table
from players.services.rosters.reading import Choices
from web.forms import refusals_on, reporting

_OUTCOMES = {
    plan.NEW: "New member, with a new account.",
    plan.JOINS: "New member, with the account {account}.",
    plan.INVITED: "The account {account} is invited. Import the list again once they accept.",
    plan.UPDATED: "The member {account} is updated.",
    plan.UNCHANGED: "The member {account} stays as they are.",
}
_CHANGES = {
    "junior": "Junior.",
    "name": "New name.",
    "email": "New address.",
    "number": "Member ID: {value}.",
    "starting_rating": "Starting rating: {value:g}.",
}


@club_page("members/import/", "import-members")
def import_members(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    data = posted(request, "preview")
    form, context = RosterFileForm(data, request.FILES if data else None), {}
    if posted(request, "import") or posted(request, "reread"):
        with reporting(request):
            table, choices, is_final = after_preview(request, Choices, _salt(club))
            if is_final:
                with reporting(request, "Nothing was imported"):
                    return _import(request, actor, club, table, choices)
            context = _preview(actor, club, table, choices)
    elif form.is_valid():
        with refusals_on(form):
            choices = Choices(match_names=form.cleaned_data["match_names"] or None)
            context = _preview(actor, club, form.table(), choices)
    context |= {"title": "Import members", "form": form}
    return show(request, club, "members", template="members/import", **context)


def _salt(club: Club) -> str:
    return f"members:{club.pk}"


def _preview(actor: Player, club: Club, table: Table, choices: Choices) -> dict[str, Any]:
    found = importing.preview_members(actor, club, table, replace(choices, answers={}))
    steps = [(step.person, _describe(step)) for step in found.steps]
    columns = ColumnsForm(found.columns, roles=MEMBER_ROLES)
    return preview(actor, table, choices, found, steps, _salt(club)) | {"columns": columns}


def _describe(step: plan.Step) -> str:
    sentences = [_OUTCOMES[step.outcome].format(account=step.holder)]
    if step.outcome != plan.INVITED:
        changes = step.account | step.kept
        stored = step.membership.categories if step.membership else {}
        categories = changes.pop("categories", {}).items() - stored.items()
        sentences += [_CHANGES[key].format(value=value) for key, value in changes.items()]
        sentences += [f"{name}: {value}." for name, value in sorted(categories)]
    return " ".join(sentences)


@transaction.atomic
def _import(
    request: HttpRequest, actor: Player, club: Club, table: Table, choices: Choices
) -> HttpResponse:
    imported = importing.import_members(actor, club, table, choices)
    require_answers(imported)
    message = "Added: {added}. Updated: {updated}. Unchanged: {unchanged}."
    if imported.counts["invited"]:
        message += " Invited: {invited}."
    return done(request, club, "members", message.format(**imported.counts))
