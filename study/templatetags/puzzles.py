"""Puzzles, on other apps' pages."""

from typing import Any

from django import template

from games.drawing.board import draw_board
from players.models import Player
from study.queries import puzzles
from study.queries.positions import Position

register = template.Library()


@register.inclusion_tag("study/puzzles/daily.html")
def daily_puzzle() -> dict[str, Any]:
    puzzle = puzzles.daily_puzzle()
    if puzzle is None:
        return {}
    position = Position(puzzle.variant, puzzle.after([]))
    return {
        "puzzle": puzzle,
        "board": draw_board(position.diagram, "daily"),
        "solver": position.side_names[puzzle.to_move],
    }


@register.inclusion_tag("study/puzzles/record.html")
def puzzle_record(player: Player) -> dict[str, Any]:
    """The page that uses this has checked that the viewer may see the player."""
    return {"record": puzzles.record_of(player)}
