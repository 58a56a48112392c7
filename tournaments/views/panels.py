"""Tables that look the same to everyone are drawn once for each revision and language.

Two hundred players watching the standings then cost about as much as one.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.core.cache import cache
from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from tournaments.models import Tournament
from tournaments.queries.events import hidden_entrants
from tournaments.views.frame import REVISION_HEADER, STALE_SECONDS, EventPage
from web.time import now_ms

_LEAST_REST_MS = 1000
# For live updates, a panel is not drawn again for this many times as long as it took to draw.
_REST_FACTOR = 10


Build = Callable[..., dict[str, Any]]
_for_teams: dict[str, Build] = {}


def for_teams(build: Build) -> Build:
    """In a team event, this and its template in `teams/` take the place of the panel so named."""
    _for_teams[build.__name__] = build
    return build


def panel(build: Build) -> Callable[..., SafeString]:
    """Draw the template named after `build(event, ...)`, which must not depend on the viewer.

    Only its language and the names of unlisted entrants may: each language has its own copy, and
    outsiders share one that has pseudonyms.
    """

    @wraps(build)
    def draw(page: EventPage, **options: Any) -> SafeString:
        event = page.event
        asked = ",".join(f"{name}={getattr(value, 'pk', value)}" for name, value in options.items())
        key = f"panel:{event.pk}:{build.__name__}:{asked}:{hidden_entrants(event)}:{get_language()}"
        revision, rests_until, html = cache.get(key, (None, 0, ""))
        started = now_ms()
        # Bots move an event on many times a second. Open pages need not see each step.
        resting = REVISION_HEADER in page.request.headers and started < rests_until
        if revision != event.revision and resting:
            page.behind = True
        elif revision != event.revision:
            html = _drawn(build, event, options)
            rests_until = now_ms() + max(_LEAST_REST_MS, _REST_FACTOR * (now_ms() - started))
            cache.set(key, (event.revision, rests_until, str(html)), STALE_SECONDS)
        # Users' text cannot match: its quotation marks are escaped.
        teams = {f"t{entry.team_id}" for entry in page.mine if entry.team_id}
        for mark in (*(entry.pk for entry in page.mine), *teams):
            html = html.replace(f'data-entry="{mark}"', f'data-entry="{mark}" data-mine')
        return mark_safe(html.strip())

    return draw


def _drawn(build: Build, event: Tournament, options: dict[str, Any]) -> str:
    name, folder = build.__name__, "panels"
    if event.teams and name in _for_teams:
        build, folder = _for_teams[name], "teams"
    context = {"tournament": event, **options, **build(event, **options)}
    return render_to_string(f"tournaments/{folder}/{name}.html", context)


def paged(rows: Sequence[Any] | Any, size: int, number: int | None, query: str) -> dict[str, Any]:
    """One page of `rows`. `query` is the rest of the address; `number` None shows no pager."""
    page = Paginator(rows, size).get_page(number or 1)
    context = {"rows": list(page), "total": page.paginator.count}
    context["hidden"] = page.paginator.count - len(page)
    if number is not None and page.has_previous():
        context["previous_url"] = f"?{query}page={page.previous_page_number()}"
    if number is not None and page.has_next():
        context["next_url"] = f"?{query}page={page.next_page_number()}"
    return context
