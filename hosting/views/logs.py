"""A hosted bot's log of a game, beside the position that it was thinking about."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.html import format_html

from games import rules
from games.drawing.board import Diagram, moves_of
from games.queries import wording
from games.queries.visitors import game_for
from games.storage.state import GameState
from hosting.models import Submission
from hosting.queries import logs
from hosting.queries.rights import may_read
from players.models import Player
from players.pages import personal_page


class StepForm(forms.Form):
    step = forms.IntegerField(min_value=0)


@personal_page
def game_log(request: HttpRequest, player: Player, game_id: str) -> HttpResponse:
    game = game_for(request, game_id)
    readable = logs.readable_bots(player, game)
    name = request.GET.get("player") or (readable[0].name if readable else "")
    bot = logs.chosen_bot(player, game, name)
    parts, last = logs.log_of(game, bot), len(game.steps)
    asked = StepForm(request.GET)
    shown = min(asked.cleaned_data["step"] if asked.is_valid() else _end_of(parts, last), last)
    played = logs.submission_in(game, bot)
    context = {
        "game": game,
        "bot": bot,
        "others": [other for other in readable if other != bot],
        "summary": wording.summary(game),
        "diagram": _diagram(game, shown),
        "shown": shown,
        "last": last,
        "parts": [{"step": step, "text": text} for step, text in parts],
        "version": played and _version(player, played),
    }
    return render(request, "hosting/log.html", context)


def _version(player: Player, played: Submission) -> str:
    """A link, for those who may read the submission."""
    if not may_read(player, played):
        return played.version
    return format_html('<a href="{}">{}</a>', played.get_absolute_url(), played.version)


def _end_of(parts: list[tuple[int, str]], last: int) -> int:
    """The page opens at the end of the log, as that is where a fault shows."""
    return parts[-1][0] if parts else last


def _diagram(game: GameState, steps: int) -> Diagram:
    leavers = [(stones, seat, why) for stones, seat, why in game.drop_outs if stones < steps]
    # With two seats, a drop-out is the last thing that happens, and changes no stone.
    many = game.variant.seats > 2
    position = rules.Game.replay(game.variant, game.steps[:steps], leavers if many else ())
    phase = position.phase
    return Diagram(
        game.variant,
        [seat.symbol for seat in game.seats],
        moves_of(position.move_list, position.board.rows()),
        line=position.outcome.line if position.outcome else (),
        offered=phase.offered if phase else (),
    )


urlpatterns = [path("games/<slug:game_id>/log/", game_log, name="game-log")]
