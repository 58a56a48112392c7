"""From a table to people, accounting for every row."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import cells as read
from .asides import find_asides, foot_of, has_details
from .columns import Column, Layout, lay_out
from .headings import FILE_ID, NAME_ROLES
from .names import full_name, is_single, joined, name_key
from .table import Remark, Table, Unreadable, too_many_rows

_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("name", "first", "last"), read.read_name),
    "middle": read.read_text,
    "email": read.read_email,
    "account": read.read_account,
    "id": read.read_id,
    "rating": read.read_rating,
    "seed": read.read_seed,
    "games": read.read_games,
    "country": read.read_text,
    "club": read.read_text,
    "title": read.read_title,
    "federation_id": read.read_id,
    "team": read.read_text,
    "board": read.read_board,
    "captain": str,
}
_NOBODY = "The roster names nobody. It needs one line for each person."
_APART = "It stands below the others and has only a name. Check that it is a person, not a note."
_QUOTE_IT = 'If a name holds a comma, put it in quotation marks: "Müller, Jörg".'


@dataclass(frozen=True)
class Person:
    line: int
    name: str
    email: str = ""
    account: str = ""
    rating: float | None = None
    seed: int | None = None
    games: int | None = None
    country: str = ""
    club: str = ""
    title: str = ""
    federation_id: str = ""
    team: str = ""
    board: int | None = None
    # As it was written: a mark in the captain's row, or the captain's name.
    captain: str = ""
    # A student's or member's number, or else the federation's, and the heading of its column.
    id: str = ""
    id_heading: str = ""
    first_name_only: bool = False

    @property
    def label(self) -> str:
        return self.name or self.account


@dataclass
class Roster:
    """Each row that is not empty is in one of `people`, `repeats`, `ignored` and `problems`.

    If the columns do not allow a reading, that is the only problem and no row is read.
    """

    columns: list[Column]
    header: int | None
    people: list[Person] = field(default_factory=list)
    repeats: list[Remark] = field(default_factory=list)
    ignored: list[Remark] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)
    # About people who were read all the same.
    notes: list[Remark] = field(default_factory=list)


def parse(
    table: Table,
    chosen: Mapping[int | str, str] | None = None,
    header: int | None = None,
    without: Collection[str] = (),
) -> Roster:
    """`chosen` and `header` overrule the guesses: see `lay_out`. Roles in `without` go unread."""
    if not table.rows:
        raise Unreadable(_NOBODY)
    layout = lay_out(table.rows, chosen or {}, header, without)
    roster = Roster(layout.columns, layout.header.line if layout.header else None)
    if layout.fault:
        roster.problems.append(Remark(roster.header or table.rows[0][0], layout.fault))
        return roster
    asides = find_asides(layout)
    foot = foot_of(layout, asides)
    seen: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for line, cells in layout.rows:
        if line in asides:
            roster.ignored.append(Remark(line, asides[line]))
            continue
        try:
            person, notes = _person(line, cells, layout)
            repeat = _repeat(person, seen)
        except ValueError as error:
            roster.problems.append(Remark(line, str(error)))
            continue
        if repeat:
            roster.repeats.append(Remark(line, repeat))
            continue
        for key in _identities(person).items():
            seen[key].append(person)
        roster.people.append(person)
        roster.notes += [Remark(line, note) for note in notes]
        if line in foot:
            roster.notes.append(Remark(line, _APART))
    if len(roster.people) > table.most_rows:
        raise too_many_rows(table.most_rows)
    if not roster.people and not roster.problems:
        roster.problems.append(Remark(roster.ignored.pop().line, _NOBODY))
    return roster


def _person(line: int, cells: list[str], layout: Layout) -> tuple[Person, list[str]]:
    texts = layout.values(cells)
    notes = _check_alignment(cells, texts, layout)
    values = {}
    for role, reader in _READERS.items():
        try:
            values[role] = reader(texts.get(role, ""))
        except ValueError as error:
            column = layout.column(role)
            where = f"In {read.quoted(column.heading)}: " if column and column.heading else ""
            if not isinstance(error, read.NoValue):
                raise ValueError(f"{where}{error}") from None
            notes.append(f"{where}{error} It is left out.")
            values[role] = reader("")
    name, first, last = values.pop("name"), values.pop("first"), values.pop("last")
    middle, has_surname = values.pop("middle"), bool(name or last)
    if not name:
        name = joined(f"{first} {middle}".strip(), last)
    elif (first or last) and not {"first", "last"} <= texts.keys():
        name = full_name(first or name, last or name)
    if not name and not values["account"]:
        raise ValueError("It has no name.")
    number = values["id" if "id" in texts else "federation_id"]
    values |= {"id": number, "id_heading": layout.id_heading if number else ""}
    if not number and (number := layout.course_id(cells)):
        values |= {"id": number, "id_heading": FILE_ID}
    return Person(line, name, first_name_only=not has_surname or is_single(name), **values), notes


def _check_alignment(cells: list[str], texts: dict[str, str], layout: Layout) -> list[str]:
    """A comma in a name pushes the other values to the right, where they must not be misread."""
    extra = [cell for cell in cells[len(layout.columns) :] if cell]
    if extra and not layout.header:
        raise ValueError("It is not clear which value is which. Add a header: name,email,rating")
    names_end = max((c.number for c in layout.columns if c.role in NAME_ROLES), default=0)
    later = {c.role: texts[c.role] for c in layout.columns[names_end:] if c.role in texts}
    if extra and not has_details(later):
        raise ValueError(f"It has more values than the header has columns. {_QUOTE_IT}")
    role = layout.columns[names_end].role if names_end < len(layout.columns) else ""
    cut_short = "name" in texts and is_single(texts["name"])
    if cut_short and role in ("email", "rating", "seed") and _is_given_name(texts[role]):
        raise ValueError(f"{read.quoted(texts[role])} is no {role}. {_QUOTE_IT}")
    return [f"{read.quoted(', '.join(extra))} is in no column, and is left out."] if extra else []


def _is_given_name(cell: str) -> bool:
    return cell.istitle() and cell.replace(" ", "").isalpha() and not read.is_blank(cell)


def _identities(person: Person) -> dict[str, str]:
    """A name tells people apart only where nothing better does.

    Relatives share an address, and a column called ID may hold anything, so those two identify
    someone only together with the name.
    """
    name = name_key(person.name)
    keys = {
        "account": person.account.casefold(),
        "email": person.email and f"{person.email} {name}",
        "ID": person.id and f"{person.id} {name}",
    }
    return {kind: key for kind, key in keys.items() if key} or {"name": name}


def _repeat(person: Person, seen: dict[tuple[str, str], list[Person]]) -> str:
    """Why the row repeats an earlier one; empty if it does not."""
    for kind, key in _identities(person).items():
        for earlier in seen[kind, key]:
            why = f"Repeats line {earlier.line}: the same {kind}"
            if kind == "name":
                details = ("club", "country", "team")
                if any(_differ(getattr(person, one), getattr(earlier, one)) for one in details):
                    continue
                return f"{why}. If they are two people, give each an email or an ID."
            if kind == "account" and _differ(name_key(person.name), name_key(earlier.name)):
                raise ValueError(
                    f"Line {earlier.line} gives the account {read.quoted(person.account)} to "
                    f"{read.quoted(earlier.name)}. Each person needs their own."
                )
            apart = _differ(person.account, earlier.account)
            if person.id_heading != FILE_ID and _differ(person.id, earlier.id):
                apart = True
            if kind == "account" or not apart:
                return f"{why}."
    return ""


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one.casefold() != other.casefold())
