"""Which moves to try, and how good a position looks."""

from games.house.kernels import CELL_BITS, SIZE, kernel
from games.house.windows.position import (
    ONE_SHORT,
    TWO_SHORT,
    WORTH,
    Windows,
    winning_cell,
)
from games.rules.grid import EMPTY

TIMELY_THREAT = 220
UNTIMELY_THREAT = 40


@kernel
def _listed(s: Windows, cell: int) -> int:
    priority = s.room[cell] + (s.tallies[s.mover * SIZE + cell] & WORTH) // 4
    for seat in range(s.seats):
        priority += s.tallies[seat * SIZE + cell] & WORTH
    return priority << CELL_BITS | cell


@kernel
def list_blocks(s: Windows, top: int) -> int:
    """List the only moves that can stop the next seat from winning, if it threatens to.

    Returns the end of the list, which starts at `top`.
    """
    rival = s.next_seat[s.mover]
    allied = s.hero != s.mover and s.hero != rival
    # In caro, a five can also be stopped from the cell beyond it.
    if allied or s.caro or s.totals[rival] < TWO_SHORT:
        return top
    if s.pairs:
        for cell in range(s.first, s.last):
            if s.tallies[rival * SIZE + cell] >= TWO_SHORT and s.cells[cell] == EMPTY:
                s.moves[top] = _listed(s, cell)
                top += 1
    elif s.stones_left == 1:
        cell = winning_cell(s, rival, 1)
        if cell:
            s.moves[top] = cell
            top += 1
    return top


@kernel
def list_moves(s: Windows, top: int) -> int:
    """List every move, but for cells in no live window where a stone can never be a burden."""
    end = top
    if s.gravity:
        for column in range(s.steps[1] - 1):
            cell = s.landing[column]
            if cell >= s.first:
                s.moves[end] = _listed(s, cell)
                end += 1
        return end
    dead = 0
    for cell in range(s.first, s.last):
        if s.cells[cell] == EMPTY:
            move = _listed(s, cell)
            if move == cell and not s.exact_seats:
                dead = cell
            else:
                s.moves[end] = move
                end += 1
    if end == top:
        s.moves[end] = dead
        end += 1
    return end


@kernel
def _waiting_threats(s: Windows) -> int:
    """Under gravity, seat 0's lead in cells that win once their column has grown to them.

    When all else is full, players must fill that column in turn. So a threat is worth most on
    a cell that would then fall to its owner, and nothing above such a cell of the other seat.
    """
    stride = s.steps[1]
    cells = (s.last + 1 - s.first) // stride * (stride - 1)
    lead = 0
    for column in range(stride - 1):
        cell = s.landing[column] - stride
        while cell >= s.first:
            if max(s.tallies[cell], s.tallies[SIZE + cell]) >= ONE_SHORT:
                due = (cells - (cell - s.first) // stride - 1) & 1
                if s.tallies[due * SIZE + cell] >= ONE_SHORT:
                    lead += TIMELY_THREAT * (1 - 2 * due)
                    break
                lead -= UNTIMELY_THREAT * (1 - 2 * due)
            cell -= stride
    return lead


@kernel
def evaluate(s: Windows) -> int:
    """How good the position looks for the team on turn."""
    lead = 0
    for seat in range(s.seats):
        worth = s.totals[seat] & WORTH
        if seat == s.mover and not s.gravity:
            worth += worth * s.stones_left // 4
        lead += worth * (s.seats - 1) if seat == s.hero else -worth
    two_alternate = s.seats == 2 and s.stones_per_turn == 1
    if s.gravity and two_alternate and max(s.totals[0], s.totals[1]) >= ONE_SHORT:
        lead += _waiting_threats(s) * (1 - 2 * s.hero)
    return lead if s.mover == s.hero else -lead
