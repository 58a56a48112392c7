"""What an import is told, and what it has to say about each row."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from players.models import Player
from players.models.player import AFFILIATION
from players.rosters.columns import Column
from players.rosters.rows import Person, Roster
from players.rosters.table import Remark
from players.services import managed_accounts, names
from web.refusals import Refusal

# An answer is one of these two, or USE and an account's name.
NEW, SKIP, USE = "new", "skip", "account:"
_PROBLEMS_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The importer's choices. `answers` go by line; `Accounts` explains `match_names`.

    `columns` and `header` overrule the reader's guesses.
    """

    match_names: bool | None = False
    answers: Mapping[int, str] = field(default_factory=dict)
    columns: Mapping[int | str, str] = field(default_factory=dict)
    header: int | None = None


@dataclass
class Placed:
    """One person to add. `holder` is None until their account exists."""

    person: Person
    holder: Player | None
    # What the row's account column asks a new account to be called, unless that is known as taken.
    wished_name: str = ""


class Question(NamedTuple):
    """A row that may or may not mean one of the `candidates`."""

    person: Person
    why: str
    candidates: tuple[Player, ...]

    @property
    def choices(self) -> list[str]:
        return [*(USE + account.name for account in self.candidates), NEW, SKIP]


class Reading:
    """How a roster was read, and what became of the rows that add nobody."""

    def __init__(self, roster: Roster) -> None:
        self.columns: list[Column] = roster.columns
        self.header = roster.header
        self.questions: list[Question] = []
        self.skipped, self.ignored = list(roster.repeats), list(roster.ignored)
        self.problems = list(roster.problems)
        # About rows that are added all the same.
        self.notes = list(roster.notes)
        # The values that existing accounts get, whether or not they are on the list already.
        self.affiliations: dict[Player, dict[str, str]] = {}

    def sort(self) -> None:
        self.questions.sort(key=lambda question: question.person.line)
        for remarks in (self.skipped, self.problems, self.notes):
            remarks.sort()

    def require_sound(self) -> None:
        if not (problems := self.problems):
            return
        named = " ".join(f"Line {line}: {why}" for line, why in problems[:_PROBLEMS_NAMED])
        more = len(problems) - _PROBLEMS_NAMED
        rest = f" {more} more lines have problems." if more > 0 else ""
        raise Refusal(
            400,
            "invalid_roster",
            f"Nobody was entered. {named}{rest}",
            problems=[problem._asdict() for problem in problems],
            columns=[column._asdict() for column in self.columns],
        )


def affiliation_of(person: Person) -> dict[str, str]:
    return {name: value for name in AFFILIATION if (value := getattr(person, name))}


def cleaned_people(roster: Roster, plan: Reading) -> list[Person]:
    """Those whose values an account can hold."""
    cleaned = []
    for person in roster.people:
        with problems_of(person, plan):
            name, email = names.clean_display_name(person.name), names.clean_email(person.email)
            cleaned.append(replace(person, name=name, email=email, **_storable(person, plan)))
    return cleaned


def note_shared_addresses(steps: Sequence[Placed], plan: Reading) -> None:
    lines: dict[str, int] = {}
    for person in (step.person for step in steps if step.person.email):
        if (first := lines.setdefault(person.email, person.line)) != person.line:
            why = f"Has the address of line {first}, and is entered as another person."
            plan.notes.append(Remark(person.line, why))


@contextmanager
def problems_of(person: Person, plan: Reading) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        plan.problems.append(Remark(person.line, refusal.detail))


def _storable(person: Person, plan: Reading) -> dict[str, Any]:
    """A long text under Title or Club is some other remark, and must not stop the import."""
    values: dict[str, Any] = {}
    for name, text in affiliation_of(person).items():
        try:
            values |= names.clean_affiliation({name: text})
        except Refusal as refusal:
            values[name] = ""
            plan.notes.append(Remark(person.line, f"{refusal.detail} It is left out."))
    return values


def plan_affiliations(actor: Player, steps: Sequence[Placed], plan: Reading) -> None:
    existing = {step.holder: step.person for step in steps if step.holder}
    listed = {holder: affiliation_of(person) for holder, person in existing.items()}
    plan.affiliations = managed_accounts.affiliations_to_fill(actor, listed)
    for holder, values in listed.items():
        for name, value in values.items():
            stored = getattr(holder, name)
            if stored not in ("", value) and name not in plan.affiliations.get(holder, {}):
                why = f"You do not look after {holder}, so it keeps “{stored}”, not “{value}”."
                plan.notes.append(Remark(existing[holder].line, why))
