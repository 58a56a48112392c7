"""The words for a challenge, and for a game that was lost on time."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models.actor import Actor
from games.models.challenge import Challenge
from games.queries import wording
from games.storage import store
from games.storage.state import GameState
from players.models import Notification
from players.notifications.batch import fetch, for_all
from players.notifications.kinds import Text, kind
from web.wording import listed

_FLAGS = {
    "timeout": gettext_lazy("You ran out of time"),
    "forfeit": gettext_lazy("You forfeited: your time ran out"),
    "abandoned": gettext_lazy("You lost a game that you had left"),
    "aborted": gettext_lazy("Your game lapsed unplayed"),
}


@kind("challenge", gettext_lazy("Someone challenges me"))
def _challenge(notification: Notification) -> Text | None:
    found = fetch(notification, Challenge.objects.whole(Challenge.objects.all()))
    mine = found.parties_of(Actor(notification.player_id)) if found else []
    if found is None or any(party.muted for party in mine):
        return None
    answered = all(party.joined for party in mine)
    moot = answered or found.state != Challenge.Status.OPEN
    asks = _("{name} challenged you") if moot else _("{name} challenges you")
    title = asks.format(name=found.maker)
    return Text(title, wording.terms(found), reverse("challenge", args=[found.pk]), moot)


@kind("flagged", gettext_lazy("My time ran out"), in_bar=True)
def _flagged(notification: Notification) -> Text | None:
    game = for_all(_games).get(notification.subject)
    if game is None or game.reason in ("reported", "voided"):
        return None
    mine = game.seats_of(Actor(notification.player_id, notification.guest_key))
    reason = next((why for _move, seat, why in game.drop_outs if seat in mine), game.reason)
    others = [wording.label(game, seat) for seat in range(len(game.seats)) if seat not in mine]
    if reason not in _FLAGS or not others:
        return None
    detail = _("Against {names}").format(names=listed(others))
    return Text(str(_FLAGS[reason]), detail, reverse("game", args=[game.id]))


def _games(notifications: Sequence[Notification]) -> dict[str, GameState]:
    return {game.id: game for game in store.load_many(each.subject for each in notifications)}
