"""Find a roster's header, and what each column holds. The organiser may overrule both."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from web.refusals import Refusal

from . import cells as read
from .headings import (
    CANVAS_LOGIN,
    FILE_ID,
    MOODLE_ID,
    NAME_ROLES,
    SECOND_SURNAME,
    Meaning,
    heading,
    meaning,
)
from .table import Row

HEADER_WITHIN = 30

IGNORE = "ignore"
ROLES = {
    "name": "Name",
    "first": "First name",
    "middle": "Middle name or prefix",
    "last": "Last name",
    "email": "Email",
    "account": "Account name",
    "id": "Student or member ID",
    "rating": "Rating",
    "seed": "Seed",
    "games": "Games played",
    "country": "Country",
    "club": "Club",
    "title": "Title",
    "federation_id": "Federation ID",
    "team": "Team",
    "board": "Place in the board order",
    "captain": "Captain",
    IGNORE: "Not used",
}
TEAM_ROLES = ("team", "board", "captain")
# A roster needs one of these.
NAMING = NAME_ROLES | {"account"}

_EXAMPLES = 3
# A typed line has at most a surname, a given name, an address and a rating.
_MOST_TYPED = 4
_LAST_CHOICE = 10_000
# The kinds of cell that no heading is.
_DATA = ("email", "number")
_LIST_MARK = re.compile(r"^(\d{1,4}[.)]|[-–*•·])( |$)")
_THEN_RATING = re.compile(r"(\D{1,80}[^\W\d]\.?)[-–: ]+\(?(\d{3,4})\)?")
_TIME = re.compile(r"\d:\d\d")


class Column(NamedTuple):
    number: int  # from 1
    heading: str
    role: str
    examples: list[str]


class Header(NamedTuple):
    line: int
    cells: list[str]
    roles: frozenset[str] = frozenset()


class Layout(NamedTuple):
    """`rows` may be rearranged to fit `columns`. `fault` says why they cannot be read yet."""

    header: Header | None
    columns: list[Column]
    rows: list[Row]
    fault: str

    def values(self, cells: list[str]) -> dict[str, str]:
        """A row's text by role. Columns that share a role are parts of one name."""
        parts: dict[str, list[str]] = {}
        for column in self.columns:
            if column.role != IGNORE:
                parts.setdefault(column.role, []).append(read.unwrap(_at(cells, column.number - 1)))
        return {
            role: (", " if role == "name" else " ").join(filter(None, texts))
            for role, texts in parts.items()
        }

    def column(self, role: str) -> Column | None:
        return next((column for column in self.columns if column.role == role), None)

    @property
    def id_heading(self) -> str:
        """What kind of ID the rows have. IDs of different kinds are never compared."""
        column = self.column("id") or self.column("federation_id")
        kind = heading(column.heading)[:40] if column else ""
        return FILE_ID if column and kind in ("", MOODLE_ID) else kind

    def course_id(self, cells: list[str]) -> str:
        """The course system's own id, which even a student without the school's number has."""
        headings = [heading(column.heading) for column in self.columns]
        own = FILE_ID if CANVAS_LOGIN in headings else MOODLE_ID
        if not (self.column("id") and own in headings):
            return ""
        return read.unwrap(_at(cells, headings.index(own)))


def find_header(rows: list[Row]) -> Header | None:
    """The row near the top with the most headings that we know."""
    headers = [
        Header(line, cells, frozenset(found.role for cell in cells if (found := meaning(cell))))
        for line, cells in rows[:HEADER_WITHIN]
    ]
    plausible = [header for header in headers if _could_be_header(header, header is headers[0])]
    return max(plausible, key=lambda header: len(header.roles), default=None)


def _could_be_header(header: Header, first: bool) -> bool:
    if len(header.roles) != 1:
        return bool(header.roles)
    # One known word, such as the name of a person called Elo or Dan, does not make a header.
    if any(_kind(cell) in _DATA for cell in header.cells):
        return False
    several = first and sum(map(bool, header.cells)) > 1
    return bool(header.roles & NAMING) or (several and "email" in header.roles)


def lay_out(
    rows: list[Row], chosen: Mapping[int | str, str], line: int | None, without: Collection[str]
) -> Layout:
    """`chosen` gives roles by column number or heading. `line` is the header's, or 0 for none."""
    header = _header_at(rows, line) if line is not None else find_header(rows) or _strange(rows)
    if header is None:
        rows = _aligned(_with_ratings_apart(_without_list_marks(rows)))
    body = [cells for at, cells in rows if header is None or at > header.line]
    if header:
        headings = header.cells
    else:
        # The values of a row that could not be rearranged lie past the last column.
        headings = [""] * max((len(cells) for cells in body if any(cells[:3])), default=3)
    values = [
        [cell for cells in body if not read.is_blank(cell := _at(cells, at))]
        for at in range(len(headings))
    ]
    guessed = _by_heading(headings, values, without)
    if not NAMING & set(guessed.values()):
        guessed = _by_content(values, guessed, headed=header is not None) | guessed
    picked = _check_choices(chosen, headings, without)
    roles = {at: role for at, role in guessed.items() if role not in picked.values()} | picked
    columns = [
        Column(at + 1, text, roles.get(at, IGNORE), _examples(values[at]))
        for at, text in enumerate(headings)
    ]
    fault = _fault(columns, picked)
    if header and line is None and not (header.roles or chosen) and _is_pair(header.cells):
        fault = "This may be the header, or a name with a comma. Say which line is the header."
    return Layout(header, columns, rows, fault)


def _at(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def _examples(values: list[str]) -> list[str]:
    return [value[:60] for value in dict.fromkeys(values[:20])][:_EXAMPLES]


def _kind(cell: str) -> str:
    if "@" in cell[1:]:
        return "email"
    return "" if read.is_blank(cell) else "number" if read.is_number(cell) else "text"


def _usual_kind(values: list[str]) -> str:
    kinds = Counter(filter(None, map(_kind, values[:200])))
    return kinds.most_common(1)[0][0] if kinds else ""


def _header_at(rows: list[Row], line: int) -> Header | None:
    if line and line not in dict(rows):
        raise Refusal(400, "invalid", f"Line {line} is empty, so it is no header.", field="header")
    return Header(line, dict(rows)[line]) if line else None


def _strange(rows: list[Row]) -> Header | None:
    """A header in words that we do not know: it has text above the addresses and numbers."""
    wide = [row for row in rows[:HEADER_WITHIN] if sum(map(bool, row[1])) > 1]
    if len(wide) < 2 or any(_kind(cell) in _DATA for cell in wide[0][1]):
        return None
    (line, cells), *below = wide
    if line != rows[0][0] and _is_pair(cells):
        return None
    usual = [_usual_kind([_at(other, at) for _, other in below]) for at in range(len(cells))]
    above_data = [cell for cell, kind in zip(cells, usual, strict=True) if kind in _DATA]
    return Header(line, cells) if above_data and all(map(_kind, above_data)) else None


def _is_pair(cells: list[str]) -> bool:
    """Two words that we do not know may be headings, or a name such as `Müller, Jörg`."""
    return sum(map(bool, cells)) == 2


def _without_list_marks(rows: list[Row]) -> list[Row]:
    """Numbers and bullets are no part of a name, unless few lines have one: `1. FC Köln`."""
    marked = sum(bool(_LIST_MARK.match(cells[0])) for _, cells in rows)
    if marked < 2 or 2 * marked <= len(rows):
        return rows
    bare = [(line, [_LIST_MARK.sub("", cells[0]), *cells[1:]]) for line, cells in rows]
    return [new if any(new[1]) else old for new, old in zip(bare, rows, strict=True)]


def _with_ratings_apart(rows: list[Row]) -> list[Row]:
    """`Ada Lovelace 1500` has a rating if most lines do, unless they are `Bot 101`, `Bot 102`."""
    found = {line: both for line, cells in rows if (both := _THEN_RATING.fullmatch(cells[0]))}
    if 2 * len({both[1] for both in found.values()}) <= max(len(rows), 2):
        return rows
    return [
        (line, [*found[line].groups(), *cells[1:]] if line in found else cells)
        for line, cells in rows
    ]


def _aligned(rows: list[Row]) -> list[Row]:
    """Typed lines have a name, an address and a rating in any order. Put each in one column."""
    if 2 * sum(len(cells) - cells.count("") > _MOST_TYPED for _, cells in rows) > len(rows):
        return rows
    kinds = {(at, _kind(cell)) for _, cells in rows for at, cell in enumerate(cells) if _kind(cell)}
    mixed = any(_kind(cell) == "email" and " " in cell for _, cells in rows for cell in cells)
    if len(kinds) == len(dict(kinds)) and not mixed:
        return rows
    shapes = [_by_shape(cells) for _, cells in rows]
    if 2 * shapes.count(None) > len(rows):
        return rows
    return [
        (line, shape or ["", "", "", *cells])
        for (line, cells), shape in zip(rows, shapes, strict=True)
    ]


def _by_shape(cells: list[str]) -> list[str] | None:
    names, emails, numbers = [], [], []
    for cell in cells:
        if _kind(cell) == "email":
            before, _, address = cell.rpartition(" ")
            names += [before.strip('":-– ')] if before else []
            emails.append(address)
        elif _kind(cell) == "number":
            numbers.append(cell)
        elif read.read_text(cell) or not names:
            names += [cell] if cell else []
    if len(names) > 2 or len(emails) > 1 or len(numbers) > 1 or any(len(n) < 3 for n in numbers):
        return None
    return [", ".join(names), "".join(emails), "".join(numbers)]


def _by_heading(
    headings: list[str], values: list[list[str]], without: Collection[str]
) -> dict[int, str]:
    rivals: dict[str, list[tuple[int, int]]] = {}
    for at, text in enumerate(headings):
        found = meaning(text, numbered=True)
        # Google Forms, Canvas and others call an address a username or a login.
        login = found and (found.role == "account" or heading(text) == CANVAS_LOGIN)
        if login and _usual_kind(values[at]) == "email":
            found = Meaning("email", _LAST_CHOICE)
        # Microsoft Forms numbers its responses, before their times. One person may send several.
        following = values[at + 1] if at + 1 < len(values) else []
        numbers_responses = heading(text) == FILE_ID and following and _TIME.search(following[0])
        if found and found.role not in without and not numbers_responses:
            rivals.setdefault(found.role, []).append((found.order, at))
    roles = {}
    for role, columns in rivals.items():
        # Forms has an empty Name and Email of its own beside the questions that ask for them.
        most = max(len(values[at]) for _, at in columns)
        roles[min(column for column in columns if 2 * len(values[column[1]]) >= most)[1]] = role
    named = _with_name_as_part(roles, values)
    return {at: "last" if role == SECOND_SURNAME else role for at, role in named.items()}


def _with_name_as_part(roles: dict[int, str], values: list[list[str]]) -> dict[int, str]:
    """Beside only a surname, Name is the given name, and the reverse. Alone, `Nom` is a name."""
    places = {role: at for at, role in roles.items() if role in NAME_ROLES}
    if places.keys() == {"last"}:
        return roles | {places["last"]: "name"}
    if len(places) == 2 and "name" in places:
        other, missing = ("first", "last") if "first" in places else ("last", "first")
        parts = {value.casefold() for value in values[places[other]]}
        whole = (name.casefold().replace(",", " ").split() for name in values[places["name"]])
        if not any(len(words) > 1 and parts.intersection(words) for words in whole):
            return roles | {places["name"]: missing}
    return roles


def _by_content(values: list[list[str]], taken: dict[int, str], headed: bool) -> dict[int, str]:
    roles: dict[int, str] = {}
    texts: list[int] = []
    for at, column in enumerate(values):
        kind, role = "" if at in taken else _usual_kind(column), ""
        if kind == "email":
            role = "email"
        elif kind == "number" and not headed:
            role = _role_of_numbers([cell for cell in column if _kind(cell) == "number"])
        elif kind == "text" and texts and all(re.fullmatch("[A-Z]{3}", cell) for cell in column):
            role = "country"
        elif kind == "text":
            texts.append(at)
        if role and role not in (*roles.values(), *taken.values()):
            roles[at] = role
    # Without a header, two columns of text are one name with a comma: `Müller, Jörg`.
    return roles | dict.fromkeys(texts if len(texts) <= (1 if headed else 2) else [], "name")


def _role_of_numbers(cells: list[str]) -> str:
    digits = [re.findall(r"\d+", cell)[0] for cell in cells]
    if all(len(number) > 4 for number in digits):
        return "id"
    counts_rows = len(cells) > 2 and all(int(b) == int(a) + 1 for a, b in pairwise(digits))
    return "rating" if not counts_rows and any(len(cell) > 2 for cell in cells) else ""


def _check_choices(
    chosen: Mapping[int | str, str], headings: list[str], without: Collection[str]
) -> dict[int, str]:
    picked: dict[int, str] = {}
    folded = [text.casefold() for text in headings]
    for key, role in chosen.items():
        at = key - 1 if isinstance(key, int) else -1
        if isinstance(key, str) and folded.count(key.strip().casefold()) == 1:
            at = folded.index(key.strip().casefold())
        if not 0 <= at < len(headings):
            fault = f"{read.quoted(str(key))} is not one column's heading, or its number from 1."
        elif role not in ROLES or role in without:
            known = ", ".join(role for role in ROLES if role not in without)
            fault = f"A column cannot be taken for {read.quoted(role)}. Choose from: {known}."
        else:
            picked[at] = role
            continue
        raise Refusal(400, "invalid", fault, field="columns")
    return picked


def _fault(columns: list[Column], picked: dict[int, str]) -> str:
    used = [column for column in columns if column.role != IGNORE]
    if not NAMING & {column.role for column in used}:
        return "No column is known to hold the names. Choose it, or call it “name” in a header."
    for role, times in Counter(column.role for column in used).items():
        if times > 1 and role not in NAME_ROLES:
            return f"Several columns are taken for “{ROLES[role]}”. Choose one."
    for column in used:
        twins = [
            other
            for other in columns
            if other.heading.casefold() == column.heading.casefold() and other.examples
        ]
        differ = any(twin.examples != column.examples for twin in twins)
        if column.heading and differ and column.number - 1 not in picked:
            return f"Two columns are called {read.quoted(column.heading)}. Choose the one to use."
    return ""
