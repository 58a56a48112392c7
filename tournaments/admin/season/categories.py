"""Correcting an entrant's categories in a finished event."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from players.models import Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, show
from tournaments.models import Tournament
from tournaments.services import rights
from tournaments.services.season import past_categories
from web.forms import refusals_on

_PREFIX = "category-"


class CategoriesForm(forms.Form):
    junior = forms.BooleanField(required=False)

    def __init__(self, data: Any, classed: past_categories.Classed) -> None:
        super().__init__(data, initial={"junior": classed.junior})
        for heading, value in classed.categories.items():
            self.fields[_PREFIX + heading] = forms.CharField(
                label=capfirst(heading),
                required=False,
                max_length=past_categories.VALUE_LENGTH,
                initial=value,
            )

    def changes(self) -> dict[str, Any]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        junior = changed.pop("junior", None)
        categories = {name.removeprefix(_PREFIX): value for name, value in changed.items()}
        return {"junior": junior, "categories": categories}


@event_page
def categories(request: HttpRequest, actor: Player, event: Tournament, name: str) -> HttpResponse:
    entry = rights.entry_of(event, Player.objects.named(name))
    form = CategoriesForm(posted(request, "save"), past_categories.classed(actor, event, entry))
    if form.is_valid():
        with refusals_on(form):
            past_categories.correct(actor, event, entry, **form.changes())
            messages.success(request, "Saved. The prize list follows.")
            return go(event, "entrant", entry.pk)
    return show(request, event, "season/categories", "entrants", title=entry.label, form=form)
