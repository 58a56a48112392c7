"""The steps of every change to a stored game: read, check the clock, change, compare-and-swap.

This is the only place where a flag falls, and it falls only for time that the player had.
"""

from collections.abc import Callable, Collection
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from games.models.actor import Actor
from games.queries.access import may_see, no_such_game
from games.services import events
from games.services.play.ending import flag
from games.services.play.turn import postpone_turn, wait_for_house
from games.services.uptime import arrivals, downtime, peers
from games.storage import store
from games.storage.state import GameState
from web.refusals import Refusal
from web.time import now_ms


def change(
    game_id: str, apply: Callable[[GameState], object], arrived_ms: int | None = None
) -> GameState:
    """Any change but a move. `apply` must raise any Refusal first, then write the game row."""
    arrived_ms = arrived_ms or now_ms()
    with transaction.atomic():
        game = read_for_change([game_id]).get(game_id)
        result = attempt(game_id, partial(_apply_sparing_waiting_move, apply), arrived_ms, game)
    # Raising inside the transaction would also roll back a flag that fell before the refusal.
    if isinstance(result, Refusal):
        raise result
    return result


def read_for_change(game_ids: Collection[str]) -> dict[str, GameState]:
    """The games, with any downtime given back. Call this once, before writing to any of them.

    Downtime that begins after this read needs no check, as requests are timed by their arrival.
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
            if owed := arrivals.failures([game_id]):
                _refund_failed_move(game, owed)
            if is_late(game, arrived_ms):
                _handle_deadline(game)
            apply(game)
            return game
        except store.Conflict:
            pass
        except Refusal as refusal:
            return refusal
        game = None


def is_late(game: GameState, arrived_ms: int) -> bool:
    # An arrival seems to lie in the future if the wall clock has been set back since.
    deadline = game.deadline_ms
    return deadline is not None and arrived_ms > deadline and now_ms() > deadline


def _unstored_since_ms(game: GameState) -> int:
    """The earliest that a move for this game can have arrived and still be waiting."""
    times = (now_ms(), arrivals.earliest_ms(game.id), peers.stored_until_ms())
    return min(time for time in times if time is not None)


def _handle_deadline(game: GameState) -> None:
    if game.mover and game.mover.played_by_house:
        # If the house is late then the site is at fault, so stop its clock instead of flagging it.
        wait_for_house(game)
        store.save(game)
        events.announce(game)
    elif is_late(game, _unstored_since_ms(game)):
        flag(game)


def _apply_sparing_waiting_move(apply: Callable[[GameState], object], game: GameState) -> None:
    """Apply a change that may overtake a waiting move, as a pause or an undo does.

    That move will be refused, so its player keeps the time that they had when they sent it.
    """
    if game.deadline_ms is None:
        apply(game)
        return
    now, seq, revision = now_ms(), game.seq, game.revision
    waited = now - max(_unstored_since_ms(game), min(now, game.turn_started_ms))
    if now > game.deadline_ms:
        waited = max(waited, now + downtime.RECONNECT_MS - game.deadline_ms)
    postpone_turn(game, waited)
    apply(game)
    if game.seq == seq and game.deadline_ms is not None and waited:
        # The change (an offer, say) left the waiting move valid, so take the extra time back.
        postpone_turn(game, -waited)
        if game.revision != revision:
            store.save(game)


def _refund_failed_move(game: GameState, owed: dict[str, arrivals.Failure]) -> None:
    """Stop the clock from a failed move's arrival until its sender has been able to retry."""
    since, until = owed[game.id]
    if game.deadline_ms is not None and since <= game.deadline_ms:
        lost = until - since - downtime.given_back_ms(since, until)
        spent_by_then = until - game.turn_started_ms
        least = max(until, now_ms()) + downtime.RECONNECT_MS - game.deadline_ms
        postpone_turn(game, max(0, least, min(lost, spent_by_then)))
        store.save(game)
        events.announce(game)
    transaction.on_commit(partial(arrivals.repaid, owed))


def seats_held(game: GameState, actor: Actor) -> list[int]:
    seats = game.seats_of(actor)
    if not seats:
        if not may_see(game.audience, actor.player_id):
            raise no_such_game()
        raise Refusal(403, "not_a_player", _("You have no seat in this game."))
    if own := [seat for seat in seats if not game.seats[seat].hosted]:
        return own
    detail = "The site plays this seat with the bot's submission, so a token cannot act for it."
    raise Refusal(403, "not_a_player", detail)


def seats_still_held(game: GameState, actor: Actor) -> list[int]:
    """The actor's seats that are still in a running game, the one on turn first."""
    held = seats_held(game, actor)
    if not game.playing:
        raise Refusal(409, "game_over", _("The game is over."))
    staying = [seat for seat in game.seats_in() if seat in held]
    if not staying:
        raise Refusal(409, "game_over", _("You have left this game."))
    return sorted(staying, key=lambda seat: seat != game.to_move)
