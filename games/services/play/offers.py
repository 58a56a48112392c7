"""Draws and undos. Each needs the consent of every seat still in the game."""

from django.utils.translation import gettext as _

from games import rules
from games.models import Move
from games.models.actor import Actor
from games.services import events
from games.services.play import notices
from games.services.play.change import change, seats_held, seats_still_held
from games.services.play.ending import end_game
from games.services.play.turn import begin_turn, charge_turn
from games.storage import store
from games.storage.state import GameState
from web.refusals import Refusal
from web.time import now_ms

# Taking back an increment never leaves a player with less than this.
_LEAST_LEFT_MS = 1000


def offer_draw(game_id: str, actor: Actor, seq: int | None = None) -> GameState:
    """Offer a draw, or accept the standing offer."""

    def apply(game: GameState) -> None:
        if seats_held(game, actor) and game.reason == "agreement":
            return  # a repeat
        seats = seats_still_held(game, actor)
        _check_open(game, seq)
        if _computer_seats(game):
            raise Refusal(409, "offer_declined", _("The computer plays on: it takes no draws."))
        if _agree(game, "draw", seats):
            charge_turn(game, now_ms())
            leavers = [seat for _, seat, _ in game.drop_outs]
            places = rules.places_for(len(game.seats), None, leavers)
            end_game(game, rules.Outcome(None, "agreement"), places)

    return change(game_id, apply)


def offer_undo(game_id: str, actor: Actor, seq: int | None = None) -> GameState:
    """Ask to go back to just before one's last move, or accept the standing request."""

    def apply(game: GameState) -> None:
        seats = seats_still_held(game, actor)
        if not game.allow_undo:
            raise Refusal(409, "undo_not_allowed", _("Moves cannot be taken back in this game."))
        if _repeats_an_undo(game, seq):
            return
        _check_open(game, seq)
        if "undo" not in game.offers:
            # Of several seats on one device, the one that moved last is asking.
            seats.sort(key=game.last_move_of, reverse=True)
            if not game.has_moved(seats[0]):
                raise Refusal(409, "nothing_to_undo", _("You have made no move to take back."))
        computer = _computer_seats(game)
        if computer and game.rated:
            raise Refusal(
                409, "offer_declined", _("The computer grants undos only in casual games.")
            )
        asker = game.offers.get("undo", seats)[0]
        if _agree(game, "undo", seats + computer):
            _undo(game, asker)

    return change(game_id, apply)


def decline(game_id: str, actor: Actor, kind: str) -> GameState:
    """Decline a standing offer of a "draw" or an "undo", or withdraw one's own."""

    def apply(game: GameState) -> None:
        seat = seats_still_held(game, actor)[0]
        if agreed := game.offers.pop(kind, None):
            store.save(game)
            notices.note_declined(game, {kind: agreed}, seat)
            events.announce(game, everyone=True)

    return change(game_id, apply)


def _check_open(game: GameState, seq: int | None) -> None:
    if game.paused:
        raise Refusal(409, "paused", "The game is paused. Ask again when it resumes.")
    if seq is not None and seq != game.seq:
        raise Refusal(409, "stale_seq", f"The game has moved on to seq {game.seq}. Read it again.")


def _computer_seats(game: GameState) -> list[int]:
    return [seat for seat in game.seats_in() if game.seats[seat].played_by_site]


def _agree(game: GameState, kind: str, seats: list[int]) -> bool:
    """Add these seats' consent. True if that was the last needed; otherwise it is stored."""
    before = game.offers.get(kind, [])
    agreed = game.offers[kind] = list(dict.fromkeys(before + seats))
    if set(agreed) >= set(game.seats_in()):
        return True
    if agreed != before:
        store.save(game)
        notices.forget_declined(game, kind)
        events.announce(game, everyone=True)
    return False


def _repeats_an_undo(game: GameState, seq: int | None) -> bool:
    """Whether this is a retry of the consent that caused the last undo, and not a new request."""
    if seq is None and "undo" not in game.offers:
        seq = game.seq - 1
    if seq is None or not 0 <= seq < game.seq:
        return False
    return Move.objects.filter(game=game.id, taken_back=seq).exists()


def _undo(game: GameState, asker: int) -> None:
    position, now, answered = game.replay(), now_ms(), game.seq
    count = len(game.steps) - game.last_move_of(asker)
    standing = Move.objects.filter(game=game.id, taken_back=None)
    records = list(standing.order_by("-seq")[:count])
    for _step in range(count):
        position.undo()
    charge_turn(game, now)
    for record in records if game.left_ms else []:
        seat = game.seat_now(record.actor)
        left = game.left_ms[seat]
        game.left_ms[seat] = max(left - record.gained_ms, min(left, _LEAST_LEFT_MS))
    game.show(position)
    game.actors = game.actors[:-count]
    game.offers = {}
    game.seq += 1
    begin_turn(game, now)
    store.save(game)
    standing.filter(pk__in=[record.pk for record in records]).update(taken_back=answered)
    events.announce(game, everyone=True)
