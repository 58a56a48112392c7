from copy import copy
from typing import Any

from django import forms

from players import lookup
from players.models import Player
from ratings.models.lists import Member, RatingList
from ratings.queries import list_games
from ratings.queries.lists import DETAILS
from ratings.services.lists.keeping import MOST_EVENTS
from ratings.services.lists.starting import MOST_PEOPLE
from web import text
from web.refusals import Refusal
from web.widgets import DayInput


class SettingsForm(forms.ModelForm):
    class Meta:
        model = RatingList
        fields = [
            *("name", "public", "method", "k_factor", "drift"),
            *("initial_rating", "least_games", "counts_from"),
        ]
        widgets = {"method": forms.RadioSelect, "counts_from": DayInput()}


class EventsForm(forms.Form):
    """The events that are ticked, and the newest others whose names have `search` in them."""

    OFFERED = 100

    events = forms.MultipleChoiceField(label="Tournaments", required=False)
    imported_events = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, data: Any, rating_list: RatingList, search: str) -> None:
        imported = list(rating_list.imported_events.values_list("pk", flat=True))
        super().__init__(data, initial={"events": rating_list.events, "imported_events": imported})
        self.has_more = False
        for name, events in [
            ("events", list_games.open_to(rating_list.keeper)),
            ("imported_events", list_games.imported_events()),
        ]:
            ticked = events.filter(pk__in=self.initial[name])
            others = events.exclude(pk__in=self.initial[name]).filter(name__icontains=search)
            # What was offered may have been pushed down by newer events before the form comes back.
            found = list(others[: MOST_EVENTS if self.is_bound else self.OFFERED + 1])
            self.has_more |= len(found) > self.OFFERED
            shown = [*ticked, *(found if self.is_bound else found[: self.OFFERED])]
            field: Any = self.fields[name]
            field.widget = forms.CheckboxSelectMultiple()
            field.choices = [(event.pk, _describe(event)) for event in shown]


def _describe(event: Any) -> str:
    parts = [event, event.variant]
    if created := getattr(event, "created_at", None):
        parts += [f"{event.started_at or created:%-d %b %Y}", event.get_venue_display().lower()]
    return " · ".join(map(str, parts))


class DraftForm(forms.Form):
    date = forms.DateField(
        label="The list's date", widget=DayInput(), help_text="Games up to and on this day count."
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text=f"CSV, xlsx, xls or ods, with up to {MOST_PEOPLE:,} people.",
    )
    encoding = forms.ChoiceField(
        choices=text.CHOICES,
        required=False,
        help_text="Choose one if the preview shows wrong letters in names.",
    )


class MemberForm(forms.ModelForm):
    account = forms.CharField(
        required=False, max_length=150, help_text="Its games in the list's events count for them."
    )
    names = forms.CharField(
        label="Names in imported games",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line. A name or an account that another player has moves here.",
    )

    class Meta:
        model = Member
        fields = [*DETAILS, "starting_rating", "starting_games", "omitted"]

    field_order = ["name", "account", "names"]

    def __init__(self, data: Any, member: Member) -> None:
        account = member.player.name if member.player else ""
        initial = {"account": account, "names": "\n".join(member.imported_names)}
        # A model form changes its instance as it validates, and only the service may do that.
        super().__init__(data, instance=copy(member), initial=initial)
        for name in DETAILS:
            self.fields[name].widget.attrs["placeholder"] = member.detail(name)

    def clean_account(self) -> Player | None:
        if "account" not in self.changed_data:
            return self.instance.player
        try:
            name = self.cleaned_data["account"]
            return lookup.meant(name) if name else None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def changes(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        names = [line.strip() for line in given.pop("names").splitlines() if line.strip()]
        player = given.pop("account")
        return given | {"player": player, "imported_names": names}
