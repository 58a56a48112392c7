"""The frame of every change to a stored game: read, check the clock, change, compare-and-swap."""

from collections.abc import Callable, Collection

from django.db import transaction

from games import store
from games.queries import may_see, no_such_game
from games.services import downtime
from games.services.ending import flag
from games.state import Actor, GameState
from players.refusals import Refusal
from players.time import now_ms


def change(
    game_id: str, apply: Callable[[GameState], object], arrived_ms: int | None = None
) -> GameState:
    """`apply` must raise any Refusal before it writes, and write the game row first."""
    arrived_ms = arrived_ms or now_ms()
    with transaction.atomic():
        result = attempt(game_id, apply, arrived_ms, read_for_change([game_id]).get(game_id))
    # Raised outside, so that a flag which fell as the request came in is kept.
    if isinstance(result, Refusal):
        raise result
    return result


def read_for_change(game_ids: Collection[str]) -> dict[str, GameState]:
    """The games, with any downtime given back. Call this once, before writing to any of them.

    A gap that begins later costs these requests nothing: they are timed by their arrival.
    """
    games = store.load_many(game_ids)
    if any(game.playing and downtime.is_overdue(game.heartbeat_due_ms) for game in games):
        downtime.give_back()
        games = store.load_many(game_ids)
    return {game.id: game for game in games}


def attempt(
    game_id: str,
    apply: Callable[[GameState], object],
    arrived_ms: int,
    game: GameState | None,
) -> GameState | Refusal:
    """`change` for a caller that has its own transaction and has called `read_for_change`."""
    while True:
        game = game or store.load(game_id)
        if game is None:
            return no_such_game()
        try:
            if game.deadline_ms is not None and arrived_ms > game.deadline_ms:
                flag(game)
            apply(game)
            return game
        except store.Conflict:
            pass
        except Refusal as refusal:
            return refusal
        game = None


def seats_held(game: GameState, actor: Actor) -> list[int]:
    seats = game.seats_of(actor)
    if not seats:
        if not may_see(game.audience, actor.player_id):
            raise no_such_game()
        raise Refusal(403, "not_a_player", "You have no seat in this game.")
    return seats


def seats_still_held(game: GameState, actor: Actor) -> list[int]:
    """The actor's seats that are still in a running game, the one on turn first."""
    held = seats_held(game, actor)
    if not game.playing:
        raise Refusal(409, "game_over", "The game is over.")
    staying = [seat for seat in game.seats_in() if seat in held]
    if not staying:
        raise Refusal(409, "game_over", "You have left this game.")
    return sorted(staying, key=lambda seat: seat != game.to_move)
