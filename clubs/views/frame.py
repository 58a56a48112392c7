"""What a club's public pages share."""

from typing import Any

from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy

from players.models import Club
from web.lists import asked_page

_TABS = {
    "club": gettext_lazy("Club"),
    "club-events": gettext_lazy("Events"),
    "club-ladder": gettext_lazy("Ladder"),
    "club-games": gettext_lazy("Games"),
    "club-members": gettext_lazy("Members"),
}
_PER_PAGE = 60


def show(request: HttpRequest, club: Club, tab: str, template: str, **context: Any) -> HttpResponse:
    me = request.user
    membership = club.memberships.filter(player=me.pk).first() if me.is_authenticated else None
    frame = {
        "club": club,
        "membership": membership,
        "manages": club.managed_by(me),
        "may_record": bool(membership or me.is_superuser),
        "title": "" if tab == "club" else _TABS[tab],
        "tabs": [(reverse(key, args=[club.slug]), name, key == tab) for key, name in _TABS.items()],
    }
    return render(request, f"clubs/{template}.html", frame | context)


def paged(request: HttpRequest, rows: Any) -> Page:
    return asked_page(request, rows, _PER_PAGE)
