"""The analysis board. Its address holds all of an analysis, so the site stores none."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games import rules
from games.models import Variant
from games.queries.visitors import game_for
from games.views.scene import Scene
from players.pages import form_page
from players.shares import share_of
from study.queries.analysis import steps_until, tree_words, worded
from study.queries.positions import Position, position_at, replay, step_name, step_names
from study.services.analysis.asking import ask_for_opinion, key_of
from web.forms import refusal_as_json
from web.refusals import Refusal


@form_page
@never_cache
def analysis(request: HttpRequest) -> HttpResponse:
    """A game or pasted text leads on to an address of moves alone, so no link carries a name."""
    if request.method == "POST":
        return _from_pasted_moves(request)
    if request.GET.get("game"):
        return _from_game(request)
    try:
        return _page(request, position_at(request.GET))
    except Refusal as refusal:
        return _refused(request, request.GET, refusal)


def _from_pasted_moves(request: HttpRequest) -> HttpResponse:
    try:
        return redirect(_address(position_at(request.POST)))
    except Refusal as refusal:
        return _refused(request, request.POST, refusal)


def _from_game(request: HttpRequest) -> HttpResponse:
    """The whole game as the main line, at the move or suggested line that its page shows."""
    state = game_for(request, request.GET["game"])
    scene, game = Scene.from_query(state, request.GET), state.replay()
    current = len(state.moves) if scene.current_move is None else scene.current_move
    shared = steps_until(game, current)
    steps, tree = step_names(game)[:shared], ".".join(tree_words(game))
    if scene.branch:
        line = [step_name(move[:2] if move else rules.PASS, game.variant) for move in scene.branch]
        replay(steps + line, game.variant)  # The game page lets a line ignore the procedure.
        tree += "-" + ".".join([str(shared), *line])
        steps += line[: (scene.shown or 0) - current]
    variant = Variant.objects.get(pk=state.variant_id)
    return redirect(f"{_address(Position(variant, replay(steps, game.variant)))}#{tree}")


def _refused(request: HttpRequest, sent: Any, refusal: Refusal) -> HttpResponse:
    """An empty board, with the moves that could not be read in the form, to be mended."""
    empty = position_at({"variant": sent.get("variant")})
    context = {"problem": refusal.detail, "pasted": sent.get("moves", "")}
    return _page(request, empty, context, refusal.status)


def _page(
    request: HttpRequest, position: Position, more: dict[str, str] | None = None, status: int = 200
) -> HttpResponse:
    steps = position.steps

    def back_to(count: int) -> str:
        earlier = Position(position.variant, replay(steps[:count], position.game.variant))
        return f"?{earlier.query}" if steps else ""

    context = {
        "position": position,
        "line": ".".join(tree_words(position.game)),
        "steps": {"first": back_to(0), "back": back_to(-1), "forward": "", "last": ""},
        "variants": Variant.objects.all(),
    }
    return render(request, "study/analysis.html", context | (more or {}), status=status)


def _address(position: Position) -> str:
    return f"{reverse('analysis')}?{position.query}"


@require_POST
def opinion(request: HttpRequest) -> HttpResponse:
    """For the page's script, which asks again until there is an `opinion`."""
    try:
        position, unwanted = position_at(request.POST), request.POST.get("instead_of", "")
        found = ask_for_opinion(position.game, request.user, share_of(request), unwanted)
    except Refusal as refusal:
        return refusal_as_json(refusal)
    return JsonResponse(
        {"key": key_of(position.game), "opinion": found and worded(position, found)}
    )


urlpatterns = [
    path("study/analysis/", analysis, name="analysis"),
    path("study/analysis/opinion/", opinion, name="analysis-opinion"),
]
