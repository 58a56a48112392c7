"""Who may read a bot's code and logs."""

from typing import Any

from django.utils.translation import gettext as _

from games.storage.state import GameState
from hosting.models import Submission
from hosting.queries import contests
from players.models import Player
from players.services import managed_accounts
from web.refusals import Refusal


def looks_after(user: Any, bot: Player) -> bool:
    """Whether this is the bot's owner, or an organiser who manages its account."""
    if not user.is_authenticated:
        return False
    return user.pk == bot.owner_id or managed_accounts.managed_by(user).filter(pk=bot.pk).exists()


def may_read(user: Any, submission: Submission) -> bool:
    """An organiser can enter anybody's bot, so that alone does not open its code to them."""
    return looks_after(user, submission.player) or _manages(user, submission.event)


def readable_submission(user: Any, submission_id: str) -> Submission:
    found = Submission.objects.select_related("player").filter(pk=submission_id).first()
    if found is None or not may_read(user, found):
        raise Refusal(404, "not_found", _("You have no such submission. Check its id."))
    return found


def may_read_log(user: Any, game: GameState, bot: Player) -> bool:
    return looks_after(user, bot) or _manages(user, game.event)


def _manages(user: Any, event: str) -> bool:
    return bool(event and user.is_authenticated and contests.events.manages(user, event))
