"""What the admin site's frame and index show."""

import re
from typing import Any, NamedTuple

from django import template
from django.contrib import admin
from django.urls import reverse

from tournaments import times
from tournaments.admin import events, pages
from tournaments.admin.planning import presets
from tournaments.models import Tournament
from tournaments.services.entrants.rosters import link_base
from web.durations import duration

register = template.Library()

_SHOWN_EVENTS = 9
_GIST_LINES, _GIST_WIDTH = 4, 200
# By model, in the order shown. A model that is missing here is listed last, under its own name.
_SECTIONS = {
    "Tournament": ("Events", ""),
    "Club": ("Clubs", "Keep a club's members, staff, ladder and rating list."),
    "Series": ("Series", "Add up a season's events to one table."),
    "Player": ("Accounts", "Create an account, or replace a lost sign-in link or token."),
    "Game": ("Games", "Look up a game and its moves."),
    "Variant": ("Variants", "Add a board size or a rule set."),
    "GameImport": ("Import games", "Bring in RIF, SGF, Gomocup or other records."),
    "RatingList": ("Rating lists", "Publish your own ratings over chosen events."),
    "Change": ("Rating ledger", "Trace how a rating came about."),
    "Delivery": ("Background work", "See what has failed, and try it again."),
}


class Section(NamedTuple):
    name: str
    task: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def admin_sections(context: Any) -> list[Section]:
    request, home = context["request"], reverse("admin:index")
    order = list(_SECTIONS)
    models = [model for app in admin.site.get_app_list(request) for model in app["models"]]
    models.sort(key=lambda model: [*order, model["object_name"]].index(model["object_name"]))
    sections = [Section("Organise", "", home, request.path == home)]
    for model in models:
        if url := model["admin_url"]:
            plain = model["name"], f"Look through the {model['name'].lower()}."
            name, task = _SECTIONS.get(model["object_name"], plain)
            sections.append(Section(name, task, url, request.path.startswith(url)))
    return sections


@register.simple_tag(takes_context=True)
def my_events(context: Any) -> list[Tournament]:
    return list(events.listed_for(context["request"].user)[:_SHOWN_EVENTS])


@register.simple_tag(takes_context=True)
def events_helped(context: Any) -> list[Tournament]:
    """Those that are not over, and in which the viewer only helps."""
    me = context["request"].user
    if not me.is_authenticated:
        return []
    helped = pages.helped_by(me).exclude(status__in=Tournament.OVER)
    others = helped.exclude(pk__in=Tournament.objects.managed_by(me))
    return list(others.order_by("-status", "starts_at", "-created_at")[:_SHOWN_EVENTS])


register.filter(pages.helper_address)


@register.simple_tag
def event_presets() -> dict[str, presets.Preset]:
    return presets.PRESETS


@register.filter
def event_time(moment: Any, event: Tournament) -> str:
    return times.show(moment, event.zone) if moment else ""


@register.simple_tag(takes_context=True)
def site_url(context: Any) -> str:
    return link_base(context["request"])


@register.filter
def scores(results: list[str | None]) -> str:
    """A match's results as a scoresheet writes them."""
    marks = ["½-½" if result == "draw" else result or "void" for result in results]
    return ", ".join(marks).replace("-", "–") or "no result"


@register.filter
def span(seconds: int) -> str:
    return duration(seconds, "rounded")


@register.filter
def gist(log: str) -> str:
    """A failed check's log without its board. A compiler's cause comes first, and Python's last."""
    lines = [line[:_GIST_WIDTH] for line in log.splitlines() if not re.fullmatch(r"[.\d\s]*", line)]
    if len(lines) > 2 * _GIST_LINES + 1:
        lines[_GIST_LINES:-_GIST_LINES] = ["[…]"]
    return "\n".join(lines)
