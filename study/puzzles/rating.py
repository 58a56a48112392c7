"""A first attempt is an Elo game between the player and the puzzle."""

from ratings.maths import elo

SETTLED_AFTER = 10  # Until a player or puzzle has this many results, its rating moves faster.
_K_AT_FIRST, _K = 64, 24


def first_rating(length: int) -> float:
    """Of a puzzle that nobody has tried."""
    return 600.0 + 250 * length


def rating_after(rating: float, results: int, opposed: float, won: bool) -> float:
    """The new rating of one side, which has had `results` before this one."""
    k = _K_AT_FIRST if results < SETTLED_AFTER else _K
    return elo.rate([rating, opposed], [1, 2] if won else [2, 1], k)[0]
