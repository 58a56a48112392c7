"""Leaving a game before the board decides it."""

from django.utils.translation import gettext as _

from games.models.actor import Actor
from games.services.play.change import change, seats_held, seats_still_held
from games.services.play.ending import drop_out, end_unplayed
from games.storage import store
from games.storage.state import GameState
from web.refusals import Refusal


def resign(game_id: str, actor: Actor) -> GameState:
    def apply(game: GameState) -> None:
        held = seats_held(game, actor)
        resigned = {seat for _, seat, reason in game.drop_outs if reason == "resignation"}
        if resigned & set(held) and not (game.playing and set(held) - resigned):
            return  # a repeat
        drop_out(game, seats_still_held(game, actor)[0], "resignation")

    return change(game_id, apply)


def may_abort(game: GameState, actor: Actor) -> bool:
    """A player may call a game off until their own first move."""
    seats = game.seats_of(actor)
    return game.playing and game.allow_abort and any(not game.has_moved(seat) for seat in seats)


def abort(game_id: str, actor: Actor) -> GameState:
    def apply(game: GameState) -> None:
        if seats_held(game, actor) and game.reason == "aborted":
            return  # a repeat
        seats_still_held(game, actor)
        if not game.allow_abort:
            raise Refusal(409, "abort_not_allowed", _("A tournament game cannot be aborted."))
        if not may_abort(game, actor):
            detail = _("You have moved, so the game cannot be aborted. Resign or offer a draw.")
            raise Refusal(409, "abort_not_allowed", detail)
        end_unplayed(game)

    return change(game_id, apply)


def remove_player(game_id: str, player_id: int, reason: str = "forfeit") -> GameState:
    """Take a player out of a game, if they are still in it: a withdrawal or a closed account."""

    def apply(game: GameState) -> None:
        for seat in game.seats_of(Actor(player_id)):
            if game.playing and seat in game.seats_in():
                drop_out(game, seat, reason)

    return change(game_id, apply)


def remove_no_show(game_id: str, player_id: int) -> None:
    """Forfeit the game of a player who is on turn and has yet to move in it."""

    def is_awaited(game: GameState) -> bool:
        seat = game.to_move
        return seat is not None and game.mover_id == player_id and not game.has_moved(seat)

    def apply(game: GameState) -> None:
        if game.to_move is not None and is_awaited(game) and not game.paused:
            drop_out(game, game.to_move, "forfeit")

    # Reading first spares the write lock for one who is only slow in the middle of a game.
    if (seen := store.load(game_id)) and is_awaited(seen):
        change(game_id, apply)


def call_off(game_id: str) -> GameState:
    """Abort a game, if it is still running, on an organiser's word."""

    def apply(game: GameState) -> None:
        if game.playing:
            end_unplayed(game)

    return change(game_id, apply)
