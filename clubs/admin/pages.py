"""What a club's admin pages share. A module of this package adds a page with `@club_page`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from clubs.queries.clubs import waiting_in
from players.models import Club, Player
from players.pages import personal_page

View = Callable[..., HttpResponseBase]


class Page(NamedTuple):
    route: str
    name: str
    view: View
    tab: str
    order: int


PAGES: list[Page] = []


def club_page(route: str, name: str, *, tab: str = "", order: int = 50) -> Callable[[View], View]:
    """Serve `view(request, actor, club, ...)` to the club's staff, as `admin:club-NAME`.

    With `tab`, the page has a tab of that title. Tabs stand in their `order`.
    """

    def register(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, actor: Player, slug: str, **more: Any) -> HttpResponseBase:
            club = get_object_or_404(Club.objects.managed_by(actor), slug=slug)
            return view(request, actor, club, **more)

        PAGES.append(Page(route, name, personal_page(page), tab, order))
        return view

    return register


def show(request: HttpRequest, club: Club, tab: str, **context: Any) -> HttpResponse:
    """Render admin/clubs/TAB.html, or the `template` named, under the tab of that page name."""
    pages = sorted((page for page in PAGES if page.tab), key=lambda page: page.order)
    frame = {
        "club": club,
        "asking": tab != "joining" and waiting_in(club).filter(kind="request").count(),
        "title": next(page.tab for page in pages if page.name == tab),
        "tabs": [(address(club, page.name), page.tab, page.name == tab) for page in pages],
    }
    return render(request, f"admin/clubs/{context.pop('template', tab)}.html", frame | context)


def address(club: Club, name: str) -> str:
    return reverse(f"admin:club-{name}", args=[club.slug])


def done(request: HttpRequest, club: Club, name: str, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(address(club, name))
