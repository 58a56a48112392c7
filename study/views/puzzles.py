"""The puzzle page. Its forms work plainly, and for its script, which gets what has changed."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from games.drawing.board import Diagram
from games.queries import wording
from games.queries.visitors import actor_of, seatable_actor
from games.rules import cell_name
from games.views.actions import by_script
from games.views.scene import read_step
from players.models import Player
from players.pages import form_page, fresh_page
from study.models.puzzles import Attempt, Puzzle
from study.queries import puzzles
from study.queries.positions import Position
from study.services.puzzles import attempts
from web.forms import refusal_as_json
from web.paging import whole_number
from web.refusals import Refusal, or_404
from web.wording import commas


class Solution(Position):
    """The end of a solution, whose stones are numbered."""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle.variant, puzzle.after(puzzle.solution))
        self.suggested = len(puzzle.solution)

    @property
    def diagram(self) -> Diagram:
        return replace(super().diagram, suggested=self.suggested)

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"suggested": self.suggested}


@fresh_page
def next_puzzle(request: HttpRequest) -> HttpResponse:
    puzzle = puzzles.next_puzzle(actor_of(request), request.GET.get("variant", ""))
    return redirect(reverse("puzzle", args=[puzzle.pk], query=_filter(request, puzzle)))


@fresh_page
def daily_puzzle(request: HttpRequest) -> HttpResponse:
    return redirect(or_404(puzzles.daily_puzzle(), _("The site has no puzzles yet.")))


@form_page
@never_cache
def puzzle_page(request: HttpRequest, number: int) -> HttpResponse:
    try:
        puzzle = puzzles.puzzle_numbered(number)
        if request.method == "POST":
            _act(request, puzzle)
    except Refusal as refusal:
        if by_script(request):
            return refusal_as_json(refusal)
        if refusal.status == 404:
            raise
        messages.error(request, refusal.detail)
    if request.method == "POST" and not by_script(request):
        return redirect(request.get_full_path())
    context = _context(request, puzzles.attempt_at(puzzle, actor_of(request)))
    if by_script(request):
        parts = render_to_string("study/puzzles/parts.html", context, request)
        position, seq = context["position"].as_json(), context["attempt"].seq
        return JsonResponse({"position": position, "seq": seq, "parts": parts})
    context |= {"variants": puzzles.variants_with_puzzles(), "daily": puzzles.daily_puzzle()}
    return render(request, "study/puzzles/page.html", context)


def _act(request: HttpRequest, puzzle: Puzzle) -> None:
    actor = actor_of(request) if request.user.is_authenticated else seatable_actor(request)
    if act := {"give-up": attempts.give_up, "retry": attempts.retry}.get(
        request.POST.get("do", "")
    ):
        act(puzzle, actor)
        return
    cell = read_step(request.POST.get("cell", ""), puzzle.variant.rules)
    if isinstance(cell, str):
        raise Refusal(400, "invalid", _("A puzzle is answered with a cell, such as h8."))
    row = None if puzzle.variant.gravity else cell[0]
    attempts.play(puzzle, actor, whole_number(request.POST, "seq", 0), row, cell[1])


def _filter(request: HttpRequest, puzzle: Puzzle) -> dict[str, str]:
    """Whoever asked for one variant's puzzles keeps getting those."""
    slug = puzzle.variant.slug
    return {"variant": slug} if request.GET.get("variant") == slug else {}


def _context(request: HttpRequest, attempt: Attempt) -> dict[str, Any]:
    puzzle = attempt.puzzle
    start = Position(puzzle.variant, puzzle.after([]))
    now = Position(puzzle.variant, puzzle.after(attempt.line))
    solver, opponent = (start.side_names[puzzle.to_move ^ other] for other in (0, 1))
    source = puzzles.source_of(attempt, request.user)

    def name(cell: list[int] | None) -> str:
        return cell_name(cell[0], cell[1], start.game.variant) if cell else ""

    return {
        "puzzle": puzzle,
        "attempt": attempt,
        "position": Solution(puzzle) if attempt.status == Attempt.Status.FAILED else now,
        "keeps_position": True,
        "posts_moves": True,
        "start": start,
        "solver": solver,
        "opponent": opponent,
        "move": name(attempt.move),
        "reply": name(attempt.line[-1] if attempt.line else None),
        "refutation": name(attempt.refutation),
        "solution": commas(map(name, puzzle.solution)) if attempt.over else "",
        "source": source,
        "source_names": source and wording.names(source),
        "result": puzzles.result_of(attempt),
        "record": isinstance(request.user, Player) and puzzles.record_of(request.user),
        "filter": _filter(request, puzzle),
    }


urlpatterns = [
    path("study/puzzles/", next_puzzle, name="puzzles"),
    path("study/puzzles/daily/", daily_puzzle, name="daily-puzzle"),
    path("study/puzzles/<int:number>/", puzzle_page, name="puzzle"),
]
