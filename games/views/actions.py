"""The forms of the game page. A script gets the game or a problem; a plain form, the page again."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from games.models.actor import Actor
from games.queries import lobby
from games.queries.access import seen_from_seat
from games.queries.updates import game_update
from games.queries.visitors import actor_of, game_for
from games.services.lobby import casual, challenges
from games.services.play import leaving, moves, offers
from games.storage.state import GameState
from games.views.scene import read_step
from web.refusals import Refusal
from web.time import now_ms

# Services word their refusals for programs. These codes get another sentence on a page.
_FOR_PEOPLE = {
    "stale_seq": gettext_lazy("The game has moved on. Look at the board and try again."),
    "paused": gettext_lazy("The game is paused."),
}


def by_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def refused(request: HttpRequest, game_id: str, refusal: Refusal) -> HttpResponse:
    detail = str(_FOR_PEOPLE.get(refusal.code, refusal.detail))
    if refusal.code == "not_a_player" and request.user.is_authenticated:
        message = _("This browser is signed in as {name}, who has no seat in this game.")
        detail = message.format(name=request.user)
    if by_script(request):
        return JsonResponse(refusal.document() | {"detail": detail}, status=refusal.status)
    messages.error(request, detail)
    return redirect("game", game_id)


def _move(request: HttpRequest, game: GameState, actor: Actor, arrived_ms: int) -> GameState:
    step = read_step(request.POST.get("choice") or request.POST.get("cell", ""), game.variant)
    if isinstance(step, str):
        return moves.make_choice(game.id, actor, _seq(request), step, arrived_ms)
    row = None if game.variant.gravity else step[0]
    return moves.play_move(game.id, actor, _seq(request), row, step[1], arrived_ms)


def _seq(request: HttpRequest) -> int:
    text = request.POST.get("seq", "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(400, "invalid", _("The form is incomplete. Reload the page."))
    return int(text)


def _drop_rematch(game: GameState, actor: Actor) -> GameState:
    offer = lobby.rematch_of(game.id)
    if offer:
        end = challenges.cancel if offer.maker.is_(actor) else challenges.decline
        end(offer.pk, actor)
    return game


def _sign_in_first(request: HttpRequest, game_id: str, refusal: Refusal) -> HttpResponse:
    """Only a player's page has these forms, so a visitor who sends one was signed in before."""
    detail = _("You are signed out. If you have a seat in this game, it is kept for you.")
    url = reverse("signin", query={"next": reverse("game", args=[game_id])})
    link = {"text": _("Sign in and play on"), "url": url}
    if by_script(request):
        document = refusal.document() | {"detail": detail, "link": link}
        return JsonResponse(document, status=refusal.status)
    context = {"refusal": refusal, "detail": detail, "link": link}
    return render(request, "games/signed_out.html", context, status=refusal.status)


@require_POST
def act(request: HttpRequest, game_id: str, action: str) -> HttpResponse:
    # A move is timed from its arrival, so that waiting for a thread costs the player nothing.
    arrived_ms = request.META.get("asgi.scope", {}).get("arrived_ms") or now_ms()
    actor = actor_of(request)
    try:
        game = game_for(request, game_id)
    except Refusal as refusal:
        # A private game is hidden from its own player too, once they have been signed out.
        if actor.player_id is None:
            return _sign_in_first(request, game_id, refusal)
        raise
    actions: dict[str, Callable[[], GameState]] = {
        "move": lambda: _move(request, game, actor, arrived_ms),
        "resign": lambda: leaving.resign(game_id, actor),
        "abort": lambda: leaving.abort(game_id, actor),
        "draw": lambda: offers.offer_draw(game_id, actor, _seq(request)),
        "undo": lambda: offers.offer_undo(game_id, actor, _seq(request)),
        "no-draw": lambda: offers.decline(game_id, actor, "draw"),
        "no-undo": lambda: offers.decline(game_id, actor, "undo"),
        "rematch": lambda: game_for(request, casual.rematch(game, actor).game_id or game_id),
        "no-rematch": lambda: _drop_rematch(game, actor),
    }
    if action not in actions:
        raise Http404
    try:
        game = seen_from_seat(actions[action](), actor.player_id)
    except Refusal as refusal:
        signed_out = actor.player_id is None and any(seat.kind == "human" for seat in game.seats)
        answer = _sign_in_first if signed_out and refusal.code == "not_a_player" else refused
        return answer(request, game_id, refusal)
    return JsonResponse(game_update(game)) if by_script(request) else redirect("game", game.id)


urlpatterns = [path("games/<slug:game_id>/do/<slug:action>/", act, name="game-action")]
