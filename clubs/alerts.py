"""Alerts for a recorded game that waits for the reader's word, and for an invitation."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from clubs.models import Application, RecordedGame
from games.alerts import Alert, Button, Found, Urgency, source
from players.models import Player

_MOST = 20
# By the reader's score.
_REPORTS = {
    1.0: gettext_lazy("{opponent} says that you won"),
    0.5: gettext_lazy("{opponent} says that you drew"),
    0.0: gettext_lazy("{opponent} says that you lost"),
}


@source
def club_matters(request: HttpRequest) -> Found:
    me = request.user
    if not isinstance(me, Player):
        return Found()
    games = RecordedGame.objects.filter(awaits=me).select_related("club", "recorded_by")
    invited = me.applications.filter(kind=Application.Kind.INVITATION).select_related("club")
    return Found(
        [_to_confirm(game, me) for game in games.order_by("created_at", "pk")[:_MOST]]
        + [_invitation(each) for each in invited.order_by("pk")[:_MOST]]
    )


def _to_confirm(game: RecordedGame, me: Player) -> Alert:
    title = _REPORTS[game.scores[me.pk]].format(opponent=game.recorded_by.shown_label)
    detail = " · ".join([game.club.name, _("Confirm the game, or decline it")])
    button = Button(pgettext("verb", "Answer"), game.get_absolute_url())
    return Alert(f"recorded:{game.pk}", Urgency.ANSWER, title, detail, button, subject=game.pk)


def _invitation(invitation: Application) -> Alert:
    club = invitation.club
    title, detail = _("{club} invites you").format(club=club), _("Join the club, or decline")
    button = Button(pgettext("verb", "Answer"), club.get_absolute_url())
    key, subject = f"invitation:{invitation.pk}", f"club-{club.pk}"
    return Alert(key, Urgency.NEWS, title, detail, button, subject=subject)
