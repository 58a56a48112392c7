from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from players.models import Player
from players.notifications import preferences
from players.notifications.kinds import KINDS, Level


class PreferencesForm(forms.Form):
    mail = forms.BooleanField(required=False, label=_("Send me mail"))

    def __init__(self, player: Player, data: Any) -> None:
        initial = {"mail": preferences.of(player).mail, **preferences.levels_of(player)}
        super().__init__(data, initial=initial)
        for kind in sorted(KINDS.values(), key=lambda kind: kind.in_bar):
            self.fields[kind.name] = forms.ChoiceField(
                label=kind.label, choices=Level.choices, required=False
            )

    @property
    def kind_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in KINDS]

    @property
    def changed_levels(self) -> dict[str, str]:
        chosen = {name: self.cleaned_data[name] for name in self.changed_data if name in KINDS}
        return {name: level for name, level in chosen.items() if level}
