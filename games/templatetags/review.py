"""The game page's help: a hint while the game runs, its review afterwards."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.drawing.graph import Point, draw_graph
from games.drawing.pieces import draw_lone_piece
from games.models.review import Review
from games.narration import move_name
from games.queries import wording
from games.rules import PASS, cell_name
from games.services.computer.hints import allows_hints
from games.services.computer.review import review_of, why_no_review
from games.storage.state import GameState

register = template.Library()
register.filter("has_hints", allows_hints)

# By what was proved before and after the move. Each says that much and no more.
_VERDICTS = {
    ("win", "loss"): gettext_noop("<bdi>{player}</bdi> turned a win into a loss."),
    ("win", "draw"): gettext_noop("<bdi>{player}</bdi> turned a win into a draw."),
    ("win", "unknown"): gettext_noop("<bdi>{player}</bdi> passed over a forced win."),
    ("draw", "loss"): gettext_noop("<bdi>{player}</bdi> turned a draw into a loss."),
    ("unknown", "loss"): gettext_noop("<bdi>{player}</bdi> left a forced win to the opponent."),
}
_PROVED = {
    # Translators: {move} is a number and a cell, such as "12. h8". The position is proved won.
    "win": gettext_noop("{move}: won for {player}"),
    "draw": gettext_noop("{move}: drawn with best play"),
    "loss": gettext_noop("{move}: lost for {player}"),
}
_BETTER = {
    # Translators: A button that shows the better move, such as "h8 wins".
    "win": gettext_noop("{cell} wins"),
    "draw": gettext_noop("{cell} draws"),
    "unknown": gettext_noop("Try {cell}"),
}


@register.filter
def reviewable(game: GameState) -> bool:
    return why_no_review(game) is None


register.simple_tag(review_of)


@register.inclusion_tag("games/review_graph.html")
def review_graph(game: GameState, review: Review | None) -> dict[str, Any]:
    if review is None or not review.remarks or review.lacks_estimates:
        return {}
    names = [wording.label(game, seat) for seat in range(len(game.seats))]
    points = [
        Point(one["number"], one["seat"], one["estimate"], one["after"] != "unknown", _sign(one))
        for one in review.remarks
    ]
    readings = [
        _reading(names[remark["seat"]], move_name(remark["cell"], game.variant), remark)
        for remark in review.remarks
    ]
    seats = [
        (draw_lone_piece(game.variant, index, seat.symbol)) for index, seat in enumerate(game.seats)
    ]
    return {"graph": draw_graph(points, game.variant), "readings": readings, "pieces": seats}


def _reading(player: str, cell: str, remark: dict[str, Any]) -> str:
    """What the graph says of one move."""
    move, estimate = f"{remark['number']}. {cell}{_sign(remark)}", remark["estimate"]
    if remark["after"] in _PROVED:
        return _(_PROVED[remark["after"]]).format(move=move, player=player)
    if estimate is None:
        return move
    # Translators: {estimate} is the player's expected score, in per cent.
    message = _("{move}: {estimate} for {player}")
    return message.format(move=move, estimate=f"{estimate:.0%}", player=player)


def _sign(remark: dict[str, Any]) -> str:
    if not remark["mark"]:
        return ""
    return "??" if remark["proved"] or remark["after"] == "loss" else "?"


@register.inclusion_tag("games/review.html")
def review_panel(game: GameState, review: Review | None) -> dict[str, Any]:
    remarks = review.remarks if review else []
    return {
        "game": game,
        "status": review.status if review else "",
        "has_remarks": bool(remarks),
        "lacks_graph": review and review.lacks_estimates,
        "marks": [_mark(game, remark) for remark in remarks if remark["mark"]],
        "exact": all(remark["before"] != "unknown" for remark in remarks),
    }


def _mark(game: GameState, remark: dict[str, Any]) -> dict[str, Any]:
    page, number, better = reverse("game", args=[game.id]), remark["number"], remark["better"]
    verdict = _(_VERDICTS[remark["before"], remark["after"]])

    def link(stones: int, line: list[list[int]]) -> str:
        cells = ",".join(
            cell_name(cell[0], cell[1], game.variant) if cell else PASS for cell in line
        )
        return f"{page}?move={stones}&line={cells}" if line else ""

    refuted, refutation = number, remark["refutation"]
    left_after = [stones for stones, _, _ in game.drop_outs[: len(game.seats) - 2]]
    if refutation and number in left_after:
        # The proof includes a seat that left just after this move, so it branches off before it.
        refuted, refutation = number - 1, [remark["cell"], *refutation]
    return {
        "number": number,
        "url": f"{page}?move={number}",
        "analysis_query": f"game={game.id}&move={number - 1}",
        "cell": move_name(remark["cell"], game.variant),
        "sign": _sign(remark),
        "verdict": format_html(verdict, player=wording.label(game, remark["seat"])),
        "better": better
        and _(_BETTER[remark["before"]]).format(cell=move_name(better, game.variant)),
        "line_url": link(number - 1, remark["line"]),
        "refutation_url": link(refuted, refutation),
    }
