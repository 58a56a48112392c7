"""The grid of buttons that lies over a board, for pointer, keyboard, screen reader and forms."""

from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.drawing.board import Diagram
from games.drawing.pieces import piece_name
from games.narration import move_name
from games.rules import PASS, Variant, cell_name
from games.rules.notation import column_name, row_name
from games.rules.values import Cell

# Width-to-height ratios, in percent, for which game.css has a class: the CSP allows no `style`.
_RATIOS = (5, 12, 25, 33, 40, 50, 60, 75, 85, 100, 115, 150, 200)


def draw_cells(diagram: Diagram, playable: bool) -> SafeString:
    """One cell is in the tab order, and the script moves it with the arrow keys.

    A player can press any cell that has no stone. If the rules bar it, the answer says why.
    """
    variant, stones = diagram.variant, diagram.stones
    labels, taken = _labels(diagram), {stone[:2] for stone in stones}
    allowed = {*diagram.phase.cells, *diagram.repeats} if diagram.phase else None
    barred = taken if variant.fouls == "lose" else {*taken, *diagram.forbidden}
    centre = (0 if variant.gravity else variant.height // 2, variant.width // 2)
    start = stones[-1][:2] if stones else centre
    rows, empty = [], escape(pgettext("a cell", "empty"))
    for row in range(variant.height):
        cells = []
        for col in range(variant.width):
            name, entry = cell_name(row, col, variant), (0 if variant.gravity else row, col)
            state = ""
            if not playable or entry in taken:
                state = ' type="button" aria-disabled="true"'
            elif entry in barred or (allowed is not None and entry not in allowed):
                state = ' aria-disabled="true"'
            cells.append(
                f'<div role="gridcell"><button name="cell" value="{name}"{state} '
                f'tabindex="{0 if (row, col) == start else -1}" '
                f'aria-label="{name}, {labels.get((row, col), empty)}"></button></div>'
            )
        rows.append(f'<div role="row">{"".join(cells)}</div>')
    return mark_safe("".join(rows))


def _labels(diagram: Diagram) -> dict[Cell, str]:
    """What a screen reader says is on each cell that is not simply empty, as HTML."""
    variant = diagram.variant
    names = [piece_name(variant, *seat) for seat in enumerate(diagram.symbols)]
    # Translators: These label a cell for a screen reader. An offer is an offered fifth stone.
    offered, repeat = _("offer {number}"), _("symmetric to offer {number}")
    stone = _("{piece}, move {number}") if diagram.numbers else "{piece}"
    labels = dict.fromkeys(diagram.forbidden, pgettext("a cell", "forbidden"))
    labels |= {cell: repeat.format(number=n) for cell, n in diagram.repeats.items()}
    labels |= {cell: offered.format(number=n) for n, cell in enumerate(diagram.offered, 1)}
    for number, move in enumerate(diagram.moves, 1):
        if move:
            labels[move[:2]] = stone.format(piece=names[move[2]], number=number)
    return {cell: escape(label) for cell, label in labels.items()}


def coordinates(width: int, height: int) -> tuple[list[str], list[str]]:
    """Column and row labels, thinned out where they would run into each other on a phone."""
    step = 1 + (max(width, height) - 1) // 22
    columns = ["" if col % step else column_name(col) for col in range(width)]
    return columns, [
        "" if (height - 1 - row) % step else row_name(row, height) for row in range(height)
    ]


def ratio_class(variant: Variant) -> str:
    percent = 100 * variant.width / variant.height
    return f"ratio-{max(ratio for ratio in _RATIOS if ratio <= percent)}"


def draw_move_list(
    moves: Sequence[Sequence[int] | None],
    notes: Sequence[tuple[int, str]],
    current: int,
    variant: Variant,
) -> SafeString:
    """The links stay out of the tab order, as the four step links reach every move."""
    items = []
    for number, move in enumerate(moves, 1):
        name = cell_name(move[0], move[1], variant) if move else PASS
        mark = ' aria-current="step"' if number == current else ""
        items.append(
            f'<li data-cell="{name}"><a href="?move={number}" data-move="{number}" '
            f'tabindex="-1"{mark}><span>{number}</span> {escape(move_name(move, variant))}</a></li>'
        )
        items += [f'<li class="note">{escape(text)}</li>' for n, text in notes if n == number]
    return mark_safe("".join(items))
