"""From places and points in several events to one total.

Scores are fractions, so that three thirds of a shared prize are level with the whole of it.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


class Finish(NamedTuple):
    """How one player stands in one event."""

    points: float
    places: range
    """The places that they and those level with them take up. Empty if they earned none."""
    disqualified: bool = False


@lru_cache(maxsize=4096)
def _exact(points: float) -> Fraction:
    """The number as it is written, so that 0.1 and 0.2 make 0.3."""
    return Fraction(str(points))


def score(finish: Finish, place_points: Sequence[float] | None) -> Fraction:
    """By places if there is a table for them. Those who are level share their places' points."""
    if finish.disqualified:
        return Fraction(0)
    if place_points is None:
        return _exact(finish.points)
    prizes = place_points[finish.places.start - 1 : finish.places.stop - 1] if finish.places else ()
    return sum(map(_exact, prizes), Fraction(0)) / (len(finish.places) or 1)


def counting(scores: Mapping[int, Fraction], best: int | None) -> set[int]:
    """The keys of the `best` highest scores. Of equal ones, the higher key is dropped."""
    if best is None or len(scores) <= best:
        return set(scores)
    return set(sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:best])
