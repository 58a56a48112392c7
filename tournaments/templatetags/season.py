"""Pieces of the pages about series, and the code that embeds a table."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.models import Series, Tournament
from tournaments.queries.season.table import EventScore, SeriesRow
from tournaments.services.entrants.rosters import link_base
from web.wording import commas, decimal, when

register = template.Library()

_IFRAME = '<iframe src="{}" title="{}" width="100%" height="600" frameborder="0"></iframe>'
_DROPPED = '<s>{}</s><span class="visually-hidden"> {}</span>'


@register.simple_tag
def series_of(event: Tournament) -> QuerySet[Series]:
    return Series.objects.home_to(event)


@register.filter
def score(points: float) -> str:
    """A shared place can be worth a third of a point."""
    return decimal(points, 2)


@register.filter
def score_list(points: list[float]) -> str:
    return commas(map(score, points))


@register.filter
def score_cells(row: SeriesRow) -> SafeString:
    """A template's loop over fifty events would be most of the time of the page."""
    dropped = escape(pgettext("a score that does not count", "dropped"))

    def cell(each: EventScore | None) -> str:
        if each is None:
            return ""
        if each.disqualified:
            short = pgettext("short for Disqualified", "DQ")
            return format_html('<abbr title="{}">{}</abbr>', _("Disqualified"), short)
        points = score(each.points)
        return points if each.counted else _DROPPED.format(points, dropped)

    return mark_safe("".join(f'<td class="num">{cell(each)}</td>' for each in row.scores))


@register.filter
def held_on(event: Any) -> str:
    """For an event from `in_order`."""
    return when(event.held_at, "day", event.zone)


@register.inclusion_tag("tournaments/season/embed_code.html", takes_context=True)
def embed_code(context: Any, owner: Tournament | Series) -> dict[str, Any]:
    """For the stage and category that the page's address names."""
    request = context["request"]
    if isinstance(owner, Series):
        route, public = "series-embed", owner.tournaments.visible_to(None).exists()
    else:
        route, public = "tournament-embed", not owner.audience
    asked = {name: request.GET[name] for name in ("stage", "category") if request.GET.get(name)}
    address = reverse(route, args=[owner.pk]) + f"?{urlencode(asked)}" * bool(asked)
    code = format_html(_IFRAME, link_base(request) + address, owner.name)
    return {"public": public, "address": address, "code": code}
