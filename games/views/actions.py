"""The forms of the game page. A script gets the game or a problem; a plain form, the page again."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from games import lobby
from games.live.updates import game_update
from games.queries import get_game
from games.scene import read_cell
from games.services import casual, challenges, leaving, moves, offers
from games.state import Actor, GameState
from games.visitors import actor_of
from players.refusals import Refusal
from players.time import now_ms

# A service's wording is meant for a program; these are the ones that a person meets.
_FOR_PEOPLE = {
    "stale_seq": "The game has moved on. Look at the board and try again.",
    "paused": "The game is paused.",
}


def _move(request: HttpRequest, game: GameState, actor: Actor, arrived_ms: int) -> GameState:
    text = request.POST.get("cell", "").strip()
    if game.variant.gravity and text.isalpha():
        text += "1"
    row, col = read_cell(text, game.variant)
    aimed = None if game.variant.gravity else row
    return moves.play_move(game.id, actor, _seq(request), aimed, col, arrived_ms)


def _seq(request: HttpRequest) -> int:
    text = request.POST.get("seq", "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(400, "invalid", "The form is incomplete. Reload the page.")
    return int(text)


def _drop_rematch(game: GameState, actor: Actor) -> GameState:
    offer = lobby.rematch_of(game.id)
    if offer:
        end = challenges.cancel if offer.maker.is_(actor) else challenges.decline
        end(offer.pk, actor)
    return game


@require_POST
def act(request: HttpRequest, game_id: str, action: str) -> HttpResponse:
    # The wait for a thread is not the player's time.
    arrived_ms = request.META.get("asgi.scope", {}).get("arrived_ms") or now_ms()
    actor = actor_of(request)
    game = get_game(game_id, request.user)
    actions: dict[str, Callable[[], GameState]] = {
        "move": lambda: _move(request, game, actor, arrived_ms),
        "resign": lambda: leaving.resign(game_id, actor),
        "abort": lambda: leaving.abort(game_id, actor),
        "draw": lambda: offers.offer_draw(game_id, actor, _seq(request)),
        "undo": lambda: offers.offer_undo(game_id, actor, _seq(request)),
        "no-draw": lambda: offers.decline(game_id, actor, "draw"),
        "no-undo": lambda: offers.decline(game_id, actor, "undo"),
        "rematch": lambda: get_game(casual.rematch(game, actor).game_id or game_id, request.user),
        "no-rematch": lambda: _drop_rematch(game, actor),
    }
    if action not in actions:
        raise Http404
    by_script = request.headers.get("Accept") == "application/json"
    try:
        game = actions[action]()
    except Refusal as refusal:
        detail = _FOR_PEOPLE.get(refusal.code, refusal.detail)
        if by_script:
            return JsonResponse(refusal.document() | {"detail": detail}, status=refusal.status)
        messages.error(request, detail)
    return JsonResponse(game_update(game)) if by_script else redirect("game", game.id)


urlpatterns = [path("games/<slug:game_id>/do/<slug:action>/", act, name="game-action")]
