"""The bar of alerts as one page shows it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from games.alerts import Alert, Button, Urgency, collect, version_of
from games.queries.visitors import guest_key_of

_IN_VIEW = 2
# The reader of a page that was asked for with a session that had already ended.
_FORMER = "former"


@dataclass(frozen=True)
class Bar:
    alerts: list[Alert]
    version: str
    subject: str
    reader: str
    """Whom the page was drawn for: an account's id, or nothing for a guest."""
    unread: int

    @property
    def in_view(self) -> list[Alert]:
        """Only what can be lost within hours takes a second row of a phone's screen."""
        pressing = sum(alert.urgency <= Urgency.DEADLINE for alert in self.alerts)
        return self.alerts[: min(max(pressing, 1), _IN_VIEW)]

    @property
    def folded(self) -> list[Alert]:
        return self.alerts[len(self.in_view) :]

    @property
    def title(self) -> str:
        """What stands before the page's own title."""
        return f"({len(self.alerts)}) {self.alerts[0].title} · " if self.alerts else ""

    @property
    def unread_text(self) -> str:
        return "99+" if self.unread > 99 else str(self.unread or "")

    @property
    def awaits_game(self) -> bool:
        return any(alert.awaits_game for alert in self.alerts)


def bar_of_page(request: HttpRequest, subject: str) -> Bar | None:
    """None for a visitor who cannot have alerts, whose pages then open no socket."""
    if request.user.is_authenticated:
        return bar_for(request, subject, None, "")
    # Django deletes the cookie of an ended session with this response, so this is said once.
    ended = settings.SESSION_COOKIE_NAME in request.COOKIES and request.session.is_empty()
    if ended and request.path != reverse("signin"):
        return bar_for(request, subject, _FORMER, request.get_full_path())
    return bar_for(request, subject, None, "") if guest_key_of(request) else None


def bar_for(request: HttpRequest, subject: str, reader: str | None, page: str) -> Bar:
    """`reader` is whom the page at the address `page` was drawn for, if it was drawn earlier."""
    found, now = collect(request), str(request.user.pk or "")
    alerts = found.apart_from(subject)
    version = version_of(request.user.pk, alerts, found.unread)
    if reader and not now:
        back = Button(_("Sign in"), f"{reverse('signin')}?{urlencode({'next': page})}")
        detail = _("Your clocks keep running.")
        alerts.insert(0, Alert("signed-out", Urgency.NOW, _("You are signed out"), detail, back))
    elif reader and reader not in (now, _FORMER):
        detail = _("This browser is now signed in as {name}.").format(name=request.user)
        reload = Button(_("Reload"), "")
        alerts.insert(0, Alert("other-account", Urgency.NOW, _("Another account"), detail, reload))
    return Bar(alerts, version, subject, now if reader is None else reader, found.unread)
