"""The transposition table. An entry packs a score, a depth, a kind of bound and a move."""

from games.house.kernels import CELL_BITS, INFINITY, TABLE_SLOTS, State, kernel

AT_LEAST = 1 << CELL_BITS
AT_MOST = 2 << CELL_BITS
_DEPTH_SHIFT = CELL_BITS + 2
_SCORE_SHIFT = _DEPTH_SHIFT + 10


@kernel
def recall(s: State) -> int:
    """The entry for this position, or 0. The whole hash is compared, as proofs rest on it."""
    slot = 2 * (s.hash & (TABLE_SLOTS - 1))
    return s.table[slot + 1] if s.table[slot] == s.hash else 0


@kernel
def entry_of(depth: int, score: int, alpha: int, beta: int, cell: int) -> int:
    """The result of a search between `alpha` and `beta`."""
    bound = (AT_LEAST if score > alpha else 0) | (AT_MOST if score < beta else 0)
    return (score + INFINITY) << _SCORE_SHIFT | max(depth, 0) << _DEPTH_SHIFT | bound | cell


@kernel
def remember(s: State, depth: int, score: int, alpha: int, beta: int, cell: int) -> None:
    slot = 2 * (s.hash & (TABLE_SLOTS - 1))
    s.table[slot] = s.hash
    s.table[slot + 1] = entry_of(depth, score, alpha, beta, cell)


@kernel
def score_of(entry: int) -> int:
    return (entry >> _SCORE_SHIFT) - INFINITY


@kernel
def settles(entry: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether the entry makes a search of this depth needless."""
    if entry == 0 or (entry >> _DEPTH_SHIFT) & 1023 < depth:
        return False
    score = score_of(entry)
    return (entry & AT_LEAST != 0 or score <= alpha) and (entry & AT_MOST != 0 or score >= beta)
