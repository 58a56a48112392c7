"""Alpha-beta over windows, a stone at a time. Forced blocks cost no depth."""

from games.house.kernels import CELL, INFINITY, SIZE, STACK, WON, kernel, promote, take_best
from games.house.transpositions import recall, remember, score_of, settles
from games.house.windows.judgement import evaluate, list_blocks, list_moves
from games.house.windows.position import CERTAIN, Windows, lift, place, winning_cell


@kernel
def advance(s: Windows, cell: int) -> None:
    """Place the mover's stone, and pass the turn if that was its last."""
    place(s, cell, s.mover)
    s.stones_left -= 1
    if s.stones_left == 0:
        s.mover = s.next_seat[s.mover]
        s.stones_left = s.stones_per_turn


@kernel
def retract(s: Windows, cell: int, stones_left: int) -> None:
    s.mover = s.cells[cell]
    s.stones_left = stones_left
    lift(s, cell, s.mover)


@kernel
def _may_win(s: Windows, seat: int) -> bool:
    """Erdős and Selfridge, 1973: if the chances of a player's lines add up to less than 1 with
    the opponent on turn, or less than 1/2 on the player's own turn, they can all be blocked.
    """
    chances = s.chances[seat] + s.untouched * max(1, CERTAIN >> s.k)
    if not s.blockable:
        return chances > 0
    return chances >= (CERTAIN // 2 if seat == s.mover else CERTAIN)


@kernel
def search(s: Windows, depth: int, alpha: int, beta: int, top: int) -> int:
    """The score for the team on turn. It is exact if no move is left out and depth >= empties."""
    s.nodes += 1
    if s.empties == 0 or s.nodes > s.limit:
        return 0
    seat, stones_left = s.mover, s.stones_left
    cell = winning_cell(s, seat, stones_left)
    if cell:
        s.found = cell
        return WON + max(0, s.empties - stones_left)
    if s.seats == 2:
        if alpha >= 0 and not _may_win(s, seat):
            return 0
        if beta <= 0 and not _may_win(s, 1 - seat):
            return 0
    if s.empties <= s.horizon or top + SIZE > STACK:
        return evaluate(s)

    end = list_blocks(s, top)
    forced = end > top
    breadth = SIZE if forced else s.breadth if seat == s.hero else s.reply_breadth
    if not forced and (depth <= 0 or breadth == 0):
        return evaluate(s)
    depth = max(0, min(depth, s.empties))
    entry = recall(s)
    if settles(entry, depth, alpha, beta):
        s.found = entry & CELL
        return score_of(entry)
    if not forced:
        end = list_moves(s, top)
    promote(s, top, end, entry & CELL)

    best, best_cell, floor = -INFINITY, 0, alpha
    below = depth if forced else depth - 1
    for index in range(top, min(end, top + breadth)):
        cell = take_best(s, index, end)
        advance(s, cell)
        if (s.mover == s.hero) == (seat == s.hero):
            score = search(s, below, floor, beta, end)
        else:
            ceiling = beta if index == top else floor + 1
            score = -search(s, below, -ceiling, -floor, end)
            if ceiling <= score < beta:
                score = -search(s, below, -beta, -floor, end)
        retract(s, cell, stones_left)
        if s.nodes > s.limit:
            return 0
        if score > best:
            best, best_cell = score, cell
            floor = max(floor, score)
            if score >= beta:
                break
    remember(s, depth, best, alpha, beta, best_cell)
    s.found = best_cell
    return best
