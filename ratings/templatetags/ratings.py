"""Ratings on other apps' pages, and the number formats of this app's own."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from games.models import Game, Variant
from games.queries.access import shown_label
from games.queries.wording import ORDER_OF_MOVES
from players.models import Player
from ratings.maths.score import Score
from ratings.models import Change, Competitor, Rating
from ratings.models.lists import Person
from ratings.queries.leaderboard import Leaderboard, busiest_variant
from ratings.queries.ledger import changes_in
from ratings.queries.players import Opponent
from ratings.queries.strength import event_table
from ratings.views.interval_plot import interval_plot
from web.wording import number

register = template.Library()
register.filter(shown_label)

_KINDS = {
    "bot": pgettext_lazy("kind of player", "bot"),
    # Translators: One of the site's built-in computer players.
    "house": pgettext_lazy("kind of player", "house"),
    # Translators: A name from imported games, which has no account.
    "imported": pgettext_lazy("kind of player", "imported"),
}


@register.filter
def signed(points: float) -> str:
    rounded = round(points)
    return f"{rounded:+}".replace("-", "−") if rounded else "0"


@register.filter
def percent(share: float | None) -> str:
    """Only a perfect score shows as 100%, and only none at all as 0%."""
    if share is None:
        return "–"
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


@register.filter
def likelihood(chance: float) -> str:
    """Never rounds to certainty."""
    beyond = "> " if chance > 0.999 else "< " if chance < 0.001 else ""
    return f"{beyond}{number(100 * min(max(chance, 0.001), 0.999), 1)}%"


@register.filter
def seat_name(seat: int, variant: Variant | None = None) -> str:
    """By colour where players can swap, since there Black need not be who moved first."""
    if variant and variant.rules.swaps:
        return _("White") if seat else _("Black")
    return str(ORDER_OF_MOVES[seat])


@register.filter
def kind_name(kind: str) -> str:
    """For the badge of a competitor who is not a person's account."""
    return str(_KINDS[kind])


@register.filter
def linked_label(who: Competitor | Opponent) -> str:
    """A link if the viewer can open the profile."""
    if not who.name:
        return who.label
    return format_html('<a href="{}">{}</a>', reverse("profile", args=[who.name]), who.label)


def id_label(federation_id: str | None) -> str:
    # Translators: A player's number in their federation.
    return _("ID\N{NO-BREAK SPACE}{id}").format(id=federation_id) if federation_id else ""


@register.simple_tag
def affiliation(person: Person, without_account: bool = False) -> str:
    """What tells a player on a rating list from a namesake, or from someone who took their name."""
    parts = [person.title, person.country, person.club, id_label(person.federation_id)]
    if person.account not in (None, person.name) and not without_account:
        parts.append(f"@{person.account}")
    return " · ".join(filter(None, parts))


@register.simple_tag
def rating_figure(rating: Any) -> str:
    if not rating:
        return ""
    mark = format_html('<abbr title="{}">?</abbr>', _("provisional")) if rating.provisional else ""
    return format_html('<span class="rating">{}{}</span>', round(rating.rating), mark)


@register.simple_tag
def change_figure(change: Change | None) -> str:
    # Pages show both ratings rounded, and the change must be what lies between those.
    return points_figure(round(change.after) - round(change.before)) if change else ""


@register.simple_tag
def points_figure(points: int) -> str:
    tone = "good" if points > 0 else "bad" if points < 0 else "muted"
    figure = signed(points) if points else "±0"
    return format_html('<span class="rating-change {}">{}</span>', tone, figure)


@register.simple_tag
def score_bar(score: Score) -> str:
    """Wins, draws and losses side by side. The figures stand beside it, so it is decoration."""
    wins, losses = 100 * score.wins / score.games, 100 * score.losses / score.games
    return format_html(
        '<svg class="score-bar" aria-hidden="true"><rect class="draws" width="100%" height="100%"/>'
        '<rect class="wins" width="{}%" height="100%"/>'
        '<rect class="losses" x="{}%" width="{}%" height="100%"/></svg>',
        *(f"{share:.1f}" for share in (wins, 100 - losses, losses)),
    )


@register.simple_tag
def player_rating(player: Player | None, variant: Variant) -> str:
    ratings = Rating.objects.current().filter(pool=variant.pk, competitor__player=player)
    return rating_figure(ratings.first()) if player and player.has_profile else ""


@register.simple_tag
def change_of(game: Game, seat: int) -> Change | None:
    """None until the game has been rated. All seats' changes are read at the first call."""
    if game.status != "finished" or not game.rated:
        return None
    if "_rating_changes" not in vars(game):
        vars(game)["_rating_changes"] = {change.seat: change for change in changes_in([game.pk])}
    return vars(game)["_rating_changes"].get(seat)


@register.inclusion_tag("ratings/parts/top.html")
def top_ratings(count: int) -> dict[str, Any]:
    variant = busiest_variant()
    return {"variant": variant, "rows": Leaderboard(variant)[:count] if variant else []}


@register.inclusion_tag("ratings/parts/strength.html", takes_context=True)
def event_strength(context: Any, event_id: str) -> dict[str, Any]:
    """The page that uses this has checked that the viewer may see the event."""
    request = context["request"]
    return {"request": request, **interval_plot(request, event_table(str(event_id)))}
