"""Threat-space search: proofs of forced wins.

The attacker tries only promising moves, so a win may be missed. The defender is given every move
that could matter, and every move at all when not under direct threat, so a win found is a win.
"""

from games.house.kernels import CELL, SIZE, STACK, kernel, promote, take_best
from games.house.patterns.moves import find, list_along, list_blocks, list_defences, list_moves
from games.house.patterns.ordering import prioritise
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
    TWO_TWO,
    Patterns,
)
from games.house.transpositions import recall, remember, score_of, settles

NO_THREAT = FIVE + 1
LONGEST_FOURS = 12
QUIET_COST = 5  # The further effort that a move uses up if it threatens no open four.


@kernel
def _must_stop(s: Patterns, top: int) -> bool:
    # A Black who runs out of legal cells draws, which the short cuts below would overlook.
    cramped = (
        s.renju and s.empties - s.threat_counts[2 * FORBIDDEN] - s.threat_counts[2 * DOUBTFUL] < 4
    )
    return s.nodes > s.limit or s.empties <= s.horizon or top + SIZE > STACK or bool(cramped)


@kernel
def wins_by_fours(s: Patterns, previous: int, fours: int, top: int) -> int:
    """In how many plies the mover wins by an unbroken chain of fours; 0 if none is found.

    Each four after the first is sought in line with the `previous` one.
    """
    seat = s.mover
    rival_may_foul = s.renju != 0 and seat == 1
    if _must_stop(s, top):
        return 0
    if has(s, 1 - seat, FIVE):
        end = list_blocks(s, top)
    elif has(s, seat, OPEN_FOUR):
        s.found = find(s, seat, OPEN_FOUR)
        return 3
    elif fours == 0 or not (has(s, seat, FOUR_PLUS) or has(s, seat, FOUR_THREE) or rival_may_foul):
        return 0
    else:
        # A bare four leads nowhere, unless its block is forbidden.
        least = FOUR if rival_may_foul and has(s, 0, FORBIDDEN) | has(s, 0, DOUBTFUL) else FOUR_PLUS
        end = (
            list_along(s, top, previous, least)
            if previous
            else list_moves(s, top, least, NO_THREAT)
        )
    for index in range(top, end):
        cell = take_best(s, index, end)
        if threat_at(s, cell, seat) < FOUR:
            continue
        s.nodes += 2
        place(s, cell)
        plies = 0 if has(s, 1 - seat, FIVE) else 3
        blocks_end = list_blocks(s, end)
        for reply in range(end, blocks_end):
            if plies:
                block = s.moves[reply] & CELL
                place(s, block)
                rest = wins_by_fours(s, cell, max(0, fours - 1), blocks_end)
                lift(s, block)
                plies = max(plies, rest + 2) if rest else 0
        lift(s, cell)
        if plies:
            s.found = cell
            return plies
    return 0


@kernel
def _cost(s: Patterns, threat: int, rank: int) -> int:
    """The effort that an attacking move uses up: little if it is forcing and high on the list."""
    cost = 1 if threat >= FOUR or threat == THREE_THREE else 2
    while rank:
        cost += 1
        rank >>= 1
    return cost


@kernel
def forces_win(s: Patterns, attacker: int, effort: int, turn: int, top: int) -> bool:
    """Whether `attacker` is proved to win. `turn` counts the attacker's unforced moves so far."""
    s.nodes += 1
    seat = s.mover
    attacking = seat == attacker
    if has(s, seat, FIVE):
        s.found = find(s, seat, FIVE)
        return attacking
    if _must_stop(s, top):
        return False
    forced = has(s, 1 - seat, FIVE)
    if not forced and has(s, seat, OPEN_FOUR):
        s.found = find(s, seat, OPEN_FOUR)
        return attacking
    entry = recall(s)
    if entry and (score_of(entry) or settles(entry, effort, 0, 1)):
        s.found = entry & CELL
        return score_of(entry) > 0

    left = effort
    hint = entry & CELL
    if forced:
        end = list_blocks(s, top)
    elif attacking:
        if entry == 0 and wins_by_fours(s, 0, LONGEST_FOURS, top):
            remember(s, effort, 1, 0, 1, s.found)
            return True
        if effort <= 0:
            end = top
        elif has(s, 1 - seat, OPEN_FOUR):
            end = list_defences(s, top)
        else:
            end = list_moves(s, top, TWO_TWO if effort > QUIET_COST else THREE, NO_THREAT)
        hint = s.killers[turn]
    elif has(s, attacker, OPEN_FOUR):
        end = list_defences(s, top)
    else:
        # Not under direct threat. If even a pass holds, so does some move; if not, try them all.
        left -= QUIET_COST
        if left < 0:
            return False
        pass_turn(s)
        threatened = forces_win(s, attacker, left, turn, top)
        pass_turn(s)
        if not threatened:
            return False
        hint = hint if hint else s.found
        end = list_moves(s, top, FORBIDDEN, NO_THREAT)
    if not forced:
        prioritise(s, top, end)
    promote(s, top, end, hint)

    choosing = attacking and not forced
    wins, decisive = not attacking, 0
    for index in range(top, end):
        cell = take_best(s, index, end)
        if choosing:
            threat = threat_at(s, cell, seat)
            left = effort - _cost(s, threat, index - top)
            if left < (QUIET_COST if threat < THREE else 0):
                continue
        place(s, cell)
        result = forces_win(s, attacker, left, turn + choosing, end)
        lift(s, cell)
        if result == attacking:
            wins, decisive = result, cell
            break
    if wins and choosing:
        s.killers[turn] = decisive
    if s.nodes <= s.limit:
        remember(s, effort, 1 if wins else 0, 0, 1, decisive)
    s.found = decisive
    return wins
