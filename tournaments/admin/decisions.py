"""Steps that cannot be taken back. Each first says what it will do."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from players.models import Player
from tournaments import times
from tournaments.admin import fields
from tournaments.admin.confirming import Facts, as_seen
from tournaments.admin.pages import address, event_page, go, show
from tournaments.digest import digest
from tournaments.formats.base import count
from tournaments.models import Entry, Tournament, Venue
from tournaments.queries import advice
from tournaments.queries.blockers import blockers
from tournaments.services import rights
from tournaments.services.advancing import lifecycle
from tournaments.services.entrants import withdrawals
from tournaments.services.planning import setup
from tournaments.services.validation import why_refused
from web.forms import refusals_on
from web.time import now, now_ms

_MOST_NAMED = 10


class CopyForm(forms.Form):
    name = forms.CharField(max_length=100)
    with_entries = fields.tick("Enter the same players")


def _data(request: HttpRequest) -> dict[str, str] | None:
    return request.POST.dict() if request.method == "POST" else None


def _decide(
    request: HttpRequest,
    event: Tournament,
    act: Callable[..., HttpResponse | None],
    title: str,
    *facts: str,
    form: forms.Form | None = None,
    rests_on: Facts = lambda event: None,
    tab: str = "control",
    **more: object,
) -> HttpResponse:
    """Ask first. Then call `act(organiser, event, **answers)`, unless `rests_on` has changed."""
    form = form or forms.Form(_data(request))
    more |= {"seen": digest(rests_on(event)), "back": address(event, tab)}
    if form.is_valid():
        with refusals_on(form), as_seen(request, event, rests_on):
            return act(request.user, event, **form.cleaned_data) or go(event, tab)
    return show(request, event, "decision", tab, form=form, title=title, facts=facts, **more)


def _grave(event: Tournament, check: Callable[[Tournament], None]) -> dict[str, Any]:
    """For a step that destroys something. If `check` refuses it, the page says why instead."""
    return {"grave": True, "obstacle": why_refused(check, event)}


def _entrants(event: Tournament) -> list[int]:
    return list(event.entries.order_by("pk").values_list("pk", flat=True))


def _field_and_settings(event: Tournament) -> object:
    entries = event.entries.order_by("pk").values_list("pk", "status", "checked_in")
    return list(entries), setup.settings_digest(event)


def _has_started(event: Tournament) -> bool:
    return event.started_at is not None


@event_page
def start(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if event.started_at:
        messages.info(request, "The event has already started.")
        return go(event, "control")

    def act(*about: Any) -> None:
        lifecycle.start(*about)
        messages.success(request, "The event has started.")

    playing, field = lifecycle.starting_players(event), lifecycle.starters(event).count()
    games = advice.count_games(list(event.stages.all()), field)
    missing = [blocker.text for blocker in blockers(event) if blocker.kind == "check_in"]
    missing += [blocker.text for blocker in blockers(event) if blocker.kind == "submissions"]
    remote = playing.none() if event.hosted else playing.filter(player__kind=Player.Kind.BOT)
    away = remote.filter(player__present_until_ms__lte=now_ms())
    if event.venue == Venue.ONLINE and (absent := away.count()):
        missing.append(f"Not connected now: {count(absent, 'bot')}. One that stays away forfeits.")
    unable = remote.filter(player__procedures=False)
    if event.variant.rules.has_choices and (silent := unable.count()):
        missing.append(
            f"Yet to say that they can play this variant: {count(silent, 'bot')}. "
            "Until it does, a bot counts as absent."
        )
    if event.starts_at and event.starts_at > now():
        missing.append(f"It is announced for {times.show(event.starts_at, event.zone)}.")
    facts = (
        f"It starts with {count(field, 'team' if event.teams else 'entrant')}"
        + (f", who will play about {count(games, 'game')}." if games else "."),
        "The seeding, the format and the points are fixed from then on.",
    )
    obstacle = why_refused(rights.require_not_over, event) or lifecycle.why_no_start(event)
    warnings = [warning for warning in advice.warnings(event) + missing if warning != obstacle]
    more: dict[str, Any] = {"warnings": warnings, "obstacle": obstacle}
    title = "Start the event"
    return _decide(request, event, act, title, *facts, rests_on=_field_and_settings, **more)


@event_page
def finish(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    facts = "The standings become final.", "Matches that are still being played do not count."
    obstacle = why_refused(lifecycle.require_open_ended, event)
    return _decide(request, event, lifecycle.finish, "End the event", *facts, obstacle=obstacle)


@event_page
def cancel(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    facts = (
        "Running games are aborted. Finished games stay on record"
        + (", and stay rated." if event.rated else ".")
        if _has_started(event)
        else "It has not started, and never will.",
        "This cannot be undone. For a break, pause the event instead.",
    )
    act, title, form = lifecycle.cancel, "Cancel the event", fields.ReasonForm(_data(request))
    more = _grave(event, rights.require_not_over)
    return _decide(request, event, act, title, *facts, form=form, rests_on=_has_started, **more)


@event_page
def delete(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    def act(*about: Any) -> HttpResponse:
        setup.delete_tournament(*about)
        messages.success(request, f"{event.name} is deleted.")
        return redirect("admin:index")

    lost = f"Its settings and its list of {count(event.entries.count(), 'entrant')}"
    fact = f"{lost} are lost for good. The accounts stay."
    more = _grave(event, rights.require_open)
    return _decide(request, event, act, "Delete the event", fact, rests_on=_entrants, **more)


@event_page
def clear(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    listed = count(event.entries.exclude(status=Entry.Status.DISQUALIFIED).count(), "entrant")
    facts = (
        f"The list of {listed} is emptied, with its seeds and check-ins.",
        "The accounts stay, and the next roster finds them again.",
    )
    act, title, tab = withdrawals.remove_everyone, "Remove all entrants", "entrants"
    more = _grave(event, rights.require_open)
    return _decide(request, event, act, title, *facts, rests_on=_entrants, tab=tab, **more)


@event_page
def copy(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    def act(*about: Any, **answers: Any) -> HttpResponse:
        made = setup.copy_tournament(*about, **answers)
        messages.success(request, "This is the copy. Check its settings and times.")
        return go(made, "control")

    form = CopyForm(_data(request), initial={"name": f"{event.name[:93]} (copy)"})
    facts = ["The copy has the same settings and stages, but no results and no times."]
    left_out = event.entries.exclude(pk__in=setup.entries_to_copy(event).values("pk"))
    if names := [entry.label for entry in left_out.select_related("player")[: _MOST_NAMED + 1]]:
        more = " and others" if names[_MOST_NAMED:] else ""
        facts.append(
            "“The same players” leaves out those who withdrew or were disqualified, and closed or "
            f"suspended accounts: {', '.join(names[:_MOST_NAMED])}{more}."
        )
    return _decide(request, event, act, "Copy the event", *facts, form=form)
