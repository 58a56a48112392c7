"""How likely each move is to be the best. A lead of `ORDER_ODDS` in priority is odds of e to 1."""

from games.house.kernels import CELL, CELL_BITS, SIZE, kernel
from games.house.patterns.position import has
from games.house.patterns.state import (
    APPEALS,
    FOUR_PLUS,
    FOUR_THREE,
    OPEN_FOUR,
    RELATIONS,
    SITUATIONS,
    THREAT,
    THREE_PLUS,
    THREE_THREE,
    Patterns,
)
from games.house.patterns.traits import kind_of

ORDER_ODDS = 100
NEUTRAL = 1 << 16  # Keeps priorities positive.
HISTORY_BITS = 13  # A move's history fades so as to stay within this many bits.


@kernel
def _tension(s: Patterns, seat: int) -> int:
    """How near the seat is to a win, from 0 to 4."""
    if has(s, seat, OPEN_FOUR):
        return 4
    if has(s, seat, FOUR_THREE):
        return 3
    if has(s, seat, THREE_THREE):
        return 2
    return 1 if has(s, seat, THREE_PLUS) or has(s, seat, FOUR_PLUS) else 0


@kernel
def situation(s: Patterns) -> int:
    """Both seats' tension as one number below `SITUATIONS`."""
    return 3 * _tension(s, 1 - s.mover) + min(2, _tension(s, s.mover))


@kernel
def prioritise(s: Patterns, top: int, end: int) -> int:
    """Give each move of the list its priority, and return the highest."""
    seat, rival = s.mover, 1 - s.mover
    pressed = 2 * has(s, rival, OPEN_FOUR)  # Under threat, other appeals and history apply.
    setting = (seat * SITUATIONS + situation(s)) * 32
    their_last, own_last = SIZE - s.played[s.empties], SIZE - s.played[s.empties + 1]
    highest = 0
    for index in range(top, end):
        cell = s.moves[index] & CELL
        own, theirs = s.traits[2 * cell + seat], s.traits[2 * cell + rival]
        makes, spoils = own & THREAT, theirs & THREAT
        to_theirs = 2 * seat * RELATIONS + s.relations[their_last + cell]
        to_own = (2 * seat + 1) * RELATIONS + s.relations[own_last + cell]
        priority = (
            NEUTRAL
            + s.appeal_of_kind[kind_of(own) * APPEALS + pressed]
            + s.appeal_of_kind[kind_of(theirs) * APPEALS + pressed + 1]
            + s.meeting_weights[(seat * 16 + makes) * 16 + spoils]
            + s.situation_weights[setting + makes]
            + s.situation_weights[setting + 16 + spoils]
            + s.relation_weights[to_theirs * 16 + spoils]
            + s.relation_weights[to_own * 16 + makes]
            + (s.history[4 * cell + pressed + seat] >> 6)
        )
        s.moves[index] = priority << CELL_BITS | cell
        highest = max(highest, priority)
    return highest


@kernel
def credit(s: Patterns, top: int, best: int, amount: int) -> None:
    """Note, for their priority elsewhere, that the move at `best` beat those listed before it."""
    pressed = 2 * has(s, 1 - s.mover, OPEN_FOUR)
    for index in range(top, best + 1):
        at = 4 * (s.moves[index] & CELL) + pressed + s.mover
        fading = s.history[at] * amount >> HISTORY_BITS
        s.history[at] += (amount if index == best else -amount) - fading
