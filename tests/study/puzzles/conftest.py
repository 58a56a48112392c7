import pytest

from games.models import Variant
from games.records.notation import parse_pos
from study.models.puzzles import Puzzle
from web import time


@pytest.fixture
def puzzle(db):
    """Black wins in 2 on g8 or k8, or in 3 by the four on o12. White threatens to win in 2."""
    variant = Variant.objects.named("gomoku")
    moves = parse_pos("h8 c3 i8 c4 j8 c5 o15 l15 o14 a15 o13 a13", variant.rules)
    solution = parse_pos("g8 f8 k8", variant.rules)
    fields = {"length": 2, "digest": 1, "rating": 1500, "daily_from": time.now().date()}
    made = Puzzle.objects.create(variant=variant, moves=moves, solution=solution, **fields)
    return Puzzle.objects.get(pk=made.pk)
