"""The game page's review and hint buttons. Each works as a plain form, and for a script."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.queries import wording
from games.queries.visitors import actor_of, game_for
from games.rules import cell_name
from games.services.computer.hints import give_hint
from games.services.computer.review import request_review
from games.views.actions import by_script, refused
from players.pages import form_page
from players.shares import share_of
from web.refusals import Refusal


@form_page
@never_cache
def review(request: HttpRequest, game_id: str) -> HttpResponse:
    """POST asks for the review. GET is its panel and graph, which the page's script polls."""
    game = game_for(request, game_id)
    if request.method != "POST":
        return render(request, "games/review_parts.html", {"state": game})
    try:
        asked = request_review(game, share_of(request), request.user)
    except Refusal as refusal:
        return refused(request, game.id, refusal)
    if by_script(request):
        return JsonResponse({"status": asked.status})
    return redirect(f"{reverse('game', args=[game.id])}#review")


@require_POST
def hint(request: HttpRequest, game_id: str) -> HttpResponse:
    game = game_for(request, game_id)
    try:
        step = give_hint(game, actor_of(request))
    except Refusal as refusal:
        return refused(request, game.id, refusal)
    if by_script(request):
        return JsonResponse({"seq": game.seq, "step": step, "text": wording.hint(game, step)})
    name = step if isinstance(step, str) else cell_name(*step, game.variant)
    return redirect(reverse("game", args=[game.id], query={"hint": name}))


urlpatterns = [
    path("games/<slug:game_id>/review/", review, name="game-review"),
    path("games/<slug:game_id>/hint/", hint, name="game-hint"),
]
