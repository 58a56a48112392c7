"""Importing a roster: choose it, see what each row will do, then hand out the credentials."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from players.refusals import Refusal
from tournaments.admin.fields import tick
from tournaments.admin.handout import hand_out
from tournaments.admin.pages import count, event_page, go, refusals_on, reporting, show
from tournaments.models import Tournament
from tournaments.rosters import MAX_ROWS, Table
from tournaments.services import rosters
from tournaments.services.roster_plan import Plan, Step


class RosterForm(forms.Form):
    file = forms.FileField(
        label="A file",
        required=False,
        allow_empty_file=True,
        help_text=f"CSV, TSV or xlsx, with up to {MAX_ROWS:,} people.",
    )
    lines = forms.CharField(
        label="Or paste lines",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Ada Lovelace, ada@example.org\nSam Lee"}),
    )
    bots = tick("Enter a bot for each person", "Whoever has no bot gets one, with its token.")
    match_names = tick(
        "Reuse my accounts of the same name",
        "For rows with no email or account, so that regulars keep their rating.",
    )

    def clean(self) -> None:
        given = self.cleaned_data.get("file"), self.cleaned_data.get("lines", "").strip()
        if not self.errors and (given[0] is None) == (not given[1]):
            raise forms.ValidationError("Choose a file or paste some lines: one of the two.")


@event_page
def roster(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if posted(request, "import"):
        with reporting(request, "Nothing was imported"):
            return _import(request, actor, event)
        return go(event, "roster")
    initial = {"bots": event.admits == Tournament.Admits.BOTS, "match_names": True}
    data = posted(request, "preview")
    form = RosterForm(data, request.FILES if data else None, initial=initial)
    context: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            file, lines = form.cleaned_data["file"], form.cleaned_data["lines"]
            table = rosters.read_upload(file) if file is not None else rosters.read_pasted(lines)
            options = {name: form.cleaned_data[name] for name in initial}
            plan = rosters.preview_roster(actor, event, table, **options)
            # The page carries the roster to the next step, so the server keeps no copy of it.
            sealed = signing.dumps([table.rows, options], salt=_salt(event), compress=True)
            context = {"plan": plan, "rows": _rows(plan), "source": table.source, "sealed": sealed}
    return show(request, event, "roster", "entrants", title="Import a roster", form=form, **context)


def _salt(event: Tournament) -> str:
    return f"roster:{event.pk}"


def _rows(plan: Plan) -> list[tuple[int, str, str, Any]]:
    """(line, kind, what happens, person), with problems first."""
    rows: list[tuple[int, str, str, Any]] = [
        (step.person.line, "enter", _describe(step), step.person) for step in plan.steps
    ]
    for kind in ("problems", "skipped", "ignored"):
        rows += [(line, kind, why, None) for line, why in getattr(plan, kind)]
    return sorted(rows, key=lambda row: (row[1] != "problems", row[0]))


def _describe(step: Step) -> str:
    account = f"New account {step.new_name}" if step.new_name else f"Existing account {step.holder}"
    if step.new_bot_name:
        return f"{account}, new bot {step.new_bot_name}"
    return f"{account}, with its bot {step.bot}" if step.bot else account


def _import(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    try:
        rows, options = signing.loads(request.POST.get("roster", ""), salt=_salt(event))
    except signing.BadSignature:
        raise Refusal(400, "invalid", "This preview is damaged. Choose the roster again.") from None
    done = rosters.import_roster(
        actor, event, Table(rows), base=rosters.link_base(request), **options
    )
    skipped = f", {count(len(done.skipped), 'line')} skipped" if done.skipped else ""
    messages.success(request, f"{count(done.entered, 'entrant')} added{skipped}.")
    if not done.accounts:
        return go(event, "entrants")
    return hand_out(request, event, done.accounts)
