"""Writing and taking back announcements. A club's page uses the same form."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, number_in, paged, show
from tournaments.models import Tournament
from tournaments.models.announcement import LONGEST_ANNOUNCEMENT
from tournaments.services import announcements
from web.forms import refusals_on, reporting


class AnnouncementForm(forms.Form):
    text = forms.CharField(
        label="Announcement",
        widget=forms.Textarea({"rows": 5, "maxlength": LONGEST_ANNOUNCEMENT, "dir": "auto"}),
    )


def handle(
    request: HttpRequest, actor: Player, audience: announcements.Audience
) -> dict[str, Any] | None:
    """Do what was posted and give None, or else give the page's context."""
    form = AnnouncementForm(posted(request, "announce"))
    if form.is_valid():
        with refusals_on(form):
            announcements.announce(actor, audience, form.cleaned_data["text"])
            messages.success(request, "It is announced.")
            return None
    if asked := posted(request, "take-back"):
        with reporting(request):
            announcements.take_back(actor, audience, number_in(asked.get("announcement")) or 0)
            messages.success(request, "It is taken back.")
        return None
    return {"form": form, "page": paged(request, audience.announcements.shown(), 20)}


@event_page
def announce(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if context := handle(request, actor, event):
        return show(request, event, "announce", "announce", **context)
    return go(event, "announce")
