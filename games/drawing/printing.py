"""A position as an SVG file for a printed bulletin: black on white, with nothing to load.

Every style is an attribute, as word processors and layout programs read little CSS. For the same
reason text is placed by its baseline.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from django.utils.translation import gettext as _

from games.drawing.board import Diagram, star_points
from games.drawing.pieces import GLYPHS, look_of
from games.rules import Variant
from games.rules.notation import column_name, row_name

# The page is this many units wide for any board, so that captions have one size.
_WIDTH = 168
_MILLIMETRES_A_UNIT = 0.6
_MARGIN = 9  # around the board, in the board's units, for the coordinates
_LINE_HEIGHT = 7
_LINE_LETTERS = 62
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def draw_for_print(diagram: Diagram, players: Sequence[str], caption: Sequence[str]) -> str:
    """The board, then each seat's player beside their piece, then the paragraphs of `caption`."""
    variant = diagram.variant
    across, down = variant.width * 10 + 2 * _MARGIN, variant.height * 10 + 2 * _MARGIN
    scale = _WIDTH / max(across, down)
    board = "".join([*_grid(variant), *_coordinates(variant), *_position(diagram)])
    place = f"translate({(_WIDTH - across * scale) / 2:.2f}) scale({scale:.4f})"
    parts = [
        f'<g text-anchor="middle" transform="{place} translate({_MARGIN} {_MARGIN})">{board}</g>'
    ]
    y = round(down * scale)
    for seat, player in enumerate(players):
        piece = _piece(diagram, seat, "")
        parts.append(
            f'<g text-anchor="middle" transform="translate(12 {y + 5}) scale(.6)">{piece}</g>'
        )
        for line in _lines(player, _LINE_LETTERS - 12):
            y += _LINE_HEIGHT
            parts.append(_text(line, 17, y, 5, ' font-weight="bold"'))
    passes = ", ".join(str(number) for number, move in enumerate(diagram.moves, 1) if not move)
    # Translators: Under a diagram. {numbers} are those of the moves that were passes.
    for paragraph in (*caption, passes and _("Passes: {numbers}.").format(numbers=passes)):
        for line in _lines(paragraph, _LINE_LETTERS):
            y += _LINE_HEIGHT
            parts.append(_text(line, 9, y, 4.4))
    height = y + _LINE_HEIGHT
    wide, high = (f"{units * _MILLIMETRES_A_UNIT:.1f}mm" for units in (_WIDTH, height))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{wide}" height="{high}" font-family="Helvetica, Arial, sans-serif">'
        f"<title>{_plain(' – '.join(players))}</title>"
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _grid(variant: Variant) -> Iterator[str]:
    """Stones sit on the crossings of the lines, and other pieces between them."""
    on_crossings = look_of(variant) == "stones"
    edge = 5 if on_crossings else 0
    right, bottom = variant.width * 10 - edge, variant.height * 10 - edge
    lines = [f"M{edge} {y}H{right}" for y in range(edge, bottom, 10)]
    lines += [f"M{x} {edge}V{bottom}" for x in range(edge, right, 10)]
    yield _stroke("".join(lines), 0.25)
    yield _stroke(f"M{edge} {edge}H{right}V{bottom}H{edge}z", 0.6)
    for row, col in star_points(variant) if on_crossings else ():
        yield f'<circle cx="{col * 10 + 5}" cy="{row * 10 + 5}" r=".9"/>'


def _coordinates(variant: Variant) -> Iterator[str]:
    for col in range(variant.width):
        yield _text(column_name(col), col * 10 + 5, variant.height * 10 + 5, 4.4)
    for row in range(variant.height):
        yield _text(row_name(row, variant.height), -4, row * 10 + 6.6, 4.4)


def _position(diagram: Diagram) -> Iterator[str]:
    def at(row: int, col: int, drawing: str) -> str:
        return f'<g transform="translate({col * 10 + 5} {row * 10 + 5})">{drawing}</g>'

    if diagram.line:
        (top, first), (bottom, last) = min(diagram.line), max(diagram.line)
        ends = f"M{first * 10 + 5} {top * 10 + 5}L{last * 10 + 5} {bottom * 10 + 5}"
        # The band shows around stones, and behind marks.
        width = 5 if look_of(diagram.variant) == "marks" else 11.4
        yield _stroke(ends, width, ' stroke-opacity=".22" stroke-linecap="round"')
    for number, move in enumerate(diagram.moves, 1):
        if move:
            yield at(*move[:2], _piece(diagram, move[2], str(number) if diagram.numbers else ""))
    # Bulletins letter the offers, so that they cannot be taken for moves.
    for index, cell in enumerate(diagram.offered):
        letter = _text(chr(ord("A") + index), 0, 1.9, 5.4, ' font-weight="bold"')
        yield at(*cell, f'<circle r="3.6" fill="#fff"/>{letter}')


def _piece(diagram: Diagram, seat: int, number: str) -> str:
    """Two seats have black and white stones. Marks, and more seats, have their symbols."""
    variant, symbol = diagram.variant, diagram.symbols[seat]
    if look_of(variant) == "marks" or variant.seats > 2:
        size = 6 / max(1, len(symbol) * 0.7)
        mark = (
            _stroke(GLYPHS[symbol], 0.7) if symbol in GLYPHS else _text(symbol, 0, size / 3, size)
        )
        return mark + (number and _text(number, 4.6, -2.9, 2.2, ' text-anchor="end"'))
    fill, ink = ("#fff", "#000") if seat else ("#000", "#fff")
    size = 5 if len(number) < 3 else 12 / len(number)
    stone = f'<circle r="4.6" fill="{fill}" stroke="#000" stroke-width=".35"/>'
    return stone + (number and _text(number, 0, size * 0.36, size, f' fill="{ink}"'))


def _lines(paragraph: str, letters: int) -> list[str]:
    wide = any(unicodedata.east_asian_width(letter) in "WF" for letter in paragraph)
    return textwrap.wrap(paragraph, letters // 2 if wide else letters)


def _stroke(path: str, width: float, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="#000" stroke-width="{width}"{more}/>'


def _text(text: str, x: float, y: float, size: float, more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}"{more}>{_plain(text)}</text>'


def _plain(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))
