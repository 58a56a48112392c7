"""The form that adds a member, or changes one."""

from typing import Any

from django import forms

from clubs.queries.members import MemberRow
from clubs.services.members import details
from players.admin.forms import ALIAS_HELP, JUNIOR_HELP
from players.services import juniors, names

_ACCOUNT_FIELDS = ("name", "email", "junior", "alias")
_CATEGORY = "category-"


class MemberForm(forms.Form):
    name = forms.CharField(
        max_length=names.DISPLAY_NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "words"}),
    )
    email = forms.EmailField(
        required=False,
        widget=forms.EmailInput({"autocomplete": "off"}),
        help_text="For a junior, a guardian's. Siblings can share it.",
    )
    junior = forms.BooleanField(required=False, help_text=JUNIOR_HELP)
    alias = forms.CharField(required=False, max_length=juniors.ALIAS_LENGTH, help_text=ALIAS_HELP)
    starting_rating = forms.FloatField(
        required=False, help_text="Where they begin on the club's rating list."
    )
    member_id = forms.CharField(
        label="Member ID", required=False, max_length=details.MEMBER_ID_LENGTH
    )

    def __init__(self, data: Any, categories: list[str], row: MemberRow | None = None) -> None:
        super().__init__(data, initial=_values(row) if row else None)
        if row and not row.managed:
            for name in _ACCOUNT_FIELDS:
                del self.fields[name]
        stored = row.membership.categories if row else {}
        for name in categories:
            self.fields[_CATEGORY + name] = _value_field(name, initial=stored.get(name, ""))
        self.fields["category"] = forms.CharField(
            label="New category",
            required=False,
            max_length=details.CATEGORY_LENGTH,
            widget=forms.TextInput({"placeholder": "School"}),
        )
        self.fields["value"] = _value_field("This member's")
        self.fields["value"].widget.attrs["placeholder"] = "Oakfield"
        # A page that was open while a colleague edited the member then undoes nothing of theirs.
        for field in self.fields.values():
            field.show_hidden_initial = row is not None

    def clean(self) -> None:
        if bool(self.cleaned_data.get("category")) != bool(self.cleaned_data.get("value")):
            self.add_error("category", "Give both the new category and this member's value in it.")

    def changes(self) -> dict[str, Any]:
        """What was changed on the page, as `editing.edit_member` takes them."""
        given = {name: self.cleaned_data[name] for name in self.changed_data}
        categories = {
            name.removeprefix(_CATEGORY): given.pop(name)
            for name in list(given)
            if name.startswith(_CATEGORY)
        }
        if new := given.pop("category", ""):
            categories[new] = given["value"]
        given.pop("value", None)
        return given | {"categories": categories}


def _value_field(label: str, initial: str = "") -> forms.CharField:
    limit = details.VALUE_LENGTH
    return forms.CharField(label=label, required=False, max_length=limit, initial=initial)


def _values(row: MemberRow) -> dict[str, Any]:
    rating = row.membership.starting_rating
    return {
        "name": row.player.label,
        "email": row.email,
        "junior": row.player.is_junior,
        "alias": row.player.chosen_alias,
        "starting_rating": int(rating) if rating and rating.is_integer() else rating,
        "member_id": row.membership.number,
    }
