"""Final places, which matter most with three or more seats."""

from collections.abc import Iterable


def places_for(seats: int, winner: int | None, leavers: Iterable[int] = ()) -> list[int]:
    """Each seat's place, given the seats that dropped out in the order they left.

    The winner is first, those still in share the next place, and leavers follow, last to leave
    first. Places after a tie are skipped: 1, 2, 2, 4.
    """
    places = [1 if winner in (None, seat) else 2 for seat in range(seats)]
    for earlier, seat in enumerate(seat for seat in leavers if seat != winner):
        places[seat] = seats - earlier
    return places
