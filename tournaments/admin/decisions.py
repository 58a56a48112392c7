"""Steps that cannot be taken back. Each first says what it will do."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from players.models import Player
from players.time import now_ms
from tournaments.admin import fields
from tournaments.admin.pages import address, count, event_page, go, refusals_on, show
from tournaments.models import Entry, Tournament, Venue
from tournaments.queries import advice
from tournaments.queries.blockers import blockers
from tournaments.services import lifecycle, setup, withdrawals


class ReasonForm(forms.Form):
    reason = fields.reason()


class CopyForm(forms.Form):
    name = forms.CharField(max_length=100)
    with_entries = fields.tick("Enter the same players")


def _data(request: HttpRequest) -> dict[str, str] | None:
    return request.POST.dict() if request.method == "POST" else None


def _ask(
    request: HttpRequest,
    event: Tournament,
    form: forms.Form,
    title: str,
    *facts: str,
    tab: str = "control",
    **more: object,
) -> HttpResponse:
    back = address(event, tab)
    return show(
        request, event, "decision", tab, form=form, title=title, facts=facts, back=back, **more
    )


@event_page
def start(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = forms.Form(_data(request))
    if form.is_valid():
        with refusals_on(form):
            lifecycle.start(actor, event)
            messages.success(request, "The event has started.")
            return go(event, "control")
    playing = event.entries.filter(status=Entry.Status.ACTIVE)
    field = (playing.filter(checked_in=True) if event.check_in else playing).count()
    games = advice.count_games(event, list(event.stages.all()), field)
    missing = [blocker.text for blocker in blockers(event) if blocker.kind == "check_in"]
    away = playing.filter(player__kind=Player.Kind.BOT, player__present_until_ms__lte=now_ms())
    if event.venue == Venue.ONLINE and (absent := away.count()):
        missing.append(f"Not connected now: {count(absent, 'bot')}. One that stays away forfeits.")
    return _ask(
        request,
        event,
        form,
        "Start the event",
        f"It starts with {count(field, 'entrant')}"
        + (f", who will play about {count(games, 'game')}." if games else "."),
        "The seeding, the format and the points are fixed from then on.",
        warnings=advice.warnings(event) + missing,
    )


@event_page
def finish(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = forms.Form(_data(request))
    if form.is_valid():
        with refusals_on(form):
            lifecycle.finish(actor, event)
            return go(event, "control")
    facts = "The standings become final.", "Matches that are still being played do not count."
    return _ask(request, event, form, "End the event", *facts)


@event_page
def cancel(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = ReasonForm(_data(request))
    if form.is_valid():
        with refusals_on(form):
            lifecycle.cancel(actor, event, reason=form.cleaned_data["reason"])
            return go(event, "control")
    facts = (
        "Running games are aborted. Finished games stay on record, and stay rated.",
        "This cannot be undone. For a break, pause the event instead.",
    )
    return _ask(request, event, form, "Cancel the event", *facts, grave=True)


@event_page
def delete(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = forms.Form(_data(request))
    if form.is_valid():
        with refusals_on(form):
            setup.delete_tournament(actor, event)
            messages.success(request, f"{event.name} is deleted.")
            return redirect("admin:index")
    fact = "Its settings and its list of entrants are lost for good. The accounts stay."
    return _ask(request, event, form, "Delete the event", fact, grave=True)


@event_page
def clear(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = forms.Form(_data(request))
    if form.is_valid():
        with refusals_on(form):
            withdrawals.remove_everyone(actor, event)
            return go(event, "entrants")
    fact = "The list is emptied. The accounts stay, and the next roster finds them again."
    return _ask(request, event, form, "Remove all entrants", fact, tab="entrants", grave=True)


@event_page
def copy(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = CopyForm(_data(request), initial={"name": f"{event.name[:93]} (copy)"})
    if form.is_valid():
        with refusals_on(form):
            made = setup.copy_tournament(actor, event, **form.cleaned_data)
            messages.success(request, "This is the copy. Check its settings and times.")
            return go(made, "control")
    fact = "The copy has the same settings and stages, but no results and no times."
    return _ask(request, event, form, "Copy the event", fact)
