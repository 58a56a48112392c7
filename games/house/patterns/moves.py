"""Move lists. Each function writes to the stack from `top` on and returns where its list ends."""

from games.house.kernels import CELL, CELL_BITS, kernel
from games.house.patterns.position import has, is_forbidden, threat_at
from games.house.patterns.shapes import key_of_stone, shapes_at
from games.house.patterns.state import (
    CLOSED_4,
    DOUBTFUL,
    FIVE,
    FORBIDDEN,
    FOUR,
    OPEN_FOUR,
    THREAT,
    Patterns,
)
from games.house.patterns.traits import reshaped, shape_along
from games.rules.grid import EMPTY, WALL


@kernel
def _push(s: Patterns, top: int, cell: int) -> int:
    """Add a move to a list, if it is legal. Its priority is the threat that it makes."""
    threat = threat_at(s, cell, s.mover)
    if threat <= DOUBTFUL and is_forbidden(s, cell):
        return top
    s.moves[top] = threat << CELL_BITS | cell
    return top + 1


@kernel
def _keep_legal(s: Patterns, top: int, end: int) -> int:
    kept = top
    for index in range(top, end):
        kept = _push(s, kept, s.moves[index] & CELL)
    return kept


@kernel
def find(s: Patterns, seat: int, threat: int) -> int:
    """A cell where `seat` makes this threat, or 0."""
    if threat_at(s, s.last_five[seat], seat) == threat:
        return s.last_five[seat]
    for cell in range(s.first, s.last):
        if threat_at(s, cell, seat) == threat:
            return cell
    return 0


@kernel
def list_moves(s: Patterns, top: int, own: int, theirs: int) -> int:
    """The moves that make a threat of at least `own`, or take the place of one of `theirs`."""
    seat = s.mover
    end = top
    for cell in range(s.first, s.last):  # All are written and few kept, to spare a branch.
        threat = threat_at(s, cell, seat)
        s.moves[end] = threat << CELL_BITS | cell
        end += (threat >= own) | (threat_at(s, cell, 1 - seat) >= theirs)
    restricted = has(s, seat, FORBIDDEN) or has(s, seat, DOUBTFUL)
    return _keep_legal(s, top, end) if restricted else end


@kernel
def _list_spoilers(s: Patterns, top: int, target: int, threat: int) -> int:
    """The cells, legal or not, that keep the waiting seat from making `threat` at `target`."""
    rival = 1 - s.mover
    s.moves[top] = target
    top += 1
    for ray in range(8):
        line = ray >> 1
        if shape_along(s.traits[2 * target + rival], line) < CLOSED_4:
            continue
        for distance in range(1, s.reach + 1):
            offset = distance if ray & 1 else -distance
            cell = target + offset * s.steps[line]
            if s.cells[cell] == WALL:
                break
            if s.cells[cell] == EMPTY:
                key = s.keys[4 * target + line] + key_of_stone(offset, s.mover)
                left = reshaped(s, s.traits[2 * target + rival], rival, line, shapes_at(s, key))
                if left & THREAT < threat:
                    s.moves[top] = cell
                    top += 1
    return top


@kernel
def _list_common_spoilers(s: Patterns, top: int, threat: int) -> int:
    """The cells, legal or not, that spoil every such threat of the waiting seat at once."""
    rival = 1 - s.mover
    end = -1
    for target in range(s.first, s.last):
        if threat_at(s, target, rival) != threat:
            continue
        if end < 0:
            end = _list_spoilers(s, top, target, threat)
            continue
        kept = top
        others_end = _list_spoilers(s, end, target, threat)
        for index in range(top, end):
            for other in range(end, others_end):
                if s.moves[other] == s.moves[index]:
                    s.moves[kept] = s.moves[index]
                    kept += 1
                    break
        end = kept
    return end


@kernel
def list_blocks(s: Patterns, top: int) -> int:
    """Every move that stops the waiting seat from making a five."""
    rival = 1 - s.mover
    if not s.caro:
        several = s.threat_counts[2 * FIVE + rival] > 1
        return top if several else _push(s, top, find(s, rival, FIVE))
    return _keep_legal(s, top, _list_common_spoilers(s, top, FIVE))


@kernel
def list_defences(s: Patterns, top: int) -> int:
    """Every move that stops or delays the waiting seat's open four: its spoilers, and fours."""
    end = top
    for index in range(top, _list_common_spoilers(s, top, OPEN_FOUR)):
        cell = s.moves[index] & CELL
        if DOUBTFUL < threat_at(s, cell, s.mover) < FOUR:
            end = _push(s, end, cell)
    for cell in range(s.first, s.last):
        threat = threat_at(s, cell, s.mover)
        if threat >= FOUR or threat == DOUBTFUL:
            end = _push(s, end, cell)
    return end


@kernel
def list_along(s: Patterns, top: int, centre: int, own: int) -> int:
    """The moves in line with `centre` that make a threat of at least `own`."""
    for ray in range(8):
        step = s.steps[ray >> 1] * (2 * (ray & 1) - 1)
        cell = centre
        for _ in range(s.k - 1):
            cell += step
            if s.cells[cell] == EMPTY:
                if threat_at(s, cell, s.mover) >= own:
                    top = _push(s, top, cell)
            elif s.cells[cell] != s.mover:
                break
    return top
