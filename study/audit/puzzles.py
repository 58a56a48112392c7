"""For `inarow verify`: work the puzzle ratings out again, and play each solution to its end."""

import math
from collections.abc import Iterator
from copy import copy
from itertools import groupby
from operator import attrgetter

from games.rules import IllegalMove
from study.models.puzzles import Puzzle, PuzzleResult
from study.services.puzzles.results import replayed


def differences() -> Iterator[str]:
    results = PuzzleResult.objects.order_by("player", "number").iterator()
    for player_id, theirs in groupby(results, attrgetter("player_id")):
        stored = list(theirs)
        for was, due in zip(stored, replayed(map(copy, stored)), strict=True):
            figures = (was.number, due.number), (was.before, due.before), (was.after, due.after)
            if not all(math.isclose(*pair) for pair in figures):
                yield (
                    f"puzzle rating of player {player_id}: result {was.number} has "
                    f"{was.after:.2f}, but a replay gives {due.after:.2f} as result {due.number}"
                )
                break
    for puzzle in Puzzle.objects.select_related("variant").iterator():
        if not _wins(puzzle):
            yield f"puzzle {puzzle.pk}: its solution is not a win in {puzzle.length}"


def _wins(puzzle: Puzzle) -> bool:
    try:
        outcome = puzzle.after(puzzle.solution).outcome
    except IllegalMove:
        return False
    won = outcome is not None and outcome.winner == puzzle.to_move
    return won and len(puzzle.solution) == 2 * puzzle.length - 1
