"""The part of a list's preview that shows what each column was taken for, and changes it."""

import re
from collections.abc import Collection, Mapping

from django import forms

from players.rosters.columns import IGNORE, ROLES, Column
from web.widgets import LongSelect

_FIELD = "column-"


class ColumnsForm(forms.Form):
    """Drawn by admin/players/columns.html. Roles in `without` are not offered."""

    def __init__(
        self, columns: list[Column], without: Collection[str] = (), roles: Mapping[str, str] = ROLES
    ) -> None:
        super().__init__()
        choices = [(role, label) for role, label in roles.items() if role not in without]
        self.used: list[forms.BoundField] = []
        self.unused: list[forms.BoundField] = []
        for number, heading, role, examples in columns:
            if heading or examples or role != IGNORE:
                self.fields[f"{_FIELD}{number}"] = forms.ChoiceField(
                    label=heading[:60] or f"Column {number}",
                    choices=choices,
                    initial=role,
                    widget=LongSelect,
                    help_text=" · ".join(examples) or "Empty",
                )
                (self.unused if role == IGNORE else self.used).append(self[f"{_FIELD}{number}"])


def chosen_columns(posted: Mapping[str, str]) -> dict[int | str, str]:
    """The roles that a `ColumnsForm` was sent with, for `players.rosters.rows.parse`."""
    fields = (re.fullmatch(_FIELD + "([0-9]{1,3})", name) for name in posted)
    return {int(field[1]): posted[field[0]] for field in fields if field}
