"""One stage of an event. Only the options of the chosen format are shown and used."""

from collections.abc import Iterator
from typing import Any

from django import forms

from tournaments.admin.fields import chips, tick
from tournaments.admin.planning.presets import USUAL_FORMAT
from tournaments.formats.options import Option
from tournaments.formats.registry import FORMATS, all_options
from tournaments.models import Stage
from tournaments.queries.history import can_run_again
from web.refusals import Refusal

_NONE = "none"
_PLACES = 4


class OrderWidget(forms.MultiWidget):
    """A menu for each place of a list option."""

    def __init__(self, option: Option, places: int) -> None:
        names, title = list(option.choices.items()), option.item_label
        first = [("", option.blank), *names, (_NONE, f"No {title.lower()}s")]
        super().__init__(
            [
                forms.Select(
                    {"aria-label": f"{title} {place + 1}"},
                    [("", "then…"), *names] if place else first,
                )
                for place in range(places)
            ]
        )

    def decompress(self, value: Any) -> list[str]:
        return []

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [chosen for chosen in super().value_from_datadict(data, files, name) if chosen]


class NamesField(forms.Field):
    """Account names, with commas or spaces between them."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return str(self.prepare_value(value) or "").replace(",", " ").split()


def option_field(option: Option, initial: Any) -> forms.Field:
    if option.type is bool:
        return tick(option.label, option.note)
    about: dict[str, Any] = {"label": option.label, "required": False, "help_text": option.note}
    if option.type is str:
        return forms.ChoiceField(choices=list(option.choices.items()), **about)
    if option.type is list and not option.choices:
        return NamesField(
            widget=forms.TextInput({"placeholder": ", ".join(option.default)}), **about
        )
    if option.type is list:
        order = OrderWidget(option, max(_PLACES, len(initial or ()) + 1))
        choices = [(name, name) for name in (*option.choices, _NONE)]
        return forms.MultipleChoiceField(choices=choices, widget=order, **about)
    limits = {"min": option.least, "max": option.most}
    widget = forms.NumberInput({"placeholder": option.blank or str(option.default), **limits})
    return (forms.IntegerField if option.type is int else forms.FloatField)(widget=widget, **about)


class StageForm(forms.Form):
    def __init__(self, data: Any, number: int, stage: Stage | None, preset: dict[str, Any]) -> None:
        options = all_options()
        initial = {option.name: option.default for option in options if option.type in (bool, str)}
        initial |= {"format": "" if number > 1 else USUAL_FORMAT} | preset
        if stage:
            stored = {name: stage.options[name] for name in stage.rules.defaults}
            initial |= {name: [_NONE] if value == [] else value for name, value in stored.items()}
            initial["format"] = stage.format
        super().__init__(data, prefix=f"stage{number}", initial=initial)
        self.number = number
        self.choices = [("", "None")] * (number > 1) + [
            (key, each.label) for key, each in FORMATS.items() if number == 1 or not each.open_ended
        ]
        self.fields["format"] = chips("Format", self.choices, required=number == 1)
        self.fields |= {o.name: option_field(o, initial.get(o.name)) for o in options}
        if stage and stage.status != Stage.Status.WAITING:
            editable = {option.name for option in stage.rules.options if option.editable}
            if stage.status == Stage.Status.FINISHED:
                editable &= {"rounds"} if can_run_again(stage) else set()
            for name, field in self.fields.items():
                field.disabled = name not in editable

    def options(self) -> Iterator[tuple[forms.BoundField, str]]:
        """Each option's field, with the places in the menu of the formats that offer it."""
        offered = [{option.name for option in _offered(key)} for key, _ in self.choices]
        for field in self:
            if field.name != "format":
                yield (
                    field,
                    " ".join(str(at) for at, names in enumerate(offered) if field.name in names),
                )

    def clean(self) -> None:
        offered = _offered(self.cleaned_data.get("format", ""))
        for name in set(self.errors) - {"format", *(option.name for option in offered)}:
            del self.errors[name]
        for option in offered:
            try:
                if (value := self._value(option)) is not None:
                    option.check(value)
            except Refusal:
                self.add_error(option.name, f"Give {option.allowed}.")

    def _value(self, option: Option) -> Any:
        value = self.cleaned_data.get(option.name)
        if value in ("", []):
            return None
        chosen = isinstance(value, list) and option.choices
        return [each for each in value or () if each != _NONE] if chosen else value

    def settings(self) -> dict[str, Any] | None:
        """As the services take them; None if the stage is not used."""
        if not (format := self.cleaned_data["format"]):
            return None
        return {"format": format} | {
            option.name: self._value(option) for option in _offered(format)
        }


def _offered(format: str) -> list[Option]:
    """The options that leave a choice."""
    options = FORMATS[format].options if format else ()
    return [option for option in options if option.least != option.most]
