"""An event's tab Season: its repeat, and the series that it counts in."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from players.models import Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, show
from tournaments.admin.season.forms import DayForm, RepeatForm
from tournaments.models import Repeat, Series, Tournament
from tournaments.services.season import repeats, series
from tournaments.services.validation import why_refused
from web.forms import refusals_on, reporting
from web.refusals import Refusal

_DATES_SHOWN = 8
_SERIES_SHOWN = 20


@event_page
def season(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    repeat = repeats.repeat_of(event)
    form = RepeatForm(posted(request, "repeat"), initial=_as_it_stands(event, repeat))
    form.fields["time"].help_text = f"On the clock in {event.time_zone}, summer and winter."
    if form.is_valid():
        with refusals_on(form):
            repeats.set_repeat(actor, event, **form.cleaned_data)
            messages.success(request, "The repeat is saved.")
            return go(event, "season")
    elif request.method == "POST" and not form.is_bound:
        with reporting(request):
            messages.success(request, _act(request, actor, event))
        return go(event, "season")
    taken_over = repeat and why_refused(repeats.require_repeat, actor, event)
    mine = Series.objects.managed_by(actor)
    return show(
        request,
        event,
        "season/event",
        "season",
        form=form,
        repeat=repeat,
        taken_over=taken_over,
        coming=repeats.coming(repeat, _DATES_SHOWN) if repeat and not taken_over else [],
        counted_in=mine.filter(tournaments=event),
        others=mine.exclude(tournaments=event)[:_SERIES_SHOWN],
    )


def _as_it_stands(event: Tournament, repeat: Repeat | None) -> dict[str, Any]:
    repeat = repeat or repeats.proposed(event)
    return {name: getattr(repeat, name) for name in RepeatForm.base_fields}


def _act(request: HttpRequest, actor: Player, event: Tournament) -> str:
    action, day = request.POST.get("action"), DayForm(request.POST)
    if action == "stop":
        repeats.stop_repeat(actor, event)
        return "The repeat has ended. An event that has been made stays until you cancel it."
    if action == "skip" and day.is_valid():
        repeats.skip(actor, event, day.cleaned_data["day"])
        return "That day is skipped."
    if action == "unskip" and day.is_valid():
        repeats.unskip(actor, event, day.cleaned_data["day"])
        return "That day has its event again."
    if action in ("add", "remove"):
        chosen = get_object_or_404(Series.objects.managed_by(actor), pk=request.POST.get("series"))
        events = repeats.with_later_ones(actor, event) if action == "add" else [event.pk]
        series.change_events(actor, chosen, **{action: events})
        return f"It now counts in {chosen}." if action == "add" else f"It has left {chosen}."
    raise Refusal(400, "invalid", "Nothing was done. Use one of this page's buttons.")
