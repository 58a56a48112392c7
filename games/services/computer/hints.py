"""Hints: house-strong's step for the asker, in casual games against the house."""

from django.conf import settings
from django.utils.translation import gettext as _

from games.house import STRONGEST, preparation
from games.models.actor import Actor
from games.rules.values import Step
from games.services.play.change import change, seats_still_held
from games.services.play.evidence import note_hint
from games.storage.state import GameState
from games.workers import thinking
from web.child import ChildFailed
from web.refusals import Refusal

HINT_MS = 500


def allows_hints(game: GameState, seats: list[int]) -> bool:
    """Whether whoever holds these seats may have hints: nobody else is there to be cheated."""
    others = [seat for index, seat in enumerate(game.seats) if index not in seats]
    against_house = bool(seats and others) and all(seat.played_by_house for seat in others)
    return game.playing and against_house and not game.rated and not game.event


def give_hint(game: GameState, actor: Actor) -> Step:
    held = seats_still_held(game, actor)
    if not allows_hints(game, game.seats_of(actor)):
        detail = _("Hints are given only in casual games against the computer.")
        raise Refusal(403, "hint_not_allowed", detail)
    if game.to_move not in held:
        raise Refusal(409, "not_your_turn", _("Ask for a hint when it is your turn."))
    cells = game.variant.width * game.variant.height
    if preparation.compiling.is_set() and thinking.needs_search(STRONGEST, cells):
        detail = _("The computer is compiling its search. Ask again in a minute.")
        raise Refusal(429, "hints_busy", detail, retry_after=10)
    try:
        seconds = min(HINT_MS, settings.HOUSE_THINK_MS) / 1000
        step = thinking.hint(thinking.Question(STRONGEST, game.replay(), game.id), seconds)
    except ChildFailed:
        detail = _("The computer is busy. Ask again in a moment.")
        raise Refusal(429, "hints_busy", detail, retry_after=1) from None
    change(game.id, note_hint)
    return step
