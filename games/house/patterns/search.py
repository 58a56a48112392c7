"""Selective alpha-beta over patterns, for choosing a move. Its scores prove nothing."""

from games.house.kernels import CELL, CELL_BITS, SIZE, STACK, WON, kernel, promote, take_best
from games.house.patterns.moves import list_blocks, list_defences, list_moves
from games.house.patterns.position import has, lift, pass_turn, place, threat_at
from games.house.patterns.state import (
    DOUBTFUL,
    FIVE,
    FORBIDDEN,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    OPEN_FOUR,
    THREE,
    THREE_THREE,
    TWO,
    Patterns,
)
from games.house.patterns.threats import LONGEST_FOURS, wins_by_fours
from games.house.transpositions import recall, remember, score_of, settles

PLY = 4  # Depth is counted in quarters of a move.

# These and the reductions were chosen by matches against other values.
SAFE_LEAD = 14  # For each quarter of depth, how far ahead or behind ends the search of a line.
HOPELESS_LAG = 50
PASS_REDUCTION = 14
LEAST_BREADTH = 5


@kernel
def evaluate(s: Patterns) -> int:
    seat, rival = s.mover, 1 - s.mover
    score = s.on_turn[seat] - s.off_turn[rival] + s.tempo
    for threat in range(THREE, FIVE):
        score += s.first_of[threat] * has(s, seat, threat)
        score -= s.first_of[16 + threat] * has(s, rival, threat)
    return score


@kernel
def list_candidates(s: Patterns, top: int) -> int:
    if has(s, 1 - s.mover, FIVE):
        return list_blocks(s, top)
    if has(s, 1 - s.mover, OPEN_FOUR):
        return list_defences(s, top)
    end = list_moves(s, top, TWO, TWO)
    return end if end > top + 3 else list_moves(s, top, FORBIDDEN, FORBIDDEN)


@kernel
def _win_in(s: Patterns, plies: int) -> int:
    return WON + max(0, s.empties - plies)


@kernel
def _has_four(s: Patterns, seat: int) -> bool:
    return has(s, seat, FOUR) or has(s, seat, FOUR_PLUS) or has(s, seat, FOUR_THREE)


@kernel
def _reduction(depth: int, rank: int, gap: int) -> int:
    """How much less deep a move is searched at first, by its rank and its gap to the likeliest."""
    doublings = 0
    while rank > 1:
        doublings += 1
        rank >>= 1
    return doublings * (150 + 7 * min(depth, 12 * PLY)) // 64 + gap // 80


@kernel
def search(s: Patterns, depth: int, alpha: int, beta: int, top: int) -> int:
    s.nodes += 1
    seat, rival = s.mover, 1 - s.mover
    if has(s, seat, FIVE):
        return _win_in(s, 1)
    if s.empties == 0 or s.nodes > s.limit:
        return 0
    static = evaluate(s)
    if s.empties <= s.horizon or top + SIZE > STACK:
        return static
    forced = has(s, rival, FIVE)
    threatened = forced or has(s, rival, OPEN_FOUR)
    if not forced and has(s, seat, OPEN_FOUR):
        return _win_in(s, 3)
    if not threatened and has(s, seat, THREE_THREE) and not _has_four(s, rival):
        return _win_in(s, 5)

    entry = recall(s)
    narrow = beta - alpha == 1
    if narrow and settles(entry, depth, alpha, beta):
        return score_of(entry)
    if not forced:
        at_leaf = depth <= (-PLY if threatened else 0)
        if at_leaf and static >= beta:
            return static
        plies = wins_by_fours(s, 0, LONGEST_FOURS, top) if entry == 0 else 0
        if plies:
            return _win_in(s, plies)
        if at_leaf:
            return static
    if narrow and not threatened and abs(beta) < WON:
        if static - SAFE_LEAD * depth >= beta or static + HOPELESS_LAG * (depth + 2) <= alpha:
            return static
        if depth >= 2 * PLY and static >= beta:
            pass_turn(s)
            score = -search(s, depth * 3 // 4 - PASS_REDUCTION, -beta, -alpha, top)
            pass_turn(s)
            if score >= beta:
                return min(score, WON - 1)

    end = list_candidates(s, top)
    if end == top:
        return -_win_in(s, 2 if forced else 4) if threatened else 0
    likeliest = 0
    for index in range(top, end):
        likeliest = max(likeliest, s.moves[index] >> CELL_BITS)
    promote(s, top, end, entry & CELL)
    best, best_cell, floor = -_win_in(s, 2), 0, alpha
    breadth = (LEAST_BREADTH + max(depth, 0) // 2) * (1 if narrow else 2)
    for index in range(top, end):
        rank = index - top
        if rank >= breadth and best > -WON:
            break
        cell = take_best(s, index, end)
        threat = threat_at(s, cell, seat)
        # A block is free and a defence cheap, but not a four that only puts the defence off.
        delaying = FOUR <= threat <= FOUR_PLUS or threat == DOUBTFUL
        below = depth if forced else depth - (PLY // 2 if threatened and not delaying else PLY)
        reduction = _reduction(depth, rank, max(0, likeliest - (s.moves[index] >> CELL_BITS)))
        place(s, cell)
        score = floor + 1
        if rank:
            score = -search(s, below - reduction, -floor - 1, -floor, end)
            if score > floor and reduction and below > 0:
                score = -search(s, below, -floor - 1, -floor, end)
        if rank == 0 or floor < score < beta:
            score = -search(s, below, -beta, -floor, end)
        lift(s, cell)
        if s.nodes > s.limit:
            return 0
        if score > best:
            best = score
            if score > floor:
                floor, best_cell = score, cell
            if score >= beta or score >= WON:
                break
    remember(s, depth, best, alpha, beta, best_cell if best_cell else entry & CELL)
    return best
