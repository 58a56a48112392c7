"""Which games a person may see."""

from typing import Any

from django.db.models import Q, QuerySet

from games import store
from games.models import Game, Viewer
from games.state import GameState
from players.models import Player
from players.refusals import Refusal


def no_such_game() -> Refusal:
    """Also the answer for a private game, whose existence is private too."""
    return Refusal(404, "not_found", "There is no such game. Check its id.")


def may_see(audience: str, player_id: int | None) -> bool:
    if not audience:
        return True
    return player_id is not None and (
        Viewer.objects.filter(audience=audience, player=player_id).exists()
        or Player.objects.filter(pk=player_id, is_superuser=True).exists()
    )


def visible(viewer: Any, field: str = "audience") -> Q:
    """A filter on an audience field, such as "game__audience", for a player or a visitor."""
    if getattr(viewer, "is_superuser", False):
        return Q()
    public = Q(**{field: ""})
    if not getattr(viewer, "is_authenticated", False):
        return public
    return public | Q(**{f"{field}__in": Viewer.objects.filter(player=viewer).values("audience")})


def visible_games(viewer: Any) -> QuerySet[Game]:
    return Game.objects.filter(visible(viewer))


def get_game(game_id: str, viewer: Any) -> GameState:
    game, player_id = store.load(game_id), getattr(viewer, "pk", None)
    if game is None:
        raise no_such_game()
    seated = player_id is not None and any(seat.player_id == player_id for seat in game.seats)
    if not (seated or may_see(game.audience, player_id)):
        raise no_such_game()
    return game
