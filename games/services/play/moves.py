"""Playing a move, or making a choice."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from games import rules
from games.models import Move
from games.models.actor import Actor
from games.rules.values import Step
from games.services import events
from games.services.play import notices
from games.services.play.change import (
    attempt,
    change,
    is_late,
    read_for_change,
    seats_held,
    seats_still_held,
)
from games.services.play.ending import drop_out, end_game
from games.services.play.turn import begin_turn, charge_turn
from games.storage import store
from games.storage.state import GameState
from web.chunks import chunks
from web.refusals import Refusal
from web.time import now_ms

# A batch commits in parts, so that it never holds SQLite's one writer for long.
_MOVES_A_TRANSACTION = 64
_MOST_REFEREES = 2000
# The referees of recent games, so that a move need not replay its game. A thread removes the one
# that it uses, so no two share it.
_referees: OrderedDict[str, tuple[object, rules.Game]] = OrderedDict()


class Attempt(NamedTuple):
    game_id: str
    actor: Actor
    seq: int
    step: tuple[int | None, int] | str  # a (row, col) or a choice; gravity can supply the row
    arrived_ms: int


def play_move(
    game_id: str, actor: Actor, seq: int, row: int | None, col: int, arrived_ms: int | None = None
) -> GameState:
    return _play_one(Attempt(game_id, actor, seq, (row, col), arrived_ms or now_ms()))


def make_choice(
    game_id: str, actor: Actor, seq: int, choice: str, arrived_ms: int | None = None
) -> GameState:
    return _play_one(Attempt(game_id, actor, seq, choice, arrived_ms or now_ms()))


def _play_one(move: Attempt) -> GameState:
    [result] = play_moves([move])
    if isinstance(result, Refusal):
        raise result
    return result


def play_moves(moves: Sequence[Attempt]) -> list[GameState | Refusal]:
    """For each move, in order, the game after it or why it was refused."""
    results: dict[int, GameState | Refusal] = {}
    # Every batch takes its games in one order, so that two cannot deadlock on PostgreSQL.
    ordered = sorted(enumerate(moves), key=lambda numbered: numbered[1].game_id)
    for part in chunks(ordered, _MOVES_A_TRANSACTION):
        with transaction.atomic():
            read = read_for_change({move.game_id for _, move in part})
            for number, move in part:
                game = read.pop(move.game_id, None)
                results[number] = attempt(move.game_id, partial(_play, move), move.arrived_ms, game)
    return [results[number] for number in range(len(moves))]


def _play(move: Attempt, game: GameState) -> None:
    actor, arrived_ms = move.actor, min(move.arrived_ms, now_ms())
    held = seats_held(game, actor)
    if move.seq < game.seq and _was_played(move, [game.seats[s].starting_seat for s in held]):
        return
    if not game.playing or game.drop_outs:
        held = seats_still_held(game, actor)
    if game.paused:
        raise Refusal(409, "paused", "The game is paused. It comes back in `turns` on resuming.")
    if move.seq != game.seq:
        raise Refusal(409, "stale_seq", f"The game is at seq {game.seq}. Read it again, then move.")
    seat = game.to_move
    if seat is None or seat not in held:
        raise Refusal(409, "not_your_turn", _("It is not your turn."))
    if is_late(game, arrived_ms):
        detail = _(
            "Your time ran out before this move came, unless an earlier one is being stored. "
            "Read the game again."
        )
        raise Refusal(409, "too_late", detail)

    position = _take_referee(game)
    player = game.seats[seat].starting_seat
    row = _advance(game, position, move.step, move.seq, arrived_ms)
    _store(game, position, player, steps=1)
    store.append_move(row)


def play_hosted(
    game_id: str, seq: int, steps: Sequence[tuple[Step, int]], leaving: str = ""
) -> GameState:
    """Store the steps that hosted seats took from `seq` on, each with the CPU time that it cost.

    With `leaving`, the seat that is then on turn is out for that reason: a fault, or resignation.
    """

    def apply(game: GameState) -> None:
        if game.seq != seq or not (game.mover and game.mover.hosted):
            raise Refusal(409, "stale_seq", f"The game has moved on to seq {game.seq}.")
        if steps:
            position, rows = _take_referee(game), []
            for number, (step, cpu_ms) in enumerate(steps):
                game.turn_started_ms += cpu_ms
                rows.append(_advance(game, position, step, seq + number, 0))
            _store(game, position, int(game.actors[-1]), len(steps))
            store.append_moves(rows)
        if leaving and game.to_move is not None:
            if leaving == "timeout":
                game.turn_started_ms = game.allowance_ms() or 0
            drop_out(game, game.to_move, leaving)

    return change(game_id, apply)


def _advance(
    game: GameState,
    position: rules.Game,
    asked: tuple[int | None, int] | str,
    seq: int,
    arrived_ms: int,
) -> store.MoveRow:
    """Take a step for the seat on turn and run the clocks, in memory. Gives the step's row."""
    assert game.to_move is not None
    seat, in_procedure = game.to_move, position.phase is not None
    colour, step = _take_step(position, asked)

    # The turn and the clock belong to the player who acts, whatever the colour of their stone.
    player = game.seats[seat].starting_seat
    game.actors += str(player)
    new_seat = position.starting_seats.index(player) if in_procedure else seat
    spent, turn_over = game.spent_ms(arrived_ms), position.to_move != new_seat
    gained = game.clock.increment_ms if game.clock and turn_over and not position.outcome else 0
    # A turn of a procedure can have ten offers in it, so each step gets a whole move's limit.
    restarts_clock = turn_over or in_procedure
    if restarts_clock:
        charge_turn(game, arrived_ms, gained)
    if in_procedure:
        game.show(position)  # The players may have changed seats.
    game.to_move = position.to_move
    if restarts_clock and not position.outcome:
        begin_turn(game, now_ms())
    return store.move_row(game.id, seq, player, colour, step, spent, gained)


def _store(game: GameState, position: rules.Game, player: int, steps: int) -> None:
    """Save a game after this many steps, of which the last was `player`'s."""
    game.show(position)
    if position.outcome:
        game.seq += steps - 1  # The ending counts the last.
        end_game(game, position.outcome, position.places())
        return
    # A draw offer stands while its maker moves; any other move declines it.
    seat, agreed = game.seat_now(player), game.offers.get("draw", [])
    offered, game.offers = game.offers, {"draw": agreed} if seat in agreed else {}
    game.seq += steps
    store.save(game)
    if offered:
        notices.note_declined(game, offered, seat)
    events.announce(game)
    _keep_referee(game, position)


def _take_step(position: rules.Game, step: tuple[int | None, int] | str) -> tuple[int, Step]:
    """The `seat` and the step of the Move that stores this."""
    try:
        if isinstance(step, str):
            position.choose(step)
            return position.log[-1].seat, step
        if step[0] is None and not position.variant.gravity:
            raise Refusal(400, "invalid", "row is required: this variant has no gravity.")
        stone = position.play(*step)
    except rules.IllegalMove as error:
        raise Refusal(400, error.code, str(error)) from None
    return stone.seat, stone[1:]


def _was_played(move: Attempt, actors: list[int]) -> bool:
    record = Move.objects.filter(game=move.game_id, seq=max(move.seq, -1), actor__in=actors).first()
    if record is None or move.step not in (record.step, (None, record.col)):
        return False
    if record.taken_back is not None:
        raise Refusal(409, "stale_seq", "That move was undone. Read the game again.")
    return True


def _take_referee(game: GameState) -> rules.Game:
    history, position = _referees.pop(game.id, (None, None))
    # The kept referee is stale if another process has moved or our own move was rolled back.
    return position if position and history == (game.steps, game.drop_outs) else game.replay()


def _keep_referee(game: GameState, position: rules.Game) -> None:
    _referees[game.id] = (game.steps, game.drop_outs), position
    if len(_referees) > _MOST_REFEREES:
        _referees.popitem(last=False)
