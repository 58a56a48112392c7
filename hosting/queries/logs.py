"""The logs of a game's hosted bots."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.utils.translation import gettext as _

from games.storage.state import GameState
from hosting.models import LogPart, Submission
from hosting.queries.rights import may_read_log
from players.models import Player
from web.refusals import Refusal


def readable_bots(user: Any, game: GameState) -> list[Player]:
    """The game's hosted bots whose logs this user may read."""
    ids = [seat.player_id for seat in game.seats if seat.hosted and seat.player_id]
    if not (ids and user.is_authenticated):
        return []
    bots = Player.objects.filter(pk__in=ids, kind=Player.Kind.BOT, closed_at=None).order_by("name")
    return [bot for bot in bots if may_read_log(user, game, bot)]


def chosen_bot(user: Any, game: GameState, name: str) -> Player:
    """Without a name, the only one whose log the user may read."""
    bots = readable_bots(user, game)
    if not any(seat.hosted for seat in game.seats):
        raise Refusal(404, "no_log", _("No hosted bot plays in this game, so it has no log."))
    if not name and len(bots) > 1:
        detail = f"Say whose log with `player`: {', '.join(bot.name for bot in bots)}."
        raise Refusal(400, "invalid", detail, field="player")
    for bot in bots:
        if name.lower() in ("", bot.name.lower()):
            return bot
    detail = _("A hosted bot's log is for its owner and the event's organiser.")
    raise Refusal(403, "not_yours", detail)


def log_of(game: GameState, bot: Player) -> list[tuple[int, str]]:
    """Each text in the order written, with the number of steps that had been taken by then."""
    parts = LogPart.objects.filter(game=game.id, player=bot).order_by("pk")
    by_step = groupby(parts.values_list("step", "text"), itemgetter(0))
    return [(step, "".join(map(itemgetter(1), texts))) for step, texts in by_step]


def submission_in(game: GameState, bot: Player) -> Submission | None:
    versions = [seat.version for seat in game.seats if seat.player_id == bot.pk]
    return bot.submissions.filter(version__in=versions).first()
