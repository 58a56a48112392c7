"""Whether a position is a game's, however it is disguised. The order of moves never matters."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from games.rules.symmetry import TURNS

# A game of fewer than DISTINCT stones is the start of countless others. So a position that goes
# on from it is taken for that game only if it is at most AHEAD stones further.
DISTINCT = 6
AHEAD = 4
# A position that is moved, recoloured or altered must share this many stones with the game,
# and this part of the stones of each.
SHARED = 5
SHARED_PART = 0.75
VOTERS = 32  # The stones that suggest a shift. All of a crowded board's would take seconds.

# Seat, row and column. Rows and columns are doubled and count from the board's centre, so that
# a turn about that centre maps whole numbers to whole numbers.
Stones = frozenset[tuple[int, int, int]]


class Likeness:
    """A position, ready to be compared with many games. Boards are rows of seat digits and dots."""

    def __init__(self, board: Sequence[str], gravity: bool, seats: int) -> None:
        self._stones, self._gravity, self._seats = _stones_on(board), gravity, seats

    def to(self, board: Sequence[str], fewest: int = 0) -> bool:
        """Whether the game on `board` is like it, and has at least `fewest` stones."""
        game = _stones_on(board)
        return len(game) >= fewest and (self._on_its_way(game) or self._looks_like(game))

    @cached_property
    def _images(self) -> set[Stones]:
        turns = [turn for turn in TURNS if not self._gravity or turn(1, 0) == (1, 0)]
        return {
            frozenset((seat, *turn(row, col)) for seat, row, col in self._stones) for turn in turns
        }

    def _on_its_way(self, game: Stones) -> bool:
        """Whether the position is the game's, an earlier one or a later one, turned in any way."""
        ahead = len(self._stones) - len(game)
        if ahead < 0:
            return bool(self._stones) and any(image < game for image in self._images)
        near = ahead <= AHEAD or len(game) >= DISTINCT
        return near and any(game <= image for image in self._images)

    def _looks_like(self, game: Stones) -> bool:
        """Whether most stones agree, once the position is turned, shifted and recoloured."""
        needed = max(SHARED, SHARED_PART * max(len(game), len(self._stones)))
        if min(len(game), len(self._stones)) < needed:
            return False
        theirs = [_places(game, seat) for seat in range(self._seats)]
        return any(_most_shared(mine, theirs) >= needed for mine in self._recoloured)

    @cached_property
    def _recoloured(self) -> list[list[set[int]]]:
        seats = range(self._seats)
        return [
            [_places(image, (seat + shift) % self._seats) for seat in seats]
            for image in self._images
            for shift in seats
        ]


def _most_shared(mine: list[set[int]], theirs: list[set[int]]) -> int:
    """How many stones agree after the best shift. Both list their places by seat."""
    pairs = list(zip(mine, theirs, strict=True))
    # Two stones of one colour vote for the shift that takes one to the other.
    votes = Counter(
        there - here
        for these, those in pairs
        for here in islice(these, VOTERS // len(pairs))
        for there in those
    )
    return max(
        (
            sum(here + shift in those for these, those in pairs for here in these)
            for shift, _ in votes.most_common(3)
        ),
        default=0,
    )


def _stones_on(board: Sequence[str]) -> Stones:
    return frozenset(
        (int(cell), 2 * row + 1 - len(board), 2 * col + 1 - len(cells))
        for row, cells in enumerate(board)
        for col, cell in enumerate(cells)
        if cell != "."
    )


def _places(stones: Stones, seat: int) -> set[int]:
    """One seat's stones as numbers, whose differences tell all shifts apart."""
    return {row * 1000 + col for owner, row, col in stones if owner == seat}
