"""Which games a wall of boards shows."""

from typing import Any

from django.db.models import Case, F, Value, When
from django.db.models.functions import Concat

from games.models import Game, Seat
from games.models.actor import Actor
from games.queries.access import seen_from_seat, shown_to, visible_games
from games.queries.lobby import held_by
from games.storage import store
from games.storage.state import GameState
from web.time import now_ms

MOST_BOARDS = 48
# A wall is chosen from this many of the newest games, so its cost does not grow with the site.
CANDIDATES = 300
_IDLE_MS = 600_000


def wall_games(viewer: Any, event: str = "", limit: int = 24, skip: int = 0) -> list[GameState]:
    """Games in motion, then the latest finished, then those that nobody is moving in."""
    running = visible_games(viewer).filter(status=Game.Status.PLAYING)
    ended = Game.objects.filter(status=Game.Status.FINISHED)
    if event:
        # Few games are running, while an event may have had very many. Comparing an expression
        # keeps the database from using the index on `event`.
        running = running.alias(of=Concat("event", Value(""))).filter(of=event)
        ended = Game.objects.filter(event=event).exclude(status=Game.Status.PLAYING)
    newest = [
        game_id
        for games in (running, ended)
        for game_id in games.order_by("-created_at").values_list("pk", flat=True)[:CANDIDATES]
    ]
    rank = Case(
        When(status=Game.Status.FINISHED, then=1),
        When(event="", turn_started_ms__lt=now_ms() - _IDLE_MS, then=2),
        default=0,
    )
    shown = visible_games(viewer).filter(pk__in=newest).alias(rank=rank)
    shown = shown.exclude(status=Game.Status.ABORTED).exclude(status=Game.Status.FINISHED, moves=[])
    ranked = shown.order_by("rank", "-created_at", "pk").values_list("pk", flat=True)
    return shown_to(viewer, store.load_many(ranked[skip : skip + limit]))


def games_of(actor: Actor, limit: int = 12) -> list[GameState]:
    """A player's running games: first those waiting for them, the most urgent at the front."""
    waiting = Case(When(game__to_move=F("index"), game__paused=False, then=0), default=1)
    seats = Seat.objects.filter(held_by(actor), active=True).alias(waiting=waiting)
    ordered = seats.order_by("waiting", F("game__deadline_ms").asc(nulls_last=True))
    # One device may hold all eight seats of a game.
    ids = dict.fromkeys(ordered.values_list("game", flat=True)[: limit * 8])
    return [seen_from_seat(game, actor.player_id) for game in store.load_many(list(ids)[:limit])]
