"""What the pages that import a list of people share: choosing it, its preview, and the questions.

The preview's page carries the list to the next step, signed, so the server keeps no copy of it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest

from players.admin.columns import chosen_columns
from players.models import Player
from players.pages import posted
from players.rosters.files import read_pasted, read_upload
from players.rosters.rows import Person
from players.rosters.table import MAX_ROWS, Table
from players.services import managed_accounts
from players.services.rosters.reading import NEW, SKIP, USE, Choices, Question, Reading
from web import text
from web.refusals import Refusal

C = TypeVar("C", bound=Choices)

_ANSWER = "line-"
_HEADERS_OFFERED = 10


class RosterFileForm(forms.Form):
    file = forms.FileField(
        label="A file",
        required=False,
        allow_empty_file=True,
        help_text=f"CSV, TSV, xlsx, xls or ods, with up to {MAX_ROWS:,} people.",
    )
    encoding = forms.ChoiceField(
        label="The file's encoding",
        choices=text.CHOICES,
        required=False,
        help_text="Choose one if the preview shows wrong letters in names.",
    )
    lines = forms.CharField(
        label="Or paste lines",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Ada Lovelace, ada@example.org\nSam Lee"}),
    )
    match_names = forms.BooleanField(
        label="These are my regulars",
        required=False,
        help_text="A full name alone then means your account of that name, without asking.",
    )

    def clean(self) -> None:
        given = self.cleaned_data.get("file"), self.cleaned_data.get("lines", "").strip()
        if not self.errors and (given[0] is None) == (not given[1]):
            raise forms.ValidationError("Choose a file or paste some lines: one of the two.")

    def table(self) -> Table:
        if (file := self.cleaned_data["file"]) is not None:
            return read_upload(file, self.cleaned_data["encoding"])
        return read_pasted(self.cleaned_data["lines"])


class HeaderForm(forms.Form):
    def __init__(self, table: Table, line: int) -> None:
        super().__init__(initial={"header": line})
        rows = [row for n, row in enumerate(table.rows) if n < _HEADERS_OFFERED or row[0] == line]
        choices = [(at, f"Line {at}: {', '.join(filter(None, cells))[:50]}") for at, cells in rows]
        self.fields["header"] = forms.ChoiceField(choices=[(0, "There is none"), *choices])


class AnswersForm(forms.Form):
    """One choice for each question of a plan. None is made for the organiser."""

    def __init__(self, actor: Player, questions: list[Question], given: Mapping[int, str]) -> None:
        super().__init__(initial={f"{_ANSWER}{line}": answer for line, answer in given.items()})
        for person, why, candidates in questions:
            choices = [(USE + one.name, _describe_account(actor, one)) for one in candidates]
            choices += [(NEW, "Someone else: make a new account"), (SKIP, "Leave this line out")]
            label = ", ".join(filter(None, (person.name, person.account, person.email)))
            self.fields[f"{_ANSWER}{person.line}"] = forms.ChoiceField(
                label=f"Line {person.line}: {label}",
                choices=choices,
                widget=forms.RadioSelect,
                help_text=why,
            )


def _describe_account(actor: Player, account: Player) -> str:
    known_as = f" ({account.display_name})" if account.display_name else ""
    maker = "by you" if account.created_by_id == actor.pk else "by someone else"
    if account.managing_club_id and managed_accounts.is_made_by(actor, account):
        maker = f"for {account.managing_club}"
    return f"This is {account}{known_as}, made {maker} in {account.created_at:%B %Y}"


def preview(
    actor: Player,
    table: Table,
    choices: Choices,
    plan: Reading,
    steps: Iterable[tuple[Person, str]],
    salt: str,
) -> dict[str, Any]:
    """The context of admin/players/roster_*.html. `steps` say what happens to each person."""
    roles = [column.role for column in plan.columns]
    shown = asdict(choices) | {"answers": {}, "columns": roles, "header": plan.header or 0}
    return {
        "plan": plan,
        "table": table,
        "rows": _rows(plan, steps),
        "header": HeaderForm(table, plan.header or 0),
        "answers": AnswersForm(actor, plan.questions, choices.answers),
        "sealed": signing.dumps([table, shown], salt=salt, compress=True),
    }


def after_preview(request: HttpRequest, kind: type[C], salt: str) -> tuple[Table, C, bool]:
    """The previewed list, the choices as they are now, and whether to import it so."""
    try:
        table, carried = signing.loads(request.POST.get("roster", ""), salt=salt)
    except (signing.BadSignature, ValueError):
        raise Refusal(400, "invalid", "This preview is damaged. Choose the roster again.") from None
    answers = {
        int(named[1]): request.POST.get(field, "")
        for field in request.POST
        if (named := re.fullmatch(_ANSWER + "([0-9]{1,9})", field))
    }
    shown = kind(
        **carried | {"answers": answers, "columns": dict(enumerate(carried["columns"], 1))}
    )
    header = request.POST.get("header", "")
    if re.fullmatch("[0-9]{1,9}", header) and int(header) != shown.header:
        # The roles were guessed from the other header.
        choices = replace(shown, header=int(header), columns={})
    else:
        choices = replace(shown, columns={**shown.columns, **chosen_columns(request.POST)})
    if posted(request, "import") and choices != shown:
        messages.warning(request, "Nothing was imported yet: you changed how the roster is read.")
    return Table(*table), choices, bool(posted(request, "import")) and choices == shown


def require_answers(plan: Reading) -> None:
    """Call this in the import's transaction. A page imports all of a list, or none of it."""
    if plan.questions:
        raise Refusal(400, "invalid", f"Say who line {plan.questions[0].person.line} is.")


def _rows(plan: Reading, steps: Iterable[tuple[Person, str]]) -> list[tuple[int, str, str, Any]]:
    """(line, kind, what happens, person), with problems first."""
    notes: dict[int, str] = defaultdict(str)
    for line, note in plan.notes:
        notes[line] += f" {note}"
    rows: list[tuple[int, str, str, Any]] = [
        (person.line, "enter", what + notes[person.line], person) for person, what in steps
    ]
    rows += [(person.line, "question", why, None) for person, why, _ in plan.questions]
    for kind in ("problems", "skipped", "ignored"):
        rows += [(line, kind, why + notes[line], None) for line, why in getattr(plan, kind)]
    return sorted(rows, key=lambda row: (row[1] != "problems", row[0]))
