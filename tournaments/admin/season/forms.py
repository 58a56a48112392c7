"""The forms of a series and of a repeat."""

import re
from typing import Any

from django import forms

from players.models import Club, Player
from tournaments.admin.fields import chips, tick, whole
from tournaments.models import Series
from tournaments.models.series import MAX_EVENTS, usual_place_points
from tournaments.recurrence import PERIODS
from web.widgets import DayInput


class PlacePointsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(f"{each:g}" for each in value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        words = re.findall(r"[^\s,;]+", super().clean(value))
        try:
            return [float(word) for word in words] or usual_place_points()
        except ValueError:
            raise forms.ValidationError("Give numbers, such as 10, 6, 4, 2.5, 1.") from None


class SeriesForm(forms.Form):
    name = forms.CharField(max_length=100)
    scoring = chips("What adds up", Series.Scoring.choices)
    place_points = PlacePointsField(
        label="Points for the places",
        required=False,
        max_length=2000,
        help_text="If places add up: from first place down. Those who tie share them.",
    )
    best = whole("Events that count", 1, MAX_EVENTS, "All", "Each player's best ones are taken.")
    club = forms.ModelChoiceField(
        Club.objects.none(),
        required=False,
        empty_label="None",
        to_field_name="slug",
        help_text="Its staff share the series, and its members' categories cut the table.",
    )
    description = forms.CharField(
        required=False, max_length=5000, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any, actor: Player, series: Series) -> None:
        initial = {name: getattr(series, name) for name in self.base_fields}
        super().__init__(data, initial=initial)
        clubs = Club.objects.managed_by(actor) | Club.objects.filter(pk=series.club_id or 0)
        if clubs:
            self.fields["club"].queryset = clubs  # type: ignore[attr-defined]
        else:
            del self.fields["club"]


class HandoverForm(forms.Form):
    organiser = forms.CharField(label="New organiser", max_length=60, help_text="An account name.")


def _day(label: str, note: str, required: bool = False) -> forms.DateField:
    return forms.DateField(label=label, required=required, help_text=note, widget=DayInput)


class RepeatForm(forms.Form):
    every = chips("How often", list(PERIODS.items()))
    first_day = _day("Counting from", "This day sets the weekday, or the date in the month.", True)
    time = forms.TimeField(label="Start", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    until = _day("Until", "Leave it empty to go on until you end the repeat.")
    name = forms.CharField(max_length=100, help_text="Each event's date is added to it.")
    with_entries = tick("Enter the last event's entrants again")


class DayForm(forms.Form):
    day = forms.DateField()
