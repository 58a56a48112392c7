"""Alerts for a game that has begun, a turn, and an offer."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from games.alerts import Alert, Button, Found, Urgency, source
from games.live import hub
from games.models.clock import is_pressing
from games.queries import walls, wording
from games.queries.visitors import actor_of
from games.storage.state import GameState
from web.wording import listed

_MOST_GAMES = 30
_OFFER_TITLES = {
    "draw": gettext_lazy("A draw is offered"),
    "undo": gettext_lazy("An undo is asked for"),
}
_OFFER_NOTES = {
    "draw": gettext_lazy("A draw is offered."),
    "undo": gettext_lazy("An undo is asked for."),
}


@source
def running_games(request: HttpRequest) -> Found:
    actor = actor_of(request)
    games = walls.games_of(actor, _MOST_GAMES)
    alerts = [alert for game in games if (alert := _alert(game, game.seats_of(actor)))]
    return Found(alerts, {hub.game_topic(game.id) for game in games})


def _alert(game: GameState, mine: list[int]) -> Alert | None:
    others = [wording.label(game, seat) for seat in game.seats_in() if seat not in mine]
    # In an untimed game on one device, nobody else is kept waiting and no clock runs.
    if game.paused or not (others or game.clock):
        return None
    my_turn = game.to_move in mine
    begun = not any(game.has_moved(seat) for seat in mine)
    offer = next((kind for kind, agreed in game.offers.items() if mine[0] not in agreed), "")
    if not (my_turn or begun or offer):
        return None
    if my_turn:
        title, note = _("Your turn"), _("Your game has begun.") if begun else ""
    else:
        title, note = _("Your game has begun") if begun else str(_OFFER_TITLES[offer]), ""
    if offer and (my_turn or begun):
        note = str(_OFFER_NOTES[offer])
    action = _("Play") if my_turn else pgettext("button", "Open")
    return Alert(
        key=f"game:{game.id}:{game.seq}:{offer}",
        urgency=Urgency.NOW if is_pressing(game.clock) else Urgency.TURN,
        title=title,
        detail=_("Against {names}").format(names=listed(others)) if others else _("On this device"),
        note=note,
        button=Button(action, reverse("game", args=[game.id])),
        until_ms=game.deadline_ms if my_turn and game.clock else None,
        subject=game.id,
        event=game.event,
        begun=begun,
    )
