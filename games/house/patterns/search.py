"""Selective alpha-beta over patterns, for choosing a move. Its scores prove nothing."""

from games.house.kernels import (
    CELL,
    CELL_BITS,
    INFINITY,
    SIZE,
    STACK,
    WON,
    kernel,
    promote,
    take_best,
)
from games.house.patterns.moves import list_blocks, list_defences, list_moves
from games.house.patterns.network import evaluate
from games.house.patterns.ordering import credit, prioritise
from games.house.patterns.position import has, lift, pass_turn, place, threat_at
from games.house.patterns.state import (
    DOUBTFUL,
    FIVE,
    FORBIDDEN,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    OPEN_FOUR,
    THREE_THREE,
    TWO,
    Patterns,
)
from games.house.patterns.threats import LONGEST_FOURS, wins_by_fours
from games.house.transpositions import (
    AT_LEAST,
    AT_MOST,
    recall,
    remember,
    score_of,
    settles,
)

PLY = 8  # Depth is counted in eighths of a move.

# Change these, and the other numbers in this module, only for values that win a duel.
SAFE_LEAD = 8  # For each eighth of depth, the lead that ends the search of a line,
HOPELESS_LAG = 25  # and the lag that does.
THREATENED_LEAD = 60  # The further lead that it takes while an open four threatens.
PASS_REDUCTION = 28  # The eighths that a search after a pass loses, besides a quarter of them.
LEAST_BREADTH = 5  # How many moves are tried at no depth,
LEAST_GAP = 250  # and how far their priority may lie below the highest.


@kernel
def list_candidates(s: Patterns, top: int) -> int:
    """The answers to a threat; else the moves that make or spoil a two; if those are few, all."""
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
def _doublings(number: int) -> int:
    """About 4 * log2(number), for a number from 1 up."""
    quarters, number = 0, 4 * number
    while number >= 8:
        quarters += 4
        number >>= 1
    return quarters + number - 4


@kernel
def _reduction(depth: int, rank: int, gap: int) -> int:
    """How much less deep a move is searched at first, by its rank and its gap to the likeliest."""
    return (_doublings(rank) * (200 + 6 * min(depth, 12 * PLY)) >> 8) + (max(gap, 0) * 6 >> 8)


@kernel
def _cost(s: Patterns, cell: int) -> int:
    """A block is free and a defence cheap, but not a four that only puts the defence off."""
    if has(s, 1 - s.mover, FIVE):
        return 0
    threat = threat_at(s, cell, s.mover)
    delaying = FOUR <= threat <= FOUR_PLUS or threat == DOUBTFUL
    return PLY // 2 if has(s, 1 - s.mover, OPEN_FOUR) and not delaying else PLY


@kernel
def _keep_likely(s: Patterns, top: int, end: int, least: int) -> int:
    """Move those of at least this priority to the front of the list; return where they end."""
    kept = top
    for index in range(top, end):
        move = s.moves[index]
        s.moves[index] = s.moves[kept]
        s.moves[kept] = move
        kept += move >> CELL_BITS >= least
    return kept


@kernel
def _short_win(s: Patterns) -> int:
    """The score of a win that shows in the threats alone, or 0."""
    seat, rival = s.mover, 1 - s.mover
    if has(s, seat, FIVE):
        return _win_in(s, 1)
    if has(s, rival, FIVE):
        return 0
    if has(s, seat, OPEN_FOUR):
        return _win_in(s, 3)
    if has(s, seat, THREE_THREE) and not has(s, rival, OPEN_FOUR) and not _has_four(s, rival):
        return _win_in(s, 5)
    return 0


@kernel
def search(s: Patterns, depth: int, alpha: int, beta: int, top: int) -> int:
    """The mover's score, by principal variation search. The move stack is free from `top` on.

    Most calls are `narrow`: they ask only whether the score beats `alpha`, and may cut corners.
    """
    s.nodes += 1
    win = _short_win(s)
    if win:
        return win
    if s.empties == 0 or s.nodes > s.limit:
        return 0
    if s.empties <= s.horizon or top + SIZE > STACK:
        return evaluate(s)
    forced = has(s, 1 - s.mover, FIVE)
    threatened = forced or has(s, 1 - s.mover, OPEN_FOUR)
    narrow, entry = beta - alpha == 1, 0

    # First, the ways to answer without trying any move.
    if not forced:
        # A line goes on a move longer rather than end under a threat.
        at_leaf = depth <= (-PLY if threatened else 0)
        entry = 0 if at_leaf else recall(s)
        if narrow and settles(entry, depth, alpha, beta):
            return score_of(entry)
        guess, pruning = evaluate(s), narrow and abs(beta) < WON
        if entry & (AT_LEAST if score_of(entry) > guess else AT_MOST):
            guess = score_of(entry)  # An earlier search has shown the judgement to be off.
        lead = 0 if at_leaf else THREATENED_LEAD * threatened + SAFE_LEAD * max(depth, 0)
        if (at_leaf or pruning) and guess - lead >= beta:
            return guess
        # A position with an entry has been looked at for such a win before.
        plies = 0 if entry else wins_by_fours(s, 0, LONGEST_FOURS, top)
        if plies:
            return _win_in(s, plies)
        if at_leaf or (pruning and not threatened and guess + HOPELESS_LAG * (depth + 4) <= alpha):
            return guess
        if pruning and not threatened and depth >= 2 * PLY and guess >= beta:
            # Null move: a lead that outlasts a pass would outlast the best move too.
            pass_turn(s)
            score = -search(s, depth * 3 // 4 - PASS_REDUCTION, -beta, -alpha, top)
            pass_turn(s)
            if score >= beta:
                return min(score, WON - 1)
        if entry & CELL == 0 and depth > 4 * PLY:
            depth -= PLY // 2  # With no earlier best move to go by, a deep search is dear.

    # Then the moves: the table's best, and the likeliest of the others.
    end = list_candidates(s, top)
    if end == top:
        return -_win_in(s, 2 if forced else 4) if threatened else 0
    likeliest = 0 if forced else prioritise(s, top, end)
    promote(s, top, end, entry & CELL)
    care = 1 if narrow else 2
    likely_end = _keep_likely(s, top, end, likeliest - (LEAST_GAP + 6 * max(depth, 0)) * care)
    last = min(likely_end, top + (LEAST_BREADTH + max(depth, 0) // 4) * care)
    best, best_cell, floor = -_win_in(s, 2), entry & CELL, alpha
    for index in range(top, end):
        if index >= last and best > -WON:  # The unlikely moves are tried only if all others lose.
            break
        cell = take_best(s, index, likely_end if index < likely_end else end)
        below, rank = depth - _cost(s, cell), index - top
        place(s, cell)
        score = floor + 1
        # A later move must beat the best at a reduced depth, then at the full one, to be scored.
        if rank:
            less = _reduction(depth, rank, likeliest - (s.moves[index] >> CELL_BITS))
            less = less if narrow else less * 3 // 4
            score = -search(s, below - less, -floor - 1, -floor, end)
            if score > floor and less and below > 0:
                score = -search(s, below, -floor - 1, -floor, end)
        if rank == 0 or floor < score < beta:
            score = -search(s, below, -beta, -floor, end)
        lift(s, cell)
        if s.nodes > s.limit:
            return 0
        best = max(best, score)
        if score > floor:
            floor, best_cell = score, cell
        if score >= min(beta, WON):
            if not forced and depth > 0:
                credit(s, top, index, 10 * min(depth, 10 * PLY))
            break
    if not forced:
        remember(s, depth, best, alpha, beta, best_cell)
    return best


@kernel
def search_root(s: Patterns, depth: int, alpha: int, beta: int, end: int) -> int:
    """Search the moves on the stack in their order, bringing each better one to the front."""
    best, likeliest = -INFINITY, prioritise(s, 0, end)
    for rank in range(end):
        move = s.moves[rank]
        cell = move & CELL
        less = 0
        if rank and best > -WON:
            less = _reduction(depth, rank, likeliest - (move >> CELL_BITS))
        below = depth - PLY
        place(s, cell)
        score = alpha + 1
        if rank:
            score = -search(s, below - less, -alpha - 1, -alpha, end)
            if score > alpha and less:
                score = -search(s, below, -alpha - 1, -alpha, end)
        if rank == 0 or alpha < score < beta:
            score = -search(s, below, -beta, -alpha, end)
        lift(s, cell)
        if s.nodes > s.limit:
            break
        best = max(best, score)
        if score > alpha:
            alpha = score
            for index in range(rank, 0, -1):
                s.moves[index] = s.moves[index - 1]
            s.moves[0] = move
            if score >= min(beta, WON):
                break
    return best
