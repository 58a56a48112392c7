"""Find a roster's header, and which column is which."""

import re
import unicodedata
from typing import NamedTuple

HEADER_WITHIN = 30

# Without case, accents, spaces or punctuation; where two columns fit, the earlier word wins.
_HEADINGS = {
    "name": "fullname name displayname playername studentname participantname entrantname names "
    "label player student participant entrant players students nombre naam spieler teilnehmer",
    "first": "firstname givenname forename first vorname prenom voornaam",
    "last": "lastname surname familyname last nachname nom apellido apellidos achternaam",
    "email": "email emailaddress mail emails studentemail playeremail contactemail emailadresse "
    "mailadresse courriel correo correoelectronico",
    "account": "account accountname username",
    "rating": "rating elo elorating rtg ratings seedingrating fiderating wertung",
    "seed": "seed seeding seeds seedno seednumber",
}
_MEANING = {
    word: (field, order)
    for field, words in _HEADINGS.items()
    for order, word in enumerate(words.split())
}


class Header(NamedTuple):
    line: int
    cells: list[str]
    columns: dict[str, int]


def heading(cell: str) -> str:
    """`E-Mail (optional):` is `email`. Digits stay, so that `Player 1` is not a heading."""
    plain = unicodedata.normalize("NFKD", cell[:100]).casefold()
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", plain)


def find_header(rows: list[tuple[int, list[str]]]) -> Header | None:
    """The row near the top with the most headings that we know."""
    headers = [Header(line, cells, _columns(cells)) for line, cells in rows[:HEADER_WITHIN]]
    best = max(headers, key=lambda header: len(header.columns), default=None)
    if best is None or not best.columns:
        return None
    # One known word among others' data, such as a person called Elo, does not make a header.
    if len(best.columns) == 1 and any("@" in cell or cell.isdigit() for cell in best.cells):
        return None
    return best


def _columns(cells: list[str]) -> dict[str, int]:
    known = [
        (_MEANING[word], at) for at, cell in enumerate(cells) if (word := heading(cell)) in _MEANING
    ]
    columns: dict[str, int] = {}
    for (field, _), at in sorted(known):
        columns.setdefault(field, at)
    # Beside a first name and no surname, as in German, "Name" is the surname.
    named = columns.keys() & {"first", "last", "name"}
    if named == {"first", "name"} and heading(cells[columns["name"]]) == "name":
        columns["last"] = columns.pop("name")
    return columns
