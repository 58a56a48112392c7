"""Small pieces of the tournament pages."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.module_loading import import_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from players.models import Player
from ratings.templatetags.ratings import id_label
from tournaments import times
from tournaments.models import Entry, Match, Stage, Team, Tournament
from tournaments.queries.events import affiliation_of
from tournaments.queries.matches import MatchRow
from tournaments.scoring.match_score import as_text, marks
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from tournaments.views import rulebook
from tournaments.wording import DECIDED, result_text
from web import time
from web.wording import commas, decimal, listed, place, when

register = template.Library()

_MOST_GAME_LINKS = 12
_ENTRANT = '<a href="{}" data-entry="{}"><bdi>{}</bdi></a>'
_READY = ' <span class="badge good">{}</span>'

register.filter("event_clock", rulebook.clock_text)


@register.simple_tag(takes_context=True)
def format_panel(context: template.RequestContext, event: Tournament) -> str:
    """The current format's own panel. `playing` says whether the viewer is an active entrant."""
    rules, request = event.stage().rules, context.request
    if not rules.panel:
        return ""
    playing = event.entries.filter(player=request.user.pk, status=Entry.Status.ACTIVE).exists
    own = import_string(rules.panel_context)(request, event) if rules.panel_context else {}
    return render_to_string(rules.panel, {"tournament": event, "playing": playing, **own}, request)


@register.simple_tag(takes_context=True)
def format_banner(
    context: template.RequestContext, event: Tournament, stage: Stage, watching: bool = False
) -> str:
    """The format's strip, if it has one. `watching` is for a screen that is nobody's own."""
    banner = stage.rules.banner
    return import_string(banner)(context.request, event, watching) if banner else ""


@register.filter
def points(value: float) -> str:
    return as_text(value) if value % 1 == 0.5 else decimal(value, 2)


@register.filter
def figure(value: float | None) -> str:
    """A tie-break or one of its terms, with every digit that the sum depends on."""
    return "" if value is None else decimal(value, 6)


@register.filter
def tiebreak_figure(value: float, name: str) -> str:
    """A tie-break that gives a place reads as one, so that nobody takes more for better."""
    if name not in TIEBREAKS or TIEBREAKS[name].terms:
        return figure(value)
    return place(int(value)) if value else "–"


@register.filter
def at(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def group_letter(number: int) -> str:
    return chr(ord("A") + number - 1) if number <= 26 else str(number)


@register.filter
def group_name(number: int) -> str:
    return _("Group {letter}").format(letter=group_letter(number))


@lru_cache(maxsize=256)
def _standings_url(tournament_id: str) -> str:
    return reverse("tournament-standings", args=[tournament_id])


@register.filter
def trf_url(stage: Stage) -> str:
    url = reverse("api-tournament-export", args=[stage.tournament_id, stage.format, "trf"])
    return f"{url}?stage={stage.number}"


@register.filter
def card_url(entry: Entry | Team) -> str:
    if isinstance(entry, Team):
        return reverse("tournament-team", args=[entry.tournament_id, entry.pk])
    # reverse() for each name would be a third of the time of a large table.
    return f"{_standings_url(entry.tournament_id)}{entry.pk}/"


@register.filter
def entrant(entry: Entry | Team | None) -> SafeString:
    if entry is None:
        return format_html('<span class="unknown">{}</span>', _("To be decided"))
    return _link(entry, entry.label)


def _link(entry: Entry | Team, text: str) -> SafeString:
    mark = f"t{entry.pk}" if isinstance(entry, Team) else entry.pk
    return format_html(_ENTRANT, card_url(entry), mark, text)


@register.filter
def decided(decided_by: str) -> str:
    """How a level match was won."""
    return str(DECIDED[decided_by])


@register.filter
def affiliation(entry: Entry | None) -> str:
    """A line to put under a name, if the player has a title, country, club or federation id."""
    known = affiliation_of(entry) if entry else {}
    if not any(known.values()):
        return ""
    number = id_label(known["federation_id"])
    parts = filter(None, (known["title"], known["country"], known["club"], number))
    line = format_html_join(" · ", "<bdi>{}</bdi>", zip(parts))
    return format_html('<small class="affiliation">{}</small>', line)


@register.filter
def entrant_in_whole_words(entry: Entry) -> SafeString:
    """Each word is a box of its own, as a browser would also break a line at a hyphen."""
    words = format_html_join(" ", '<span class="word">{}</span>', zip(entry.label.split()))
    return _link(entry, words)


@register.filter
def sides(row: MatchRow) -> list[dict[str, Any]]:
    """Each player of a match, with their score."""
    match = row.match
    scores = [""] if row.is_bye else marks(match.outcome, match.results, len(row.entries))
    over = match.status == Match.Status.FINISHED
    return [
        {
            "entry": entry,
            "score": score,
            "won": over and entry is not None and entry.pk == match.winner_id,
            "ready": match.status == Match.Status.READY and entry and entry.pk in row.ready,
        }
        for entry, score in zip(row.entries, scores, strict=True)
    ]


@register.filter
def opponents_of(row: MatchRow, player: Player) -> SafeString:
    """Those who are known so far, each with a badge if they are ready."""
    names, ready = [], pgettext("a player's state", "Ready")
    for side in sides(row):
        if side["entry"] and side["entry"].player != player:
            badge = format_html(_READY, ready) if side["ready"] else ""
            names.append(format_html("<span><bdi>{}</bdi>{}</span>", side["entry"].label, badge))
    return mark_safe(listed(names))


@register.filter
def game_score(row: MatchRow) -> list[tuple[Entry | None, str]]:
    return list(zip(row.entries, map(points, row.game_points), strict=True))


@register.filter
def game_links(row: MatchRow) -> list[tuple[int, str]]:
    """The numbers and ids of the match's latest finished games."""
    played = [(n, game) for n, game in enumerate(row.game_ids, 1) if game and game != row.live_game]
    return played[-_MOST_GAME_LINKS:]


@register.filter
def results_text(results: list[str | None] | None) -> str:
    return commas(map(result_text, results)) if results else _("no result")


@register.filter
def when_in(moment: datetime, event: Tournament) -> SafeString:
    """In the event's zone, and in the viewer's too where its clocks differ."""
    shown = format_html(
        '<time datetime="{}">{}</time>', moment.isoformat(), times.show(moment, event.zone)
    )
    local = timezone.localtime(moment)
    if local.utcoffset() == moment.astimezone(event.zone).utcoffset():
        return shown
    return format_html(
        '{} <span class="nowrap">({})</span>', shown, when(local, "appointment_of_week")
    )


@register.filter
def forfeit_time(match: Match) -> datetime | None:
    if match.grace_since_ms is None:
        return None
    spent = match.grace_used_ms + time.now_ms() - match.grace_since_ms
    return time.now() + timedelta(seconds=match.tournament.grace_seconds, milliseconds=-spent)
