"""The one function that ends a game, and the drop-outs that lead to it."""

from collections.abc import Sequence

from games import rules
from games.models import Delivery, Game
from games.services import events
from games.services.play import evidence
from games.services.play.turn import begin_turn, charge_turn
from games.storage import store
from games.storage.state import GameState
from players.models import Player
from players.notifications.telling import Told, tell
from web.time import now_ms


def end_game(game: GameState, outcome: rules.Outcome, places: Sequence[int | None] | None) -> None:
    """Store the outcome and its event together. Without `places` there is no result.

    On a game that has already ended, this is a correction.
    """
    kind = Delivery.Kind.ENDED if game.playing else Delivery.Kind.AMENDED
    game.status = (Game.Status.FINISHED if places else Game.Status.ABORTED).value
    game.winner, game.reason = outcome.winner, outcome.reason
    game.line = [list(cell) for cell in outcome.line or ()]
    game.to_move = game.deadline_ms = None
    game.paused, game.offers, game.forbidden = False, {}, []
    game.seq += 1
    for index, seat in enumerate(game.seats):
        seat.place = places[index] if places else None
    store.save(game)
    store.save_places(game)
    evidence.judge(game, corrected=kind == Delivery.Kind.AMENDED)
    events.emit(kind.value, game)
    events.announce(game, everyone=True)


def end_unplayed(game: GameState) -> None:
    charge_turn(game, now_ms())
    end_game(game, rules.Outcome(None, "aborted"), None)


def drop_out(game: GameState, seat: int, reason: str) -> None:
    position, now, on_turn = game.replay(), now_ms(), seat == game.to_move
    position.drop_out(seat, reason)
    if on_turn or position.outcome:
        charge_turn(game, now)
    game.show(position)
    if position.outcome:
        end_game(game, position.outcome, position.places())
        return
    game.seats[seat].place = position.places()[seat]
    game.offers = {}
    game.seq += 1
    if on_turn:
        begin_turn(game, now)
    store.save(game)
    store.save_places(game)
    events.announce(game, everyone=True)


def flag(game: GameState) -> None:
    """The seat on turn has passed its deadline."""
    seat = game.to_move
    assert seat is not None
    if game.clock is None:
        if game.has_moved(seat):
            drop_out(game, seat, "abandoned")
        else:
            end_unplayed(game)
    else:
        # A player who never moved did not turn up, so an event scores the game as unplayed.
        drop_out(game, seat, "forfeit" if game.event and not game.has_moved(seat) else "timeout")
    flagged = game.seats[seat]
    if flagged.guest_key or flagged.kind == Player.Kind.HUMAN:
        tell("flagged", [Told(flagged.player_id, game.id, guest_key=flagged.guest_key)])
