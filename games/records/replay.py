"""Check a record against the rules and settle its result."""

from collections import deque
from dataclasses import replace
from itertools import dropwhile

from games.records.procedure import Follower
from games.records.record import (
    MAX_EVENT_LENGTH,
    MAX_ROUND_LENGTH,
    NAMELESS,
    GameRecord,
    RecordError,
    Result,
    as_clause,
    clean_name,
    stated_reason,
)
from games.rules import PASS, Game, IllegalMove, Variant, places_for
from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext

_FAULTS = {
    # Translators: {move} is the subject: "move 3 of 10" or "the last move".
    "out_of_range": gettext_noop("{move} is off the board"),
    "cell_taken": gettext_noop("{move} is on a taken cell"),
    "forbidden_move": gettext_noop("{move} is forbidden"),
    "invalid_choice": gettext_noop("{move} is a pass, which is not allowed there"),
}


def replay(record: GameRecord, variant: Variant) -> tuple[GameRecord, Game]:
    """The record with only legal moves, a name for every seat and the result that stands."""
    _check_claims(record, variant)
    game = Game(variant)
    leaving = deque(record.drop_outs)
    follower = Follower(game, record) if variant.procedure else None
    offender = None
    # Programs mark the end of a game with passes, also where the rules have none.
    if record.moves[-1:] == (None,) and not variant.passing:
        stones = list(dropwhile(lambda cell: cell is None, reversed(record.moves)))
        record = replace(record, moves=tuple(reversed(stones)))
    for index, cell in enumerate(record.moves):
        if leaving:
            _drop_out(game, leaving, index)
        if follower:
            follower.reach_stone(more_stones=True)
        mover = game.to_move
        if mover is not None and record.movers:
            _check_colour(record, game, index)
        try:
            if cell:
                game.play(*cell)
            else:
                game.choose(PASS)
        except IllegalMove as error:
            if mover is None:
                _check_overrun(record, game, index)
            elif index + 1 < len(record.moves) or not cell:
                move = _("move {number} of {total}").format(
                    number=index + 1, total=len(record.moves)
                )
                raise RecordError(_fault(move, error, record, game)) from None
            else:
                _check_offender(record, mover, _fault(_("the last move"), error, record, game))
            offender = mover
    if follower:
        follower.finish()
    played = len(game.move_list)
    _drop_out(game, leaving, played)
    if leaving:
        raise RecordError(_("a drop-out is listed out of order or after the last move"))

    _check_result(record, game)
    result = _settle(record, game, offender)
    if result is None and not played:
        raise RecordError(_("the game has neither a legal move nor a result"))
    seats = variant.seats
    checked = replace(
        record,
        moves=record.moves[:played],
        names=tuple(clean_name(name) or NAMELESS for name in record.names or ("",) * seats),
        versions=tuple(map(clean_name, record.versions or ("",) * seats)),
        drop_outs=game.drop_outs,
        places=_places(record, result, seats) if result else (),
        opening_length=max(0, min(record.opening_length, played)),
        id=clean_name(record.id),
        event=clean_name(record.event, MAX_EVENT_LENGTH),
        event_year=record.event_year or (record.played_at.year if record.played_at else None),
        round=clean_name(record.round, MAX_ROUND_LENGTH),
        result=result,
    )
    return checked, game


def _check_colour(record: GameRecord, game: Game, index: int) -> None:
    # In an opening procedure, a player may place the other's stones.
    due = (game.phase.stone - 1) % 2 if game.phase else game.to_move or 0
    if record.movers[index] != due:
        if due:
            message = _("move {number} is out of turn: White is on")
        else:
            message = _("move {number} is out of turn: Black is on")
        raise RecordError(message.format(number=index + 1))


def _fault(move: str, error: IllegalMove, record: GameRecord, game: Game) -> str:
    if error.code == "forbidden_move" and game.phase:
        message = _("{move} breaks the opening procedure: {cause}")
        return message.format(move=move, cause=as_clause(error))
    if error.code == "forbidden_move" and game.variant.gravity and record.names_rows:
        return _(
            "{move} would float; check whether the file counts rows from the top or from the bottom"
        ).format(move=move)
    return (_(_FAULTS[error.code]) if error.code in _FAULTS else _("{move} is illegal")).format(
        move=move
    )


def _check_claims(record: GameRecord, variant: Variant) -> None:
    if record.size and record.size != (size := (variant.width, variant.height)):
        given, own = (f"{width}x{height}" for width, height in (record.size, size))
        message = _("the board is {given}, but this variant's is {own}; choose another variant")
        raise RecordError(message.format(given=given, own=own))
    if record.variant not in (None, variant):
        raise RecordError(_("it was played under other rules; choose the variant that matches"))
    if claim := record.rule:
        ours = ""
        if claim.win_rules and variant.rule not in claim.win_rules:
            ours = variant.rule
        elif variant.procedure and claim.openings and variant.opening not in claim.openings:
            ours = variant.procedure.label
        if ours:
            message = _(
                "it gives its rule as {given}, but this variant's is {own}; "
                "choose the variant that matches"
            )
            raise RecordError(message.format(given=claim.shown, own=ours))
    seats = 2 if record.size or record.movers else len(record.names) or variant.seats
    if seats != variant.seats:
        # Translators: Use a wording that fits any number of seats.
        message = ngettext(
            "it has {count} player, but this variant has {seats} seats",
            "it has {count} players, but this variant has {seats} seats",
            seats,
        )
        raise RecordError(message.format(count=seats, seats=variant.seats))
    if seats == 2 and record.drop_outs:
        raise RecordError(_("a game of two has no drop-outs: give its outcome instead"))
    if record.result and record.result.winner not in (None, *range(seats)):
        raise RecordError(_("the winner is not one of the seats"))


def _check_overrun(record: GameRecord, game: Game, index: int) -> None:
    """One move too many is an illegal last move. More, or another winner, means other rules."""
    assert game.outcome is not None
    disputed = record.result is not None and record.result.winner != game.outcome.winner
    if disputed or index + 1 < len(record.moves):
        found = _("the game ends at move {number} of {total}").format(
            number=index, total=len(record.moves)
        )
        raise _other_rules(_("the file gives more moves"), found)


def _check_offender(record: GameRecord, mover: int, fault: str) -> None:
    """Whoever made an illegal last move lost, so a file that says otherwise means other rules."""
    result = record.result
    if result is None or result.is_ruling or result.winner not in (mover, None):
        return
    # Gomocup's judge stores an engine's answer of -1,-1 as a move, also when that engine won.
    if record.moves[-1] != (-1, -1):
        raise _other_rules(_file_gives(result.winner, record), fault)


def _check_result(record: GameRecord, game: Game) -> None:
    stated, outcome = record.result, game.outcome
    if stated and stated.is_ruling:
        return
    if outcome is None:
        if stated and stated.on_the_board and record.moves:
            # Translators: "they do not" end the game.
            raise _other_rules(_("the file gives moves that end the game"), _("they do not"))
    elif stated and stated.winner != outcome.winner:
        found = _moves_give(outcome.winner, record)
        raise _other_rules(_file_gives(stated.winner, record), found)
    elif record.has_winner and outcome.winner is None:
        raise _other_rules(_("the file gives a win for one side"), _moves_give(None, record))


def _other_rules(given: str, found: str) -> RecordError:
    # Translators: Both are whole clauses: "the file gives a draw", "the last move is forbidden".
    message = _("{given}, but under this variant's rules {found}; was it played under others?")
    return RecordError(message.format(given=given, found=found))


def _file_gives(winner: int | None, record: GameRecord) -> str:
    if winner is None:
        return _("the file gives a draw")
    if not (record.movers or record.size):
        return _("the file gives a win for seat {seat}").format(seat=winner)
    return _("the file gives a win for White") if winner else _("the file gives a win for Black")


def _moves_give(winner: int | None, record: GameRecord) -> str:
    if winner is None:
        return _("the moves give a draw")
    if not (record.movers or record.size):
        return _("the moves give a win for seat {seat}").format(seat=winner)
    return _("the moves give a win for White") if winner else _("the moves give a win for Black")


def _drop_out(game: Game, leaving: deque[tuple[int, int, str]], stones: int) -> None:
    while leaving and leaving[0][0] == stones:
        _stones, seat, reason = leaving.popleft()
        try:
            game.drop_out(seat, stated_reason(reason))
        except ValueError:
            message = _("a drop-out after move {number} names a seat not in play")
            raise RecordError(message.format(number=stones)) from None


def _places(record: GameRecord, result: Result, seats: int) -> tuple[int, ...]:
    """A ruling can order three or more seats in any way; otherwise the result implies places."""
    given, winner = record.places, result.winner
    if len(given) == seats and winner is not None and given[winner] != 1:
        raise RecordError(_("the places do not fit the winner"))
    if seats == 2 or not result.is_ruling or len(given) != seats:
        return tuple(places_for(seats, winner, [seat for _, seat, _ in record.drop_outs]))
    alone_first = given.index(1) if given.count(1) == 1 else None
    if winner != alone_first or not all(1 <= place <= seats for place in given):
        raise RecordError(_("the places do not fit the winner and the number of seats"))
    return given


def _settle(record: GameRecord, game: Game, offender: int | None) -> Result | None:
    if game.outcome is not None and not (record.result and record.result.is_ruling):
        return Result(game.outcome.winner, game.outcome.reason)
    if record.result is not None or game.variant.seats > 2:
        return record.result
    if offender is not None:
        return Result(1 - offender, "forfeit")
    if record.stopped_by and game.to_move is not None:
        return Result(1 - game.to_move, record.stopped_by)
    return None
