"""The over-the-board ladder: beat someone above you and take their place."""

from collections.abc import Iterable


def order_after(games: Iterable[tuple[int, int, float]]) -> list[int]:
    """The players from the top down, after games of (first, second, the first's score).

    A player joins at the foot with their first game. A winner from below takes the loser's place,
    and the loser and everyone between them go down one. No other result moves anybody.
    """
    order: list[int] = []
    for first, second, score in games:
        order += [player for player in dict.fromkeys((first, second)) if player not in order]
        if score != 0.5:
            winner, loser = (first, second) if score else (second, first)
            below, above = order.index(winner), order.index(loser)
            if below > above:
                order.insert(above, order.pop(below))
    return order
