"""Pieces of the pages about series, and the code that embeds a table."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from tournaments.models import Series, Tournament
from tournaments.queries.season.table import EventScore, SeriesRow
from tournaments.services.entrants.rosters import link_base

register = template.Library()

_IFRAME = '<iframe src="{}" title="{}" width="100%" height="600" frameborder="0"></iframe>'
_DROPPED = '<s>{}</s><span class="visually-hidden"> dropped</span>'


@register.simple_tag
def series_of(event: Tournament) -> QuerySet[Series]:
    return Series.objects.home_to(event)


@register.filter
def score(points: float) -> str:
    """A shared place can be worth a third of a point."""
    return f"{points:.2f}".rstrip("0").rstrip(".")


@register.filter
def score_cells(row: SeriesRow) -> SafeString:
    """A template's loop over fifty events would be most of the time of the page."""
    return mark_safe("".join(f'<td class="num">{_cell(each)}</td>' for each in row.scores))


def _cell(each: EventScore | None) -> str:
    if each is None:
        return ""
    if each.disqualified:
        return '<abbr title="Disqualified">DQ</abbr>'
    return score(each.points) if each.counted else _DROPPED.format(score(each.points))


@register.filter
def held_on(event: Any) -> str:
    """For an event from `in_order`."""
    local = event.held_at.astimezone(event.zone)
    return f"{local.day} {local:%b %Y}"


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
