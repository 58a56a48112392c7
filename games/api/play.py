"""Moves, choices and turns. A token's moves and polls take the shorter way in config.serving."""

from collections.abc import Iterator
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api import shapes
from games.api.turns import read_poll, turns_of
from games.models.actor import Actor
from games.queries.access import no_such_game
from games.services.play.moves import Attempt, make_choice, play_moves
from games.storage.state import GameState
from players import presence
from web import bodies, validation
from web.refusals import Refusal
from web.time import now_ms

# Room for a full batch however it is laid out. Anything longer is refused without being parsed.
MAX_REQUEST_BYTES = 64 * 1024

_MOVE = frozenset(shapes.MoveSerializer().fields)
_BATCHED_MOVE = frozenset(shapes.BatchedMoveSerializer().fields)
_BATCH = frozenset(shapes.BatchSerializer().fields)

PRACTICE = "Inarow-Practice"
_PRACTICE = OpenApiParameter(
    PRACTICE, bool, "header", description="`true`: do not count the bot as present for events."
)


def is_practice(header: str) -> bool:
    if header not in ("", "true", "false"):
        raise validation.refusal([(PRACTICE, "This header must be true or false.")])
    return header == "true"


def check_move_request(game_id: str | None, query: str, size: int) -> None:
    """Refuse what can be refused without reading the body."""
    if query:
        validation.read_query(query, (), in_body=_MOVE if game_id else _BATCH)
    if size > MAX_REQUEST_BYTES:
        if game_id:
            raise bodies.too_large(MAX_REQUEST_BYTES)
        raise _too_many(f"in {MAX_REQUEST_BYTES // 1024} KB")


class MoveRequest:
    """What one request asks: a move in `game_id` or, without one, a batch."""

    def __init__(self, player_id: int, game_id: str | None, body: bytes, arrived_ms: int) -> None:
        self._actor, self._arrived_ms, self._single = Actor(player_id), arrived_ms, bool(game_id)
        asked = bodies.read_object(body)
        items = [asked] if game_id else _batch(asked)
        self._ids = [
            game_id or (item.get("game") if isinstance(item, dict) else None) for item in items
        ]
        self._read = [self._read_move(*pair) for pair in zip(self._ids, items, strict=True)]
        self.attempts = [move for move in self._read if isinstance(move, Attempt)]

    def answer(self, played: Iterator[GameState | Refusal]) -> dict[str, Any] | Refusal:
        """Takes from `played` one result for each of `attempts`."""
        results = [move if isinstance(move, Refusal) else next(played) for move in self._read]
        if self._single:
            return results[0] if isinstance(results[0], Refusal) else results[0].as_json()
        return {"results": [_result(*pair) for pair in zip(self._ids, results, strict=True)]}

    def _read_move(self, game_id: Any, body: Any) -> Attempt | Refusal:
        known = _MOVE if self._single else _BATCHED_MOVE
        if isinstance(body, dict) and not known.issuperset(body):
            return validation.unknown_fields(body, known)
        if not isinstance(game_id, str):
            return Refusal(400, "invalid", "Each move is an object with the game's id in `game`.")
        if not (game_id.isascii() and game_id.isalnum()):
            return no_such_game()
        seq, row, col = body.get("seq"), body.get("row"), body.get("col")
        choice = body.get("choice")
        if choice is not None and not (isinstance(choice, str) and row is None and col is None):
            return Refusal(400, "invalid", "choice must be text, in place of row and col.")
        for name, value in (("seq", seq), ("row", row), ("col", col if choice is None else 0)):
            if type(value) is not int and not (name == "row" and value is None):
                fault = "is required" if value is None else "must be a whole number"
                return Refusal(400, "invalid", f"{name} {fault}.")
        step = (row, col) if choice is None else choice
        return Attempt(game_id, self._actor, seq, step, self._arrived_ms)


def _batch(body: dict[str, Any]) -> list[Any]:
    if not _BATCH.issuperset(body):
        raise validation.unknown_fields(body, _BATCH)
    items = body.get("moves")
    if not isinstance(items, list):
        raise Refusal(400, "invalid", 'Send {"moves": [{"game", "seq", "row", "col"}, ...]}.')
    if len(items) > shapes.MAX_BATCH:
        raise _too_many(f"not {len(items):,}")
    return items


def _too_many(more: str) -> Refusal:
    detail = f"A batch holds at most {shapes.MAX_BATCH} moves, {more}. Split it."
    return Refusal(400, "too_many_moves", detail)


def _result(game_id: Any, played: GameState | Refusal) -> dict[str, Any]:
    if isinstance(played, GameState):
        return {"game": game_id, "ok": True, "code": None}
    named = game_id if isinstance(game_id, str) and game_id.isprintable() else None
    return {"game": named, "ok": False, "code": played.code, "detail": played.detail}


class PlayView(APIView):
    permission_classes = [IsAuthenticated]
    throttle_classes = []

    def player_id(self) -> int:
        player: Any = self.request.user
        if not is_practice(self.request.headers.get(PRACTICE, "")):
            presence.touch(player.pk, player.present_until_ms)
        return int(player.pk)

    def arrived_ms(self) -> int:
        """The wait for a thread is not the player's time."""
        return self.request.META.get("asgi.scope", {}).get("arrived_ms") or now_ms()


class MoveRequestView(PlayView):
    # `MoveRequest` judges each move by itself, so that a bad one does not spoil its batch.
    checks_own_body = True

    def play(self, game_id: str | None) -> Response:
        body = self.request.body
        check_move_request(game_id, self.request.META.get("QUERY_STRING", ""), len(body))
        asked = MoveRequest(self.player_id(), game_id, body, self.arrived_ms())
        answer = asked.answer(iter(play_moves(asked.attempts)))
        if isinstance(answer, Refusal):
            raise answer
        return Response(answer)


class MoveView(MoveRequestView):
    @extend_schema(
        parameters=[_PRACTICE], request=shapes.MoveSerializer, responses=shapes.GameSerializer
    )
    def post(self, request: Request, id: str) -> Response:
        """Place one stone. Sending the same move again is harmless."""
        return self.play(id)


class ChoiceView(PlayView):
    @extend_schema(
        parameters=[_PRACTICE], request=shapes.ChoiceSerializer, responses=shapes.GameSerializer
    )
    def post(self, request: Request, id: str) -> Response:
        """Make a choice of an opening procedure, or pass. Sending it again is harmless."""
        asked, actor = shapes.validated(request, shapes.ChoiceSerializer), Actor(self.player_id())
        return Response(make_choice(id, actor, **asked, arrived_ms=self.arrived_ms()).as_json())


class BatchView(MoveRequestView):
    @extend_schema(
        parameters=[_PRACTICE],
        request=shapes.BatchSerializer,
        responses=shapes.BatchResultSerializer,
    )
    def post(self, request: Request) -> Response:
        """Move in up to 256 games at once. One bad move does not spoil the rest."""
        return self.play(None)


class TurnsView(PlayView):
    @extend_schema(
        parameters=[
            OpenApiParameter(
                "wait", float, description="Seconds to wait: at most 30; needs a token."
            ),
            OpenApiParameter("skip", description="Turns being worked on, as ID:SEQ,ID:SEQ."),
            OpenApiParameter("known", description="Also answer when `active` differs from this."),
            _PRACTICE,
        ],
        responses=shapes.TurnsSerializer,
    )
    def get(self, request: Request) -> Response:
        """My turns: at once if there is one, otherwise when one comes or after `wait`."""
        poll = read_poll(request.META.get("QUERY_STRING", ""))
        if poll.wait and request.auth is None:
            raise validation.refusal(
                [("wait", "Waiting needs a token in place of a browser's cookie.")]
            )
        [turns] = turns_of([(self.player_id(), poll)])
        return Response(turns)


urlpatterns = [
    path("games/<str:id>/moves/", MoveView.as_view(), name="api-move"),
    path("games/<str:id>/choices/", ChoiceView.as_view(), name="api-choice"),
    path("moves/", BatchView.as_view(), name="api-moves"),
    path("turns/", TurnsView.as_view(), name="api-turns"),
]
