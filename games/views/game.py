"""The game page, and the parts of it that its script fetches again."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games import narration, rules
from games.alerts.unread import notifications_of
from games.drawing.pieces import piece_name
from games.models import Game
from games.models.actor import Actor
from games.models.challenge import Challenge
from games.queries import lobby, wording
from games.queries.updates import game_update
from games.queries.visitors import actor_of, game_for
from games.services.lobby import challenges
from games.services.lobby.casual import may_rematch
from games.services.play import notices
from games.services.play.leaving import may_abort
from games.storage.state import GameState
from games.templatetags.boards import seat_rows
from games.views.scene import Scene
from players.notifications.telling import mark_read
from players.pages import fresh_page
from web.wording import sentence

# Whether stones show their move numbers. game-view.js sets it too.
_NUMBERS_COOKIE = "inarow_numbers"
_COMPILING = gettext_lazy(
    "The clock is stopped. On a new site, the computer first compiles its search, "
    "which takes a minute or two."
)


@fresh_page
def game_page(request: HttpRequest, game_id: str) -> HttpResponse:
    state = game_for(request, game_id)
    scene, context = Scene.from_query(state, request.GET), _context(request, state)
    variant, mine = state.variant, context["my_seats"]
    numbers = request.GET.get("numbers") or request.COOKIES.get(_NUMBERS_COOKIE)
    diagram = replace(scene.diagram, numbers=numbers == "on")
    my_turn = state.mover is not None and state.to_move in mine
    title = _("Your turn") if my_turn and len(mine) == 1 else wording.summary(state)
    context |= {
        "alert_subject": state.id,
        "scene": scene,
        "diagram": diagram,
        "title": title,
        "status": scene.caption or (my_turn and wording.prompt(state)) or title,
        "can_move": my_turn and scene.shown is None,
        "hint": scene.hint and wording.hint(state, scene.hint),
        "longer_side": max(variant.width, variant.height),
        "setup": {
            "update": game_update(state),
            "my_players": [state.seats[seat].starting_seat for seat in mine],
            "names": wording.names(state),
            "piece_names": [piece_name(variant, *seat) for seat in enumerate(diagram.symbols)],
            "shown": scene.shown,
            "branch": {"from": scene.branch_from, "moves": scene.branch} if scene.branch else None,
            "hint": diagram.hint,
            "parts_url": reverse("game-parts", args=[state.id]),
            "news_url": reverse("game-news", args=[state.id]),
        },
    }
    response = render(request, "games/game.html", context)
    if request.GET.get("numbers") in ("on", "off"):
        response.set_cookie(_NUMBERS_COOKIE, numbers or "", timedelta(days=365), samesite="Lax")
    return response


@fresh_page
def game_parts(request: HttpRequest, game_id: str) -> HttpResponse:
    context = _context(request, game_for(request, game_id))
    return render(request, "games/game_parts.html", context)


@fresh_page
def game_news(request: HttpRequest, game_id: str) -> HttpResponse:
    """What the socket would say, for a page that cannot get one."""
    return JsonResponse(game_update(game_for(request, game_id)))


def _context(request: HttpRequest, state: GameState) -> dict[str, Any]:
    actor = actor_of(request)
    mine, seats = state.seats_of(actor), seat_rows(state)
    if mine and (state.drop_outs or not state.playing):
        mark_read(notifications_of(actor).filter(kind="flagged", subject=state.id))
    game = Game.objects.select_related("variant").get(pk=state.id)
    for row, seat in zip(seats, game.seats.select_related("player"), strict=True):
        row["stored"] = seat
    # A swap or a pass leaves nothing on the board, so its player's row tells of it.
    can_happen = state.playing and state.variant.has_choices
    if can_happen and (latest := narration.latest_news(state.replay())):
        seats[state.seat_now(latest[0])]["news"] = latest[1]
    # The seat shown below the board is the viewer's own, or else the first mover's.
    near = mine[0] if len(mine) == 1 else 0
    return {
        "state": state,
        "game": game,
        "my_seats": mine,
        "seats": seats,
        "seats_above": [row for row in seats if row["index"] != near],
        "seat_below": seats[near],
        "why_unrated": Game.Unrated(state.unrated_reason).label if state.unrated_reason else "",
        "abandon_hours": settings.ABANDON_HOURS,
        **(_controls(state, actor, mine) if state.playing else _rematch(state, actor, mine)),
    }


def _controls(state: GameState, actor: Actor, mine: list[int]) -> dict[str, Any]:
    staying = state.seats_in()
    held = [seat for seat in mine if seat in staying]
    if not held:
        return {}
    house = any(state.seats[seat].played_by_site for seat in staying)
    offers = [
        {"kind": kind, "by": wording.label(state, agreed[0]), "agreed": held[0] in agreed}
        for kind, agreed in state.offers.items()
    ]
    has_undo = state.allow_undo and not (house and state.rated)
    moved = any(state.has_moved(seat) for seat in held)
    return {
        "in_play": True,
        "notices": notices.notices_for(state, held) + [str(_COMPILING)] * state.waiting_for_house,
        "offers": offers,
        "can_abort": may_abort(state, actor),
        "has_undo": has_undo,
        "can_undo": moved and "undo" not in state.offers and not state.paused,
        "has_pass": rules.PASS in state.choices,
        "has_draw": not house,
        "can_draw": "draw" not in state.offers and not state.paused,
    }


def _rematch(state: GameState, actor: Actor, mine: list[int]) -> dict[str, Any]:
    offer = None if state.event else lobby.rematch_of(state.id)
    parties = offer.parties_of(actor) if offer and mine else []
    if any(party.muted and not party.joined for party in parties):
        offer, parties = None, []
    return {
        "can_rematch": bool(mine) and may_rematch(state),
        "rematch": offer,
        "notices": _last_rematch(state, actor) if mine and not (offer or state.event) else [],
        "rematch_is_mine": bool(offer and parties and offer.maker in parties),
        "rematch_joined": any(party.joined for party in parties),
    }


def _last_rematch(state: GameState, actor: Actor) -> list[str]:
    """What became of the last offer, for a player who did not end it themselves."""
    offers = Challenge.objects.filter(rematch_of=state.id).order_by("-created_at")
    last = Challenge.objects.whole(offers).first()
    if last is None or any(party.muted for party in last.parties_of(actor)):
        return []
    challenges.mark_told(last, actor)
    waited = any(party.joined for party in last.parties_of(actor))
    if last.state == Challenge.Status.DECLINED:
        return [sentence(wording.declined(last))] if waited else []
    if last.state == Challenge.Status.EXPIRED:
        return [_("The offer of a rematch has lapsed.")]
    return [] if last.maker.is_(actor) else [_("The offer of a rematch was withdrawn.")]


urlpatterns = [
    path("games/<slug:game_id>/", game_page, name="game"),
    path("games/<slug:game_id>/parts/", game_parts, name="game-parts"),
    path("games/<slug:game_id>/news/", game_news, name="game-news"),
]
