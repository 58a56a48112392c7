"""Alpha-beta to a fixed depth, for positions that there is no time to solve."""

from games.house.bitboards.judgement import judge, list_moves
from games.house.bitboards.position import (
    ESTIMATE_SLOTS,
    MOST_COLUMNS,
    Bitboards,
    key_of,
    safe_moves,
    threats,
)
from games.house.bitboards.zugzwang import NO_CEILING, ceiling
from games.house.kernels import CELL, INFINITY, WON, kernel, take_best
from games.house.transpositions import entry_of, score_of, settles

CAREFUL_DEPTH = 3  # From here up, a good order of moves saves more than it costs.


@kernel
def search(
    s: Bitboards,
    mine: int,
    taken: int,
    danger: int,
    empties: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The mover's score. A forced move takes none of the depth."""
    s.nodes += 1
    if empties <= 1 or s.nodes > s.limit:
        return 0
    safe = safe_moves(s, taken, danger)
    if safe == 0:
        return -(WON + empties - 2)
    theirs = taken ^ mine
    if safe & (safe - 1) == 0:
        made = threats(s, mine | safe, taken | safe)
        return -search(s, theirs, taken | safe, made, empties - 1, depth, -beta, -alpha)
    bound = ceiling(s, mine, taken, danger, empties)
    most = INFINITY if bound == NO_CEILING else bound * WON
    if most <= alpha:
        return most
    if depth <= 0:
        return min(most, judge(s, mine, taken, danger, empties))
    key = key_of(s, mine, taken)
    slot, start = 2 * (key % ESTIMATE_SLOTS), empties * MOST_COLUMNS
    entry = s.estimates[slot + 1] if s.estimates[slot] == key else 0
    if settles(entry, depth, alpha, beta):
        return score_of(entry)
    end = list_moves(s, mine, taken, safe, empties, depth >= CAREFUL_DEPTH)
    for index in range(start, end):
        if entry and s.moves[index] & CELL == entry & CELL:
            s.moves[index] += 1 << 50
    best, best_column = -INFINITY, 0
    for index in range(start, end):
        column = take_best(s, index, end)
        after, made = taken | safe & s.columns[column], s.threats_after[start + column]
        floor, score = max(alpha, best), 0
        if index > start:
            score = -search(s, theirs, after, made, empties - 1, depth - 1, -floor - 1, -floor)
        if index == start or floor < score < beta:
            score = -search(s, theirs, after, made, empties - 1, depth - 1, -beta, -floor)
        if s.nodes > s.limit:
            return 0
        if score > best:
            best, best_column = score, column
            if best >= beta:
                break
    best = min(best, most)
    s.estimates[slot] = key
    s.estimates[slot + 1] = entry_of(depth, best, alpha, beta, best_column)
    return best
