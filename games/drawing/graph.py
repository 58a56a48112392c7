"""A review's estimates over the game, as SVG. It is a unit wide for each move, and 100 high."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from games.drawing.pieces import look_of
from games.rules import Variant


class Point(NamedTuple):
    """`estimate` is for the seat that made the move. `sign` is "?" or "??" for a mistake."""

    number: int
    seat: int
    estimate: float | None
    proved: bool
    sign: str


def draw_graph(points: Sequence[Point], variant: Variant) -> SafeString:
    """Two seats share one curve, which is seat 0's. With more, each has one through its own moves.

    The picture is hidden from screen readers, which get the slider that lies over it.
    """
    width, known = len(points), [point for point in points if point.estimate is not None]

    def place(point: Point) -> str:
        estimate = point.estimate or 0
        share = 1 - estimate if variant.seats == 2 and point.seat else estimate
        return f"{point.number} {100 * (1 - share):.1f}"

    if variant.seats == 2 and known:
        curve = "L".join([f"0 {place(known[0]).split()[1]}", *map(place, known)])
        proved = "".join(
            f"M{place(one)}L{place(next_)}"
            for one, next_ in pairwise(known)
            if one.proved and next_.proved
        )
        parts = [
            f'<path class="graph-second" d="M0 0H{known[-1].number}V100H0z"/>',
            f'<path class="graph-first" d="M{curve}V100H0z"/>',
            f'<path class="graph-curve" d="M{curve}"/><path class="graph-proved" d="{proved}"/>',
        ]
    else:
        curves = {
            seat: "L".join(place(point) for point in known if point.seat == seat)
            for seat in sorted({point.seat for point in known})
        }
        parts = [f'<path class="graph-seat seat-{s}" d="M{d}"/>' for s, d in curves.items()]
    parts.append(f'<path class="graph-even" d="M0 50H{width}"/>')
    parts.append(f'<path class="graph-cursor" d="M{width} 0V100"/>')
    # A dot is a line of no length, as a circle would be stretched with the picture.
    parts += [
        f'<path class="graph-{name}" data-sign="{point.sign}" d="M{place(point)}h0"/>'
        for point in known
        if point.sign
        for name in ("halo", "mistake")
    ]
    parts += [
        f'<a href="?move={number}" data-move="{number}" tabindex="-1">'
        f'<rect x="{number - 0.5}" width="1" height="100"/></a>'
        for number in range(width + 1)
    ]
    return mark_safe(
        f'<svg class="graph-of-{look_of(variant)}" viewBox="0 0 {width} 100" '
        f'preserveAspectRatio="none" aria-hidden="true">{"".join(parts)}</svg>'
    )
