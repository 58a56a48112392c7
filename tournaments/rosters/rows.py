"""From a table to people, accounting for every row."""

import re
from dataclasses import dataclass, field

from . import cells as read
from .columns import Header, find_header, heading
from .table import MAX_ROWS, Remark, Table, Unreadable, too_many_rows

_NEEDS_HEADER = "Add a first line that names the columns, such as: name,email,rating"
_FOOTER = re.compile(
    r"(grand )?(totals?|sum|count|average)\b[\d\W]*$|\(?\d+ (rows?|records?)\b|"
    r"(exported|generated|printed|created) (on|at|by|from|\d)|page \d|(source|notes?):|"
    r"points possible$",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_:+| ]{3,}|```\w*")
_LIST_MARK = re.compile(r"^(\d{1,4}[.)]|[-–*•·])( |$)")


@dataclass(frozen=True)
class Person:
    line: int
    name: str
    email: str = ""
    account: str = ""
    rating: float | None = None
    seed: int | None = None


@dataclass
class Roster:
    """Every row that is not empty is in exactly one of the four lists."""

    people: list[Person] = field(default_factory=list)
    repeats: list[Remark] = field(default_factory=list)
    ignored: list[Remark] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)


def parse(table: Table) -> Roster:
    header = find_header(table.rows)
    if header:
        _check_header(header)
    roster = Roster()
    seen: dict[tuple[str, str], Person] = {}
    for line, cells in table.rows if header else _without_list_marks(table.rows):
        if why := _not_a_person(line, cells, header):
            roster.ignored.append(Remark(line, why))
            continue
        try:
            person = _person(line, _by_header(cells, header) if header else _by_shape(cells))
        except ValueError as error:
            roster.problems.append(Remark(line, str(error)))
            continue
        keys = _identities(person)
        if repeated := next((key for key in keys if key in seen), None):
            roster.repeats.append(Remark(line, _repeat(person, seen[repeated], repeated[0])))
        else:
            seen |= dict.fromkeys(keys, person)
            roster.people.append(person)
    if len(roster.people) > MAX_ROWS:
        raise too_many_rows()
    if not roster.people and not roster.problems:
        raise Unreadable("The roster names nobody. It needs one line for each person.")
    if not header:
        _check_no_strange_header(table, roster)
    return roster


def _without_list_marks(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Numbers and bullets are no part of a name, unless few lines have one: `1. FC Köln`."""
    marked = sum(bool(_LIST_MARK.match(cells[0])) for _, cells in rows)
    if marked < 2 or 2 * marked <= len(rows):
        return rows
    bare = [(line, [_LIST_MARK.sub("", cells[0]), *cells[1:]]) for line, cells in rows]
    return [new if any(new[1]) else old for new, old in zip(bare, rows, strict=True)]


def _check_header(header: Header) -> None:
    if not header.columns.keys() & {"name", "first", "last", "account"}:
        raise Unreadable(
            f"The header on line {header.line} has no name column: "
            f"{read.quoted(', '.join(filter(None, header.cells)))}. "
            "Call the column with the names “name”."
        )
    words = [heading(cell) for cell in header.cells]
    for at in header.columns.values():
        if words.count(words[at]) > 1:
            raise Unreadable(
                f"Line {header.line} has two columns called {read.quoted(header.cells[at])}. "
                "Rename or remove the one that should not be used."
            )


def _check_no_strange_header(table: Table, roster: Roster) -> None:
    """Headings in words that we do not know must not be entered as a person."""
    if not roster.people or roster.people[0].email or roster.people[0].rating:
        return
    first, *rest = roster.people
    cells = next(cells for line, cells in table.rows if line == first.line)
    if sum(map(bool, cells)) > 1 and any(person.email or person.rating for person in rest):
        raise Unreadable(
            f"Line {first.line} looks like a header, but has no column called “name”: "
            f"{read.quoted(', '.join(filter(None, cells)))}. {_NEEDS_HEADER}"
        )


def _not_a_person(line: int, cells: list[str], header: Header | None) -> str:
    filled = [cell for cell in cells if cell]
    text = read.quoted(", ".join(filled))
    has_email = any("@" in cell for cell in filled)
    if header and line == header.line:
        unused = [c for at, c in enumerate(cells) if c and at not in header.columns.values()]
        return "The header." + (f" Not used: {read.quoted(', '.join(unused))}." if unused else "")
    if header and line < header.line:
        return f"Above the header: {text}."
    if header and list(map(heading, filled)) == [heading(c) for c in header.cells if c]:
        return "The header again."
    if all(map(_RULE.fullmatch, filled)):
        return "A ruled line."
    if filled[0].startswith("# ") or (not has_email and _FOOTER.match(filled[0])):
        return f"A note or a total, not a person: {text}."
    return ""


def _by_header(cells: list[str], header: Header) -> dict[str, str]:
    if any(cells[len(header.cells) :]):
        raise ValueError(
            "It has more values than the header has columns. "
            'If a name holds a comma, put it in quotation marks: "Müller, Jörg".'
        )
    return {name: cells[at] for name, at in header.columns.items() if at < len(cells)}


def _by_shape(cells: list[str]) -> dict[str, str]:
    """Without a header: a name, perhaps an email address, perhaps a rating, in any order."""
    names, emails, numbers = [], [], []
    for cell in cells:
        if "@" in cell[1:]:
            before, _, address = cell.rpartition(" ")
            names += [before.strip('"')] if before else []
            emails.append(address)
        elif read.is_number(cell):
            numbers.append(cell)
        elif not read.is_blank(cell):
            names.append(cell)
    if len(names) > 2 or len(emails) > 1 or len(numbers) > 1 or any(len(n) < 3 for n in numbers):
        raise ValueError(f"It is not clear which value is which. {_NEEDS_HEADER}")
    return {"name": ", ".join(names), "email": "".join(emails), "rating": "".join(numbers)}


def _person(line: int, values: dict[str, str]) -> Person:
    def cell(name: str) -> str:
        return read.unwrap(values.get(name, ""))

    name = read.read_name(cell("name") or f"{cell('first')} {cell('last')}".strip())
    account = cell("account") if cell("account").strip("-–—") else ""
    if not name and not account:
        raise ValueError("It has no name.")
    return Person(
        line,
        name,
        read.read_email(cell("email")),
        account,
        read.read_rating(cell("rating")),
        read.read_seed(cell("seed")),
    )


def _identities(person: Person) -> list[tuple[str, str]]:
    """A name tells people apart only where nothing better does."""
    keys = [("account", person.account.casefold()), ("email", person.email)]
    return [key for key in keys if key[1]] or [("name", read.comparable(person.name))]


def _repeat(person: Person, earlier: Person, key: str) -> str:
    why = f"Repeats line {earlier.line}: the same {key}"
    if key == "name":
        return f"{why}. If they are two people, give each an email or an account."
    if person.name.casefold() != earlier.name.casefold():
        return f"{why}, under the name {read.quoted(person.name)}. Each person needs their own."
    return f"{why}."
