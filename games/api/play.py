"""Moves and turns. config.asgi calls the plain functions directly for callers with a token."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api import shapes
from games.live.turns import read_poll, turns_of
from games.services.moves import Attempt, play_move, play_moves
from games.state import Actor
from players import presence
from players.refusals import Refusal
from players.time import now_ms

MAX_BATCH = 256


def answer_move(player_id: int, game_id: str, body: Any, arrived_ms: int) -> dict[str, Any]:
    _, seq, row, col = _read_move(game_id, body)
    return play_move(game_id, Actor(player_id), seq, row, col, arrived_ms).as_json()


def answer_batch(player_id: int, body: Any, arrived_ms: int) -> dict[str, Any]:
    items = body.get("moves")
    if not isinstance(items, list):
        raise Refusal(400, "invalid", 'Send {"moves": [{"game", "seq", "row", "col"}, ...]}.')
    if len(items) > MAX_BATCH:
        detail = f"A batch holds at most {MAX_BATCH} moves, not {len(items)}. Split it."
        raise Refusal(400, "too_many_moves", detail)
    ids = [item.get("game") if isinstance(item, dict) else None for item in items]
    read: list[Attempt | Refusal] = []
    for game_id, item in zip(ids, items, strict=True):
        try:
            read.append(_read_move(game_id, item))
        except Refusal as refusal:
            read.append(refusal)
    attempts = [move for move in read if isinstance(move, Attempt)]
    played = iter(play_moves(Actor(player_id), attempts, arrived_ms))
    refusals = [move if isinstance(move, Refusal) else next(played) for move in read]
    return {"results": [_result(*pair) for pair in zip(ids, refusals, strict=True)]}


def _result(game_id: Any, refusal: Refusal | None) -> dict[str, Any]:
    if refusal is None:
        return {"game": game_id, "ok": True, "code": None}
    named = game_id if isinstance(game_id, str) else None
    return {"game": named, "ok": False, "code": refusal.code, "detail": refusal.detail}


def _read_move(game_id: Any, body: Any) -> Attempt:
    if not isinstance(game_id, str):
        raise Refusal(400, "invalid", "Each move is an object with the game's id in `game`.")
    move = Attempt(game_id, body.get("seq"), body.get("row"), body.get("col"))
    for name, value in (("seq", move.seq), ("row", move.row), ("col", move.col)):
        if type(value) is not int and not (name == "row" and value is None):
            fault = "is required" if value is None else "must be a whole number"
            raise Refusal(400, "invalid", f"{name} {fault}.")
    return move


class PlayView(APIView):
    permission_classes = [IsAuthenticated]
    throttle_classes = []

    def player_id(self) -> int:
        player: Any = self.request.user
        if player.kind == "bot":
            presence.touch(player.pk, player.present_until_ms)
        return int(player.pk)


class MoveView(PlayView):
    @extend_schema(request=shapes.MoveSerializer, responses=shapes.GameSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Place one stone. Sending the same move again is harmless."""
        return Response(answer_move(self.player_id(), id, request.data, now_ms()))


class BatchView(PlayView):
    @extend_schema(request=shapes.BatchSerializer, responses=shapes.BatchResultSerializer)
    def post(self, request: Request) -> Response:
        """Move in up to 256 games at once. One bad move does not spoil the rest."""
        return Response(answer_batch(self.player_id(), request.data, now_ms()))


class TurnsView(PlayView):
    @extend_schema(
        parameters=[
            OpenApiParameter(
                "wait", float, description="Seconds to wait: at most 30; needs a token."
            ),
            OpenApiParameter("skip", description="Turns being worked on, as ID:SEQ,ID:SEQ."),
            OpenApiParameter("known", description="Also answer when `active` differs from this."),
        ],
        responses=shapes.TurnsSerializer,
    )
    def get(self, request: Request) -> Response:
        """My turns: at once if there is one, otherwise when one comes or after `wait`."""
        return Response(turns_of(self.player_id(), read_poll(request.query_params)))


urlpatterns = [
    path("games/<str:id>/moves/", MoveView.as_view(), name="api-move"),
    path("moves/", BatchView.as_view(), name="api-moves"),
    path("turns/", TurnsView.as_view(), name="api-turns"),
]
