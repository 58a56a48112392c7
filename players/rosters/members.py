"""A club's list of members: a roster that also says who is a junior, and in which categories.

These columns' headings are kept out of `headings`, where words such as Junior and Class, which
also stand in people's rows, would make such a row pass for the header.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from web.refusals import Refusal

from . import cells as read
from .columns import IGNORE, ROLES, Column, Layout, lay_out
from .headings import heading, meaning
from .rows import Roster, parse
from .table import Remark, Table

JUNIOR, GUARDIAN, CATEGORY = "junior", "guardian_email", "category"
_OWN = {
    JUNIOR: "Junior: yes or no, age or birth",
    GUARDIAN: "Guardian's email",
    CATEGORY: "Category",
}
_SHARED = (
    *("name", "first", "middle", "last", "email", "account", "id", "rating"),
    *("country", "club", "title", "federation_id"),
)
MEMBER_ROLES = {role: ROLES[role] for role in _SHARED} | _OWN | {IGNORE: ROLES[IGNORE]}
_UNREAD = ROLES.keys() - MEMBER_ROLES.keys()
ADULT_AT = 18


def _words(text: str) -> set[str]:
    return set(map(heading, text.split()))


_JUNIOR_HEADINGS = _words(
    "junior juniors isjunior juniormember under18 u18 minor youth jugend jugendlich minderjährig "
    "mineur menor jeugd юниор age alter âge edad età idade leeftijd ålder ikä vanus wiek věk "
    "возраст 年龄 年齢 나이 born birth dob dateofbirth birthdate birthday birthyear yearofbirth "
    "childsage childsdateofbirth geboren geburtsdatum geburtstag geburtsjahr jahrgang naissance "
    "datedenaissance fechadenacimiento datadinascita datadenascimento geboortedatum födelsedatum "
    "födelseår syntymäaika sünniaeg sünniaasta dataurodzenia datumnarození датарождения "
    "годрождения 出生日期 生年月日 생년월일"
)
# In these, Junior means a child. Under Year or Class, it may be a student's third year.
_AGE_CATEGORIES = _words(
    "category categories agegroup agecategory section membership membershiptype membertype "
    "membershipcategory type kategorie altersklasse catégorie categoría categoria categorie "
    "kategori kategoria категория"
)
_CATEGORIES = _AGE_CATEGORIES | _words(
    "school schoolname class ratingclass ratinggroup ratingband grade yeargroup schoolyear group "
    "division house team schule klasse école classe escuela colegio scuola escola skola skole "
    "koulu kool szkoła škola iskola школа класс 学校 學校 학교"
)
_GUARDIAN_WORDS = (
    r"(?:parent|guardian|carer|mother|father)(?:e?s|['’]s|s['’])?|eltern|erziehungsberechtigte\w*|"
    r"tuteur|tutor|padres|genitore|ouders?|målsman|lapsevanema|родител\w+|保護者|家长|家長|보호자"
)
_GUARDIAN = re.compile(rf"(?:\b(?:of|or|der|des|du|del) )?(?:{_GUARDIAN_WORDS})", re.IGNORECASE)

_CHILD = _words(
    "junior juniors jr jun child kid youth minor cadet jugend jugendlich kind schüler jeune "
    "enfant juvenil infantil jeugd юниор"
)
_YES = _CHILD | _words("yes y x j true 1 ja oui si sim tak ano jah kyllä wahr vrai да 是 はい 예")
_NO = _words(
    "no n false 0 nein non nee nej nie ne ei não falsch faux нет 否 いいえ 아니오 adult adults "
    "senior seniors veteran erwachsen erwachsene adulte adulto"
)
_UNDER = re.compile(r"(?:u|under|unter|sub)(\d\d?)s?")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT_DATE = re.compile(r"\d\d?[-./ ](?:\d\d?|[^\W\d]{3,9})[-./ ](\d\d)")
_AGE = re.compile(r"(\d\d?)(?:[.,]\d+|\+| ?(?:y|yrs?|years?(?: old)?))?", re.IGNORECASE)


class Details(NamedTuple):
    """`junior` is None where the row does not say."""

    junior: bool | None
    categories: dict[str, str]


def parse_members(
    table: Table,
    chosen: Mapping[int | str, str],
    header: int | None,
    categories: Collection[str],
    year: int,
) -> tuple[Roster, dict[int, Details]]:
    """As `rows.parse`, with each person's details by line. `categories` are the club's so far."""
    for role in set(chosen.values()) - MEMBER_ROLES.keys():
        fault = f"A column cannot be taken for {read.quoted(role)}."
        choices = ", ".join(MEMBER_ROLES)
        raise Refusal(400, "invalid", f"{fault} Choose from: {choices}.", field="columns")
    if not table.rows:
        return parse(table), {}
    shared = {key: IGNORE if role in _OWN else role for key, role in chosen.items()}
    layout = lay_out(table.rows, shared, header, _UNREAD)
    own = _own_columns(layout, chosen, categories)
    shared |= {column.number: IGNORE for column in own}
    if guardians := [column for column in own if column.role == GUARDIAN]:
        taken = {column.number for column in own}
        email = next(
            (c for c in layout.columns if c.role == "email" and c.number not in taken), None
        )
        email = email or guardians[0]
        shared[email.number] = "email"
        table = table._replace(rows=_with_guardians(layout, email, guardians))
    roster = parse(table, shared, header, _UNREAD)
    shown = {column.number: column for column in own}
    roster.columns = [shown.get(column.number, column) for column in roster.columns]
    details, cells = {}, dict(layout.rows)
    for person in roster.people:
        try:
            details[person.line] = _details(cells[person.line], own, year)
        except ValueError as error:
            roster.problems.append(Remark(person.line, str(error)))
    roster.people = [person for person in roster.people if person.line in details]
    return roster, details


def _own_columns(
    layout: Layout, chosen: Mapping[int | str, str], categories: Collection[str]
) -> list[Column]:
    picked = {
        key if isinstance(key, int) else key.strip().casefold(): r for key, r in chosen.items()
    }
    known = {name.casefold() for name in categories}
    own = []
    for column in layout.columns:
        role = picked.get(column.number) or picked.get(column.heading.casefold())
        if (role := role or _guess(column, known)) in _OWN:
            own.append(column._replace(role=role))
    return own


def _guess(column: Column, categories: Collection[str]) -> str:
    key = heading(column.heading)
    if _GUARDIAN.search(column.heading):
        rest = meaning(_GUARDIAN.sub(" ", column.heading).replace("/", " "))
        return GUARDIAN if rest and rest.role == "email" else ""
    if key in _JUNIOR_HEADINGS:
        return JUNIOR
    # A roster takes School for the club, which everyone who sees the account would see.
    return CATEGORY if key in _CATEGORIES or column.heading.casefold() in categories else ""


def _cell(cells: list[str], column: Column) -> str:
    return read.unwrap(cells[column.number - 1]) if column.number <= len(cells) else ""


def _with_guardians(
    layout: Layout, email: Column, guardians: list[Column]
) -> list[tuple[int, list[str]]]:
    """The rows, with a guardian's address wherever a member has none of their own."""
    rows = []
    for line, cells in layout.rows:
        given = (_cell(cells, column) for column in (email, *guardians))
        address = next((cell for cell in given if not read.is_blank(cell)), "")
        if address and not (layout.header and line <= layout.header.line):
            cells = cells + [""] * (email.number - len(cells))
            cells[email.number - 1] = address
        rows.append((line, cells))
    return rows


def _details(cells: list[str], columns: list[Column], year: int) -> Details:
    said: set[bool | None] = set()
    has_guardian, categories = False, {}
    for column in columns:
        cell = _cell(cells, column)
        if column.role == JUNIOR:
            said.add(_is_junior(cell, column, year))
        elif column.role == GUARDIAN:
            has_guardian = has_guardian or read.is_address(cell)
        elif not read.is_placeholder(cell):
            categories[column.heading or f"Column {column.number}"] = cell
            if heading(column.heading) in _AGE_CATEGORIES:
                said.add(_by_age_group(heading(cell)))
    # Where columns disagree, the child is protected.
    if True in said or (has_guardian and False not in said):
        return Details(True, categories)
    return Details(False if False in said else None, categories)


def _by_age_group(word: str) -> bool | None:
    if under := _UNDER.fullmatch(word):
        return int(under[1]) <= ADULT_AT or None
    return word in _CHILD or None


def _is_junior(cell: str, column: Column, year: int) -> bool | None:
    word = heading(cell)
    if word in _YES or cell in ("✓", "✔", "☑", "✅") or _by_age_group(word):
        return True
    if word in _NO:
        return False
    if read.is_blank(cell) or _UNDER.fullmatch(word):
        return None
    if age := _AGE.fullmatch(cell):
        return int(age[1]) < ADULT_AT
    # The year alone decides, as the age on 1 January does in federations' age groups. So it does
    # not matter whether a date has the day or the month first.
    if born := _YEAR.search(cell):
        return int(born[0]) >= year - ADULT_AT
    if born := _SHORT_DATE.fullmatch(cell):
        return (year - int(born[1])) % 100 <= ADULT_AT
    raise ValueError(
        f"In {read.quoted(column.heading or f'Column {column.number}')}: {read.quoted(cell)} does "
        "not say whether this is a junior. Write yes or no, an age, or a date of birth."
    )
