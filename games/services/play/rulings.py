"""Results that a person decides: entered by hand, corrected or voided."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from games import rules
from games.models import Delivery, Game, Ruling, Variant
from games.models.review import Review
from games.services import events
from games.services.play.change import change
from games.services.play.ending import end_game
from games.services.play.start import Participant, new_game
from games.services.play.turn import charge_turn
from games.storage import store
from games.storage.state import GameState, actors_of
from players.models import Player
from web.refusals import Refusal
from web.time import now_ms


@transaction.atomic
def report_game(
    variant: Variant,
    participants: Sequence[Participant | Player],
    places: Sequence[int] | None,
    *,
    forfeit: bool = False,
    rated: bool = True,
    organiser_id: int | None = None,
    event: str = "",
    audience: str = "",
    by: Player | None = None,
) -> GameState:
    """Store a game without moves.

    Places go by seat: (1, 2) is a win, (1, 1) a draw and (2, 2) a double forfeit. Without
    them the game is relayed: `attach_steps` gives it its moves, and `amend_game` ends it.
    """
    game = new_game(
        variant,
        participants,
        rated=rated,
        official=True,
        event=event,
        audience=audience,
        organiser_id=organiser_id,
    )
    game.source = Game.Source.REPORTED.value
    game.allow_undo = game.allow_abort = False
    game.to_move = 0
    store.insert(game, by.pk if by else None)
    if places:
        end_game(game, _outcome(places, forfeit), places)
    return game


def amend_game(
    game_id: str,
    places: Sequence[int] | None,
    *,
    forfeit: bool = False,
    by: Player | None = None,
    note: str = "",
) -> GameState:
    """Set a game's result, or void it with None. A running game ends. Harmless to repeat.

    Places go by starting seat, as the players may exchange seats until the game is held.
    """

    def apply(game: GameState) -> None:
        old = result_of(game)
        same_places = old["places"] == (list(places) if places else None)
        if not game.playing and same_places and forfeit == (game.reason == "forfeit"):
            return
        charge_turn(game, now_ms())
        by_seat = places and [places[seat.starting_seat] for seat in game.seats]
        outcome = _outcome(by_seat, forfeit)
        if game.source == Game.Source.REPORTED and outcome.reason == "reported" and game.moves:
            on_board = game.replay().outcome
            if on_board and on_board.winner == outcome.winner:
                outcome = outcome._replace(line=on_board.line)
        end_game(game, outcome, by_seat)
        Ruling.objects.create(game_id=game.id, by=by, note=note, old=old, new=result_of(game))

    return change(game_id, apply)


def attach_steps(game_id: str, steps: Sequence[Any]) -> GameState:
    """Give a reported game its steps, in place of any that it has.

    Each player keeps their result, and takes the colour that the steps give them.
    """

    def apply(game: GameState) -> None:
        require_reported(game)
        if steps and not game.relayed and game.reason != "reported":
            raise Refusal(409, "result_differs", "This game is on record as not played.")
        position, before = _replay(game.variant, steps), game.steps
        game.show(position)
        if not game.relayed:
            _require_same_winner(game, position)
            game.to_move = None
        if game.steps == before:
            return  # a repeat
        game.line = [list(cell) for cell in position.outcome.line] if position.outcome else []
        game.actors = actors_of(position)
        game.seq += 1
        store.save(game)
        if not game.relayed:
            Review.objects.filter(game=game.id).delete()
            events.emit(Delivery.Kind.AMENDED.value, game)
        events.announce(game, everyone=True)

    return change(game_id, apply)


def require_reported(game: GameState) -> None:
    if game.source != Game.Source.REPORTED:
        raise Refusal(409, "not_reported", "This game was played on the site, so its moves stand.")


def _require_same_winner(game: GameState, position: rules.Game) -> None:
    if position.outcome and position.outcome.winner != game.winner:
        shown, entered = (_win_or_draw(game, w) for w in (position.outcome.winner, game.winner))
        detail = f"The moves end in {shown}, but the result is {entered}. Correct one of them."
        if game.variant.procedure and game.variant.procedure.swaps:
            detail += " A swap that is left out gives the stones to the wrong player."
        raise Refusal(409, "result_differs", detail)


def _win_or_draw(game: GameState, winner: int | None) -> str:
    return "a draw" if winner is None else f"a win for {game.seats[winner].label}"


def _replay(variant: rules.Variant, steps: Sequence[Any]) -> rules.Game:
    position = rules.Game(variant)
    for step in steps:
        try:
            position.take(step)
        except rules.IllegalMove as error:
            raise Refusal(400, error.code, f"Move {len(position.move_list) + 1}: {error}") from None
    return position


def result_of(game: GameState) -> dict[str, Any]:
    """The result as a Ruling stores it, with the players by their starting seats."""
    players = sorted(game.seats, key=lambda seat: seat.starting_seat)
    places = [seat.place for seat in players] if game.status == Game.Status.FINISHED else None
    winner = None if game.winner is None else game.seats[game.winner].starting_seat
    return {"status": game.status, "winner": winner, "reason": game.reason, "places": places}


def _outcome(places: Sequence[int] | None, forfeit: bool) -> rules.Outcome:
    if not places:
        return rules.Outcome(None, "voided")
    winner = places.index(1) if places.count(1) == 1 else None
    return rules.Outcome(winner, "forfeit" if forfeit else "reported")
