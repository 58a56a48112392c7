"""The arbiter's board: the moves of one over-the-board game, clicked or pasted."""

from dataclasses import replace
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from games.drawing.pieces import piece_name
from games.models import Game
from games.queries import wording
from games.queries.updates import game_update
from games.rules import PASS, Outcome, cell_name
from games.storage.state import GameState
from games.templatetags.boards import current_diagram, seat_rows
from games.views.scene import read_step
from players.models import Player
from players.pages import posted
from tournaments import store
from tournaments.admin.confirming import as_seen
from tournaments.admin.pages import event_page, go, show
from tournaments.digest import digest
from tournaments.models import Match, Tournament
from tournaments.queries.matches import match_rows
from tournaments.queries.outcomes import starting_order
from tournaments.services.advancing import results
from tournaments.services.locking import reload
from tournaments.services.matchplay import board_moves, match_games
from web.forms import reporting
from web.refusals import Refusal


class PasteForm(forms.Form):
    text = forms.CharField(
        label="Paste or edit the moves",
        widget=forms.Textarea({"rows": 4, "autocapitalize": "none", "spellcheck": "false"}),
        help_text="As in h8 i9 j8, with the word swap wherever the players swapped, or one game in "
        "SGF, psq or RIF. They replace the moves so far.",
    )


@event_page
def board(
    request: HttpRequest, actor: Player, event: Tournament, match_id: int, number: int
) -> HttpResponse:
    [row] = match_rows([get_object_or_404(event.matches, pk=match_id)])
    match, index, problem = row.match, number - 1, ""
    if request.method == "POST":
        try:
            return _act(request, actor, event, match, index)
        except Refusal as refusal:
            problem, match = refusal.detail, reload(event, match_id)
    with reporting(request):
        game = board_moves.game_taking_moves(event, match, index)
        title = f"{row.title}, game {number}" if match.rules.games > 1 or index else row.title
        context = _context(request, match, index, game) | {"row": row, "problem": problem}
        return show(request, event, "board", "sheet", title=title, **context)
    return go(event, "match", match_id)


def _facts(match_id: int, index: int, t: Tournament) -> object:
    match = reload(t, match_id)
    game = board_moves.game_of(match, index)
    return match.lineup, match.results[index : index + 1], game and (game.id, game.steps)


def _act(
    request: HttpRequest, actor: Player, event: Tournament, match: Match, index: int
) -> HttpResponse:
    action, variant = request.POST.get("action"), event.variant.rules
    # A long record takes a moment to read, so that is done before the event is locked.
    text = request.POST.get("text", "")
    pasted = board_moves.read_steps(text, variant) if action == "paste" else []
    with as_seen(request, event, partial(_facts, match.pk, index)):
        match = reload(event, match.pk)
        game = board_moves.game_of(match, index)
        steps = game.steps if game else []
        if action == "result":
            _save_result(actor, match, index, game)
            messages.success(request, f"The result of {match.title} is saved, with its moves.")
            return go(event, "sheet", stage=match.stage.number, round=match.step)
        if action == "remove":
            board_moves.remove_steps(actor, match, index)
            return go(event, "match", match.pk)
        if action == "paste":
            steps = pasted
        elif action == "back":
            steps = steps[:-1]
        elif action == "restore":
            steps = board_moves.earlier_steps(match, index)
        else:
            typed = request.POST.get("choice") or request.POST.get("cell", "")
            step = read_step(typed, variant)
            # Under gravity any cell of a column stands for the one on which the piece lands.
            steps = [*steps, (None, step[1]) if variant.gravity else step]
        board_moves.set_steps(actor, match, index, steps)
    return HttpResponseRedirect(f"{request.path}#game")


def _save_result(actor: Player, match: Match, index: int, game: GameState | None) -> None:
    result = match_games.result_by_moves(game, index) if game else None
    if result is None:
        raise Refusal(409, "no_result", "The moves do not end the game. Enter its result instead.")
    given = dict(enumerate(match.results)) | {index: str(result)}
    results.enter_results(actor, match, [given.get(number) for number in range(index + 1)])


def _context(
    request: HttpRequest, match: Match, index: int, stored: GameState | None
) -> dict[str, Any]:
    t = match.tournament
    game = stored or match_games.unsaved_game(t, match, index)
    entries = starting_order(store.lineup_of(match), index)
    seats = [replace(seat, label=entries[seat.starting_seat].label) for seat in game.seats]
    # Whatever its result, the arbiter sees the game as still open at its last move.
    position = game.replay()
    state = replace(game, seats=seats, status=Game.Status.PLAYING, source=Game.Source.REPORTED)
    state.show(position)
    diagram = replace(current_diagram(state), numbers=True)
    earlier = board_moves.earlier_steps(match, index)
    pieces = [piece_name(state.variant, *seat) for seat in enumerate(diagram.symbols)]
    return {
        "stored": stored,
        "result": match.results[index : index + 1],
        "state": state,
        "open": position.outcome is None,
        "diagram": diagram,
        "seats": seat_rows(state),
        "status": _status(state, position.outcome),
        "can_save_result": bool(stored and stored.relayed and position.outcome),
        "can_pass": PASS in state.choices and not position.outcome,
        "earlier": len(earlier) if earlier != state.steps else 0,
        "form": PasteForm(posted(request, "paste"), initial={"text": _as_text(state)}),
        "seen": digest(_facts(match.pk, index, t)),
        "setup": {"update": game_update(state), "piece_names": pieces, "line": state.line},
    }


def _status(state: GameState, outcome: Outcome | None) -> str:
    if outcome is None:
        return wording.summary(state)
    if outcome.winner is None:
        return "The moves end in a draw"
    return f"The moves end in a win for {wording.label(state, outcome.winner)}"


def _as_text(game: GameState) -> str:
    return " ".join(
        step if isinstance(step, str) else cell_name(step[0], step[1], game.variant)
        for step in game.steps
    )
