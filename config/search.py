"""The site's search, which reaches into every app. It finds only what the viewer could open."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from clubs.models import RecordedGame
from clubs.queries.games import counted_between
from games.models import Game
from games.queries import wording
from games.queries.search import find_games, sides_named
from games.storage.state import GameState
from players import lookup
from players.models import Club, Player
from tournaments.models import Series, Tournament
from web.refusals import bad_field
from web.wording import when

LONGEST = 100
MOST_OF_A_KIND = 10
# A name is compared as `players.likeness` does it, which no database can. So that is done for this
# many of the newest, and an older one is found only with its accents as they were typed.
NEWEST_COMPARED = 3000

HEADINGS = {
    "player": gettext_lazy("Players"),
    "club": gettext_lazy("Clubs"),
    "tournament": gettext_lazy("Tournaments"),
    "series": pgettext_lazy("plural", "Series"),
    "game": gettext_lazy("Games"),
    "recorded_game": gettext_lazy("Games recorded in clubs"),
}


class Hit(NamedTuple):
    kind: str  # a key of HEADINGS
    id: str
    label: str
    details: list[str]
    path: str

    @property
    def heading(self) -> str:
        return str(HEADINGS[self.kind])


def search(viewer: Any, text: str) -> list[Hit]:
    """The best few of each kind. `viewer` must be the active one of `players.visibility`."""
    if len(text) > LONGEST:
        detail = ngettext(
            "Search for at most {count} character.",
            "Search for at most {count} characters.",
            LONGEST,
        )
        raise bad_field("q", detail.format(count=LONGEST))
    if not (text := " ".join(text.split())):
        return []
    players = lookup.best_matches(text, MOST_OF_A_KIND)
    sides = sides_named(text, players)
    events = (
        Tournament.objects.visible_to(viewer).select_related("variant").prefetch_related("stages")
    )
    return [
        *map(_player, players),
        *map(_club, _named(Club.objects.all(), text)),
        *map(_event, _named(events, text)),
        *map(_series, _named(Series.objects.visible_to(viewer), text)),
        *_games(find_games(viewer, text, sides, MOST_OF_A_KIND)),
        *map(_recorded, counted_between(sides)[:MOST_OF_A_KIND]),
    ]


def _named(rows: QuerySet[Any], text: str) -> list[Any]:
    """Those with each word in their `name`, the newest first."""
    rows = rows.order_by("-created_at", "-pk")
    newest = list(rows.values_list("pk", "name")[:NEWEST_COMPARED])
    fitting = {name for name in {name for _, name in newest} if lookup.is_part_of(text, name)}
    found = Q(pk__in=[pk for pk, name in newest if name in fitting][:MOST_OF_A_KIND])
    if len(newest) == NEWEST_COMPARED:
        found |= Q(*(Q(name__icontains=word) for word in text.split()))
    return list(rows.filter(found)[:MOST_OF_A_KIND])


def _player(player: Player) -> Hit:
    details = [player.name] * (player.label != player.name)
    details += [player.get_kind_display()] * (player.kind != Player.Kind.HUMAN)
    profile = reverse("profile", args=[player.name])
    return Hit("player", player.name, player.translated_label, details, profile)


def _club(club: Club) -> Hit:
    return Hit("club", club.slug, club.name, [], club.get_absolute_url())


def _event(event: Tournament) -> Hit:
    details = [str(event.variant), event.get_status_display(), when(event.started_at)]
    url = event.get_absolute_url()
    return Hit("tournament", event.pk, event.shown_name, [*filter(None, details)], url)


def _series(series: Series) -> Hit:
    return Hit("series", series.pk, series.name, [], series.get_absolute_url())


def _games(games: list[GameState]) -> list[Hit]:
    stored = Game.objects.select_related("variant").only("variant", "created_at")
    about = stored.in_bulk([game.id for game in games])
    return [
        Hit(
            "game",
            game.id,
            " – ".join(wording.names(game)),
            [wording.summary(game), str(about[game.id].variant), when(about[game.id].created_at)],
            reverse("game", args=[game.id]),
        )
        for game in games
    ]


def _recorded(game: RecordedGame) -> Hit:
    label = f"{game.first.shown_label} – {game.second.shown_label}"
    details = [game.get_result_display(), game.club.name, when(game.played_on)]
    return Hit("recorded_game", game.pk, label, details, game.get_absolute_url())
