"""What the waiting seat can secure with no search, by answering each stone with its partner.

These are the rules that Victor Allis named Claimeven and Baseinverse. The empty cells of a column
are paired from the top down, and the waiting seat answers a lower cell with the one above it. A
playable cell that is left over is answered with another such.

A column ends early at a threat of the waiting seat. The cell under it needs no partner: the mover
has to play it when all else is gone, and loses.
"""

from games.house.bitboards.position import Bitboards, beneath, has_four
from games.house.kernels import kernel

NO_CEILING = 1


@kernel
def ceiling(s: Bitboards, mine: int, taken: int, danger: int, empties: int) -> int:
    """-1 if this shows that the mover loses, 0 if that they cannot win, and else `NO_CEILING`."""
    playable = (taken + s.bottom) & s.board
    if playable & danger:
        return NO_CEILING
    # A threat on one of `top_rows` takes an even number of cells out of the pairing.
    stops = danger & s.top_rows
    reach = beneath(s, stops)
    lower = s.board ^ s.top_rows
    if empties & 1:
        # The cells pair up only if a threat on one of the other rows takes out an odd number.
        stop = danger & lower & reach
        if stop == 0:
            return NO_CEILING if has_four(s, mine | s.board ^ taken) else 0
        stop &= -stop
        stops |= stop
        reach = beneath(s, stops)
        spare = ((stop | s.spare) - s.bottom) & s.spare
        lower ^= spare - (spare >> s.height)
    free = reach & ~taken
    most = mine | free & lower
    left_over = playable & ~lower
    other = left_over & (left_over - 1)
    if other & (other - 1):
        if has_four(s, most | left_over):
            return NO_CEILING
    elif has_four(s, most | other) or (other and has_four(s, most | left_over ^ other)):
        return NO_CEILING
    return -1 if stops or has_four(s, s.board ^ (most | left_over)) else 0
