"""The form that seats two latecomers in a round that has begun."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from tournaments.admin.pages import event_page, go
from tournaments.models import Entry, Tournament
from tournaments.services.advancing import extra_boards
from web.forms import reporting


class ExtraBoardForm(forms.Form):
    stage = forms.IntegerField(min_value=1, max_value=1000, widget=forms.HiddenInput)
    round = forms.IntegerField(min_value=1, max_value=1000, widget=forms.HiddenInput)
    first = forms.ModelChoiceField(Entry.objects.none(), label="Moves first")
    second = forms.ModelChoiceField(Entry.objects.none(), label="Moves second")

    def __init__(self, event: Tournament, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.seats: list[Any] = [self.fields["first"], self.fields["second"]]
        for seat in self.seats:
            seat.queryset = event.entries.select_related("player")


def offer(event: Tournament) -> ExtraBoardForm | None:
    """The form, with the likeliest pair filled in, if two players are free."""
    free = extra_boards.free_entries(event)
    if len(free) < 2:
        return None
    stage = event.stage()
    which = {"stage": stage.number, "round": stage.rounds_paired}
    form = ExtraBoardForm(event, initial=which | {"first": free[0].pk, "second": free[1].pk})
    for seat in form.seats:
        seat.choices = [(entry.pk, entry.label) for entry in free]
    return form


@event_page
def extra_board(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form = ExtraBoardForm(event, posted(request, "seat"))
    if form.is_valid():
        given = form.cleaned_data
        first, second = given["first"].player, given["second"].player
        with reporting(request):
            match = extra_boards.add_board(
                actor, event, given["round"], first, second, stage=given["stage"]
            )
            messages.success(request, f"They play on board {match.number}.")
            return go(event, "sheet")
    elif form.is_bound:
        messages.error(request, "Choose two of the entrants.")
    return go(event, "entrants")
