"""Opening lists: reading them, writing them, and which game starts from which."""

import re
from collections.abc import Iterable, Sequence

from games.records.notation import format_offsets, parse_line
from games.records.record import RecordError, as_clause
from games.rules import Game, IllegalMove, Variant, cell_name
from games.rules.values import Cell
from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext, numeral

Opening = list[Cell]

MAX_OPENINGS = 1000
MAX_STONES = 60
# Room for every opening at full length, with comments between.
MAX_CHARACTERS = 1_000_000

# Translators: Keep “rows from top” in English, as the site reads those words.
OPENINGS_HELP = gettext_noop(
    "One opening a line: as in h8i9j8, in Gomocup's offset notation, or under gravity as columns "
    "such as 4453. Row 1 is the bottom, unless the first line says “rows from top”."
)

_ROWS_FROM = re.compile(r"rows from (?:the )?(top|bottom)", re.I)


class BadOpenings(ValueError):
    """The message names the line and the cause."""


def opening_for(
    openings: Sequence[Sequence[Sequence[int]]], round_number: int, game_index: int
) -> Opening:
    """Games 2n and 2n + 1 of a match share an opening, so each player gets both sides of it."""
    if not openings:
        return []
    chosen = openings[(round_number - 1 + game_index // 2) % len(openings)]
    return [(row, col) for row, col in chosen]


def read_openings(text: str, variant: Variant) -> list[Opening]:
    """One opening a line, in offset, pos or column notation. `#` starts a comment.

    After the line `rows from top`, pos notation counts rows from the top.
    """
    if len(text) > MAX_CHARACTERS:
        fault = ngettext(
            "An opening list can have at most {count} character.",
            "An opening list can have at most {count} characters.",
            MAX_CHARACTERS,
        )
        raise BadOpenings(fault.format(count=numeral(MAX_CHARACTERS, ",")))
    openings: list[Opening] = []
    from_top = False
    for number, line in enumerate(text.splitlines(), 1):
        # A spreadsheet adds quotes and empty cells; joined files keep each one's byte order mark.
        line = line.replace('"', "").replace("\ufeff", "").partition("#")[0].strip(" \t,;\x1a\xa0")
        if not line:
            continue
        if edge := _ROWS_FROM.fullmatch(line):
            from_top = edge[1].lower() == "top"
            continue
        if len(openings) == MAX_OPENINGS:
            fault = ngettext(
                "Line {line}: a list can have at most {count} opening.",
                "Line {line}: a list can have at most {count} openings.",
                MAX_OPENINGS,
            )
            raise BadOpenings(fault.format(line=number, count=numeral(MAX_OPENINGS, ",")))
        try:
            openings.append(check_opening(parse_line(line, variant, from_top), variant))
        except (RecordError, BadOpenings) as error:
            # Translators: {fault} is a sentence without its full stop.
            fault = _("Line {line}: {fault}.").format(line=number, fault=as_clause(error))
            raise BadOpenings(fault) from None
    if not openings:
        raise BadOpenings(
            _("The list has no openings. Write one a line, as `0,0, 1,-1` or `h8i9`.")
        )
    return openings


def check_opening(cells: Opening, variant: Variant) -> Opening:
    if not 1 <= len(cells) <= MAX_STONES:
        # Translators: This and the two about a stone follow "Line 3:".
        fault = ngettext(
            "an opening has 1 to {most} stone, and this has {count}",
            "an opening has 1 to {most} stones, and this has {count}",
            MAX_STONES,
        )
        raise BadOpenings(fault.format(most=MAX_STONES, count=len(cells)))
    game = Game(variant)
    for number, (row, col) in enumerate(cells, 1):
        try:
            game.play(row, col)
        except IllegalMove as error:
            fault = _("stone {number} cannot be played. {why}").format(number=number, why=error)
            raise BadOpenings(fault) from None
        if game.outcome:
            fault = _("stone {number} ({cell}) ends the game")
            raise BadOpenings(fault.format(number=number, cell=cell_name(row, col, variant)))
    return cells


def format_openings(openings: Iterable[Iterable[Sequence[int]]], variant: Variant) -> str:
    return "\n".join(format_offsets(opening, variant) for opening in openings)
