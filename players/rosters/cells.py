"""Read one cell of a roster. A ValueError says what is wrong with it."""

import re
import unicodedata

MAX_RATING = 9999
MAX_SEED = 100_000

# What people and programs write where they have no value. Microsoft Forms writes "anonymous", in
# the form's language, for whoever was not signed in.
_PLACEHOLDER = re.compile(
    r"[-–—_?.*/# ]*|x{3,}|[(\[<]?(#?n/a|n\. ?[an]\.?|none|null|tb[acd]|unknown|unrated|unr|nr|"
    r"pending|vacant|anon[iy]m\w{0,3}|anónimo|anônimo|anoniem|аноним\w*|unbekannt|keine?|aucune?|"
    r"ninguno|nessuno|geen|ingen|brak|puudub|нет|なし|無し|未定|不明|匿名|待定|[无無]|없음|미정|익명)[)\]>]?",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_ADDRESS = re.compile(r"[^\s@<>,;:\"]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)+")
_MISTYPED_ADDRESS = re.compile(r"@|\w\.[a-z]{2,}$")
_THOUSANDS = re.compile(r"(\d{1,3})[,.'’ ](\d{3})([.,]\d{1,2})?")
_NUMBER = re.compile(r"\+?\d{1,9}([.,]\d*)?([eE]\+?\d{1,2})?")
# Lists mark a provisional or estimated rating: `1516?`, `1516P12`, `1516/8`, `(1516)`, `~1500`.
_MARKED_RATING = re.compile(
    r"(?:[(~≈*?]|ca?\.|about|elo|dwz)? ?(\d[\d,.'’ ]*?) ?"
    r"(?:[?*)]+|[pefn]|elo|dwz|[p/±] ?\d+|\(.*\)|prov\w*\.?)?",
    re.IGNORECASE,
)
_MARKED_SEED = re.compile(r"#?(\d+)(?:st|nd|rd|th|=)?")
_MARKED_BOARD = re.compile(r"(?:board|bd|b|#)?\.? ?(\d+)(?:st|nd|rd|th|\.)?", re.IGNORECASE)
_RESERVE = re.compile(r"(?:r|res|reserve|sub|substitute)\.? ?\d*", re.IGNORECASE)
_GRADE = re.compile(r"\d\d?-?(k|d|kyu|dan|кю|дан|[段级級단급])", re.IGNORECASE)
_HONORIFIC = re.compile(r"(mrs?|ms|mx|miss|dr|prof|herr|frau|m|mme|mlle|sra?|sig)\.?", re.I)


class NoValue(ValueError):
    """Words stand where a value should, such as "ask my mum". The row is read without them."""


def quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"


def unwrap(cell: str) -> str:
    """Undo the ways of making a spreadsheet keep text as text, our own exports' included."""
    if wrapped := re.fullmatch(r'="([^"]*)"', cell):
        return wrapped[1]
    return cell[1:] if re.match(r"'[=+\-@\d]", cell) else cell


def is_placeholder(cell: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """For a cell that holds no name. As names, Na, Nan and Nil are real."""
    return is_placeholder(cell) or cell.casefold() in ("na", "nan", "nil")


def is_number(cell: str) -> bool:
    cell = _unmarked(unwrap(cell))
    return bool(_NUMBER.fullmatch(cell) or _THOUSANDS.fullmatch(cell))


def is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(_address_in(cell)))


def read_name(cell: str) -> str:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError(f"The name is the spreadsheet error {cell}.")
    if "\ufffd" in cell or re.search("Ã[\x80-\xbf]", cell):
        raise ValueError(f"The accents of {quoted(cell)} are damaged, or in another encoding.")
    # Course systems demand a surname, and get a dash or a dot from those who have none.
    return cell if cell.strip("-–—_?. ") else ""


def read_text(cell: str) -> str:
    return "" if is_placeholder(cell) else cell


def read_title(cell: str) -> str:
    """A form's Title may be Mr or Ms, which is no player's title."""
    return "" if _HONORIFIC.fullmatch(cell) else read_text(cell)


def read_account(cell: str) -> str:
    # Brightspace puts a # before each username and ID.
    return read_text(cell.removeprefix("#"))


def read_id(cell: str) -> str:
    number = read_account(cell)
    return "" if is_blank(number) or number == "0" else number


def read_email(cell: str) -> str:
    if is_blank(cell):
        return ""
    if not is_address(cell):
        fault = ValueError if _MISTYPED_ADDRESS.search(cell) and _words(cell) < 2 else NoValue
        raise fault(f"{quoted(cell)} is not an email address.")
    return _address_in(cell)


def read_rating(cell: str) -> float | None:
    rating = _number(_unmarked(cell), "rating")
    if rating is not None and rating > MAX_RATING:
        raise ValueError(f"The rating {quoted(cell)} is above {MAX_RATING}.")
    # Federations' lists write 0 for a player without a rating.
    return rating or None


def read_seed(cell: str) -> int | None:
    marked = _MARKED_SEED.fullmatch(cell)
    return _whole(marked[1] if marked else cell, "seed") or None


def read_board(cell: str) -> int | None:
    """A reserve, such as `R1`, has none, and so follows those who have."""
    if _RESERVE.fullmatch(cell):
        return None
    marked = _MARKED_BOARD.fullmatch(cell)
    return _whole(marked[1] if marked else cell, "board") or None


def read_games(cell: str) -> int | None:
    return _whole(cell, "number of games")


def _address_in(cell: str) -> str:
    """The address in `Ada <ada@x.org>` or `ada@x.org (mother)`; empty if there are several."""
    if cell.count("@") != 1 or len(cell) > 400:
        return ""
    bare = cell.partition(" (")[0] if cell.endswith(")") else cell
    # Brightspace puts a # before a username also where that is an address.
    return bare.rpartition("<")[2].strip(" >;,#").lower().removeprefix("mailto:")


def _words(cell: str) -> int:
    return sum(word.strip(".,:!?()").isalpha() for word in cell.split())


def _unmarked(cell: str) -> str:
    marked = _MARKED_RATING.fullmatch(cell) if len(cell) < 40 else None
    return marked[1] if marked else cell


def _whole(cell: str, what: str) -> int | None:
    number = _number(cell, what)
    if number is not None and not (number.is_integer() and number <= MAX_SEED):
        raise ValueError(f"The {what} {quoted(cell)} is not a whole number up to {MAX_SEED:,}.")
    return None if number is None else int(number)


def _number(cell: str, what: str) -> float | None:
    if is_blank(cell):
        return None
    text = unicodedata.normalize("NFKC", cell)
    # No rating or seed has three decimals, so 1.720 and 1,720 can only be 1720.
    if grouped := _THOUSANDS.fullmatch(text):
        text = "".join(grouped.groups(""))
    if not _NUMBER.fullmatch(text):
        # `15oo` was meant as a number, and to leave it out would seed its player last.
        other = _words(text) or _GRADE.fullmatch(text) or _SPREADSHEET_ERROR.fullmatch(text)
        fault = ValueError if re.search(r"\d|@", text) and not other else NoValue
        raise fault(f"The {what} {quoted(cell)} is not a number of 0 or more.")
    return float(text.replace(",", "."))
