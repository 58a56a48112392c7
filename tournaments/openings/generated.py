"""Seeded random openings that are legal, all different, and leave the game open."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from games.rules import Game, IllegalMove, Move, Variant
from games.rules.values import Cell
from games.rules.words import ngettext
from tournaments.openings.lists import BadOpenings, Opening

MAX_GENERATED_STONES = 8
# Boards up to this size are solved outright.
SOLVABLE_CELLS = 9
# This many misses in a row mean that the board has no more openings to give.
PATIENCE = 300
MAX_ATTEMPTS = 20_000
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def usual_stones(variant: Variant) -> int:
    if variant.k <= 3 or variant.width * variant.height < 30:
        return 2
    return 4 if variant.k == 4 else 5


def generate_openings(variant: Variant, count: int, stones: int, random: Random) -> list[Opening]:
    """Up to `count` openings, no two alike under a turn or a reflection of the board."""
    found: list[Opening] = []
    seen: set[tuple[tuple[int, int, int], ...]] = set()
    values: dict[tuple[str, ...], int] = {}
    misses = 0
    for _ in range(MAX_ATTEMPTS):
        if len(found) == count or misses == PATIENCE:
            break
        misses += 1
        game = _scatter(variant, stones, random)
        if game is None or (shape := _shape(game)) in seen:
            continue
        seen.add(shape)
        solvable = variant.width * variant.height <= SOLVABLE_CELLS
        if _value(game, values) == 0 if solvable else _is_quiet(game):
            found.append([(move.row, move.col) for move in game.moves])
            misses = 0
    if not found:
        fault = ngettext(
            "No opening of {count} stone leaves this variant undecided. "
            "Ask for fewer stones, or give a list.",
            "No opening of {count} stones leaves this variant undecided. "
            "Ask for fewer stones, or give a list.",
            stones,
        )
        raise BadOpenings(fault.format(count=stones))
    return found


def _scatter(variant: Variant, stones: int, random: Random) -> Game | None:
    """Stones near enough to the centre, and so to each other, to shape the game."""
    reach = 3 if stones <= 6 else 4
    game = Game(variant)

    def near_centre(side: int) -> int:
        low, high = max(0, side // 2 - reach), min(side, side // 2 + reach + 1)
        # Only `random()` is promised to give the same numbers in every Python version.
        return low + int(random.random() * (high - low))

    for _ in range(stones * 4):
        try:
            row = None if variant.gravity else near_centre(variant.height)
            game.play(row, near_centre(variant.width))
        except IllegalMove:
            continue
        if game.outcome:
            return None
        if len(game.moves) == stones:
            return game
    return None


def _shape(game: Game) -> tuple[tuple[int, int, int], ...]:
    variant = game.variant
    images = [[(move.seat, move.row, move.col) for move in game.moves]]
    images += [[(s, r, variant.width - 1 - c) for s, r, c in image] for image in images]
    if not variant.gravity:
        images += [[(s, variant.height - 1 - r, c) for s, r, c in image] for image in images]
        if variant.width == variant.height:
            images += [[(s, c, r) for s, r, c in image] for image in images]
    return min(tuple(sorted(image)) for image in images)


def _value(game: Game, known: dict[tuple[str, ...], int]) -> int:
    """Under perfect play: 1 if seat 0 wins, -1 if seat 1 does, 0 for a draw."""
    if game.outcome:
        return 0 if game.outcome.winner is None else 1 - 2 * game.outcome.winner
    key = tuple(game.board.rows())
    if key not in known:
        values = []
        for row, col in game.legal_moves():
            game.play(row, col)
            values.append(_value(game, known))
            game.undo()
        known[key] = max(values) if game.to_move == 0 else min(values)
    return known[key]


def _is_quiet(game: Game) -> bool:
    """Nobody has the makings of a run of threats."""
    variant = game.variant
    lines: dict[tuple[Cell, Cell], list[Move]] = {}
    for move in game.moves:
        for line in _lines_through((move.row, move.col), variant):
            lines.setdefault(line, []).append(move)
    unblocked = [
        tuple(stones)
        for stones in lines.values()
        if len(stones) > 1 and len({stone.seat for stone in stones}) == 1
    ]
    if any(len(stones) > 2 or variant.k <= 3 for stones in unblocked):
        return False
    if variant.k <= 2 * variant.stones_per_turn + 2:
        # Two stones are one turn from a threat, so two such lines could make a double threat.
        return max(Counter(stones[0].seat for stones in unblocked).values(), default=0) <= 1
    # In gomoku, an open two and the move can already be a forced win.
    pairs = set(unblocked)
    return len(pairs) <= 1 and all(stones[0].seat != game.to_move for stones in pairs)


def _lines_through(cell: Cell, variant: Variant) -> Iterator[tuple[Cell, Cell]]:
    """The two ends of each run of k cells that holds `cell`."""
    span = variant.k - 1
    for down, across in DIRECTIONS:
        for back in range(variant.k):
            row, col = cell[0] - back * down, cell[1] - back * across
            last_row, last_col = row + span * down, col + span * across
            inside = 0 <= col < variant.width and 0 <= last_col < variant.width
            if inside and row >= 0 and last_row < variant.height:
                yield (row, col), (last_row, last_col)
