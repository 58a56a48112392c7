"""The 26 openings: three stones within the centre, 3x3 and 5x5, up to symmetry."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from .lines import BLACK, WHITE
from .symmetry import TURNS, symmetries
from .values import Cell, Move
from .variant import Variant
from .words import gettext, gettext_noop

_CENTRE = (0, 0)
_NAMES = (
    # Translators: The renju opening D1, 寒星.
    gettext_noop("Kansei"),
    # Translators: The renju opening D2, 渓月.
    gettext_noop("Keigetsu"),
    # Translators: The renju opening D3, 疎星.
    gettext_noop("Sosei"),
    # Translators: The renju opening D4, 花月.
    gettext_noop("Kagetsu"),
    # Translators: The renju opening D5, 残月.
    gettext_noop("Zangetsu"),
    # Translators: The renju opening D6, 雨月.
    gettext_noop("Ugetsu"),
    # Translators: The renju opening D7, 金星.
    gettext_noop("Kinsei"),
    # Translators: The renju opening D8, 松月.
    gettext_noop("Shogetsu"),
    # Translators: The renju opening D9, 丘月.
    gettext_noop("Kyugetsu"),
    # Translators: The renju opening D10, 新月.
    gettext_noop("Shingetsu"),
    # Translators: The renju opening D11, 瑞星.
    gettext_noop("Zuisei"),
    # Translators: The renju opening D12, 山月.
    gettext_noop("Sangetsu"),
    # Translators: The renju opening D13, 遊星.
    gettext_noop("Yusei"),
    # Translators: The renju opening I1, 長星.
    gettext_noop("Chosei"),
    # Translators: The renju opening I2, 峡月.
    gettext_noop("Kyogetsu"),
    # Translators: The renju opening I3, 恒星.
    gettext_noop("Kosei"),
    # Translators: The renju opening I4, 水月.
    gettext_noop("Suigetsu"),
    # Translators: The renju opening I5, 流星.
    gettext_noop("Ryusei"),
    # Translators: The renju opening I6, 雲月.
    gettext_noop("Ungetsu"),
    # Translators: The renju opening I7, 浦月.
    gettext_noop("Hogetsu"),
    # Translators: The renju opening I8, 嵐月.
    gettext_noop("Rangetsu"),
    # Translators: The renju opening I9, 銀月.
    gettext_noop("Gingetsu"),
    # Translators: The renju opening I10, 明星.
    gettext_noop("Myojo"),
    # Translators: The renju opening I11, 斜月.
    gettext_noop("Shagetsu"),
    # Translators: The renju opening I12, 名月.
    gettext_noop("Meigetsu"),
    # Translators: The renju opening I13, 彗星.
    gettext_noop("Suisei"),
)


class Opening(NamedTuple):
    """`cells` are its three stones as players draw them, as offsets from the centre."""

    number: int
    code: str
    name: str
    cells: tuple[Cell, Cell, Cell]

    @property
    def label(self) -> str:
        """`name` in the reader's language."""
        return gettext(self.name)


def _family(
    letter: str, second: Cell, order: Callable[[Cell], Cell]
) -> Iterator[tuple[str, tuple[Cell, Cell, Cell]]]:
    """Each distinct third stone. Of two that mirror each other, players draw the right-hand one."""
    mirrors = symmetries([Move(BLACK, *_CENTRE), Move(WHITE, *second)])
    free = set(product(range(-2, 3), repeat=2)) - {_CENTRE, second}
    thirds = {max((image(*cell) for image in mirrors), key=lambda at: at[1]) for cell in free}
    for number, third in enumerate(sorted(thirds, key=order), 1):
        yield f"{letter}{number}", (_CENTRE, second, third)


# The direct openings are numbered row by row, and the indirect column by column from the right.
_SHAPES = (
    *_family("D", (-1, 0), lambda cell: cell),
    *_family("I", (-1, 1), lambda cell: (-cell[1], cell[0])),
)
OPENINGS = tuple(
    Opening(number, code, name, cells)
    for number, (name, (code, cells)) in enumerate(zip(_NAMES, _SHAPES, strict=True), 1)
)
_BY_CELLS = {
    tuple(turn(*cell) for cell in opening.cells): opening for opening in OPENINGS for turn in TURNS
}


def opening_of(variant: Variant, moves: Sequence[Any]) -> Opening | None:
    """The opening that a game's first three (row, col) moves make, if they make one."""
    row, col = variant.height // 2, variant.width // 2
    if len(moves) < 3 or tuple(moves[0]) != (row, col) or not variant.names_openings:
        return None
    return _BY_CELLS.get(tuple((down - row, across - col) for down, across in moves[:3]))
