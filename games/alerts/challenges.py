"""Alerts for a challenge that waits for an answer, and for one that was declined."""

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.alerts import Alert, Button, Found, Urgency, source
from games.models.challenge import Challenge, Party
from games.queries import lobby, wording
from games.queries.visitors import actor_of
from web.time import now_ms

_MOST_CHALLENGES = 20


@source
def challenges(request: HttpRequest) -> Found:
    asked = Q(joined=False, muted=False, challenge__status=Challenge.Status.OPEN)
    news = Q(untold=True) | (asked & Q(challenge__expires_ms__gt=now_ms()))
    parties = Party.objects.filter(lobby.held_by(actor_of(request)), news)
    newest = Challenge.objects.filter(pk__in=parties.values("challenge")).order_by("-created_at")
    return Found([_alert(found) for found in Challenge.objects.whole(newest)[:_MOST_CHALLENGES]])


def _alert(found: Challenge) -> Alert:
    page, rematch = reverse("challenge", args=[found.pk]), found.rematch_of_id
    terms = wording.terms(found)
    key, subject = f"challenge:{found.pk}:{found.status}", rematch or found.pk
    if found.status == Challenge.Status.DECLINED:
        title, note = wording.declined(found), found.decline_reason
        button = Button(_("OK"), page, {"action": "dismiss"})
        return Alert(key, Urgency.NEWS, title, terms, button, note, subject=subject)
    asks = _("{name} wants a rematch") if rematch else _("{name} challenges you")
    title, button = asks.format(name=found.maker), Button(pgettext("verb", "Answer"), page)
    return Alert(key, Urgency.ANSWER, title, terms, button, subject=subject)
