"""A series' table, derived from its events' standings.

It adds up only the events that the viewer may see, as a total would give away the others' results.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from players import likeness, visibility
from tournaments.models import Entry, Series, Tournament
from tournaments.queries.standings import places_in, standings
from tournaments.scoring.ranking import ranked
from tournaments.scoring.scoresheet import total
from tournaments.scoring.season import Finish, counting, score

_KEPT_SECONDS = 86_400
# Ratings move without a new revision of the event.
_KEPT_SECONDS_BY_RATING = 10


class EventScore(NamedTuple):
    tournament: str
    points: float
    place: int | None
    counted: bool
    disqualified: bool


@dataclass
class SeriesRow:
    rank: int | None
    entry: Entry
    """The player's latest, which gives the name."""
    points: float
    scores: list[EventScore | None]
    """One for each of the table's events; None where they took no part."""
    came: bool
    """Whether they earned a place in any event."""
    category_rank: int | None = None

    @property
    def events(self) -> list[EventScore]:
        return [each for each in self.scores if each]


class SeriesTable(NamedTuple):
    events: list[Tournament]
    """Those that count, earliest first."""
    rows: list[SeriesRow]


def events_in(series: Series, viewer: Any) -> QuerySet[Tournament]:
    return in_order(series.tournaments.visible_to(viewer))


def in_order(events: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """Earliest first, with the time of each as `held_at`."""
    dated = events.annotate(held_at=Coalesce("started_at", "starts_at", "created_at"))
    return dated.order_by("held_at", "created_at", "pk").defer("openings", "description")


def series_table(series: Series, viewer: Any) -> SeriesTable:
    begun = (*Tournament.LIVE, Tournament.Status.FINISHED)
    events = list(events_in(series, viewer).filter(status__in=begun))
    entered = Entry.objects.filter(tournament__in=[t.pk for t in events])
    # An entry that a merge left with the duplicate is a person's second in that event.
    player_of = dict(entered.filter(player__merged_into=None).values_list("pk", "player"))
    by_player: dict[int, dict[int, Finish]] = defaultdict(dict)
    latest = {}
    for column, t in enumerate(events):
        for entry, finish in _finishes(t).items():
            if entry in player_of:
                by_player[player_of[entry]][column] = finish
                latest[player_of[entry]] = entry
    entries = Entry.objects.select_related("player").in_bulk(latest.values())
    _tell_apart(list(entries.values()))
    totals = [
        _add_up(series, events, entries[latest[player]], finishes)
        for player, finishes in by_player.items()
        if latest[player] in entries
    ]
    # Level players stand by the name that is shown, as the order of real names would hint at them.
    totals.sort(key=lambda pair: (pair[1].entry.plain_label.casefold(), pair[1].entry.player_id))
    rows = []
    for rank, (_, row) in ranked(totals, lambda pair: (_is_barred(pair[1]), -pair[0])):
        row.rank = None if _is_barred(row) else rank
        rows.append(row)
    return SeriesTable(events, rows)


def _is_barred(row: SeriesRow) -> bool:
    return all(each.disqualified for each in row.scores if each)


def _add_up(
    series: Series, events: list[Tournament], entry: Entry, finishes: dict[int, Finish]
) -> tuple[Fraction, SeriesRow]:
    table = series.place_points if series.scoring == Series.Scoring.PLACES else None
    scores = {column: score(finish, table) for column, finish in finishes.items()}
    counted = counting(scores, series.best)
    cells: list[EventScore | None] = [None] * len(events)
    for column, (_, places, barred) in finishes.items():
        points, place = total([float(scores[column])]), places.start if places else None
        cells[column] = EventScore(events[column].pk, points, place, column in counted, barred)
    exact = sum((scores[column] for column in counted), Fraction(0))
    came = any(finish.places for finish in finishes.values())
    return exact, SeriesRow(None, entry, total([float(exact)]), cells, came)


def _tell_apart(entries: list[Entry]) -> None:
    """Two people of one name may meet in the table without having met in any event."""
    shown = [
        likeness.Named(entry.pk, likeness.look(entry.plain_label), entry.player.name_look)
        for entry in entries
        if entry.player.closed_at is None
        and (entry.player.listed or visibility.knows(entry.player_id))
    ]
    alike = likeness.namesakes(shown)
    for entry in entries:
        entry.namesakes = alike


def _finishes(t: Tournament) -> dict[int, Finish]:
    """By entry, worked out once for each revision. As `shared_standings`, not for a transaction."""
    key = f"finishes:{t.pk}"
    revision, found = cache.get(key, (None, {}))
    if revision != t.revision:
        found = _work_out_finishes(t)
        moves = t.stage().rules.ranks_by_rating
        cache.set(key, (t.revision, found), _KEPT_SECONDS_BY_RATING if moves else _KEPT_SECONDS)
    return dict(found)


def _work_out_finishes(t: Tournament) -> dict[int, Finish]:
    rows = [row for row in standings(t) if row.seeded]
    places = places_in(rows)
    # Merely being entered earns no place. A bye does, as it scores.
    earned = {r.competitor: places.get(r.competitor) for r in rows if r.came or r.points}
    level = Counter(earned.values())
    finishes = {}
    for row in rows:
        taken = range(0)
        if place := earned.get(row.competitor):
            # Those who left first place vacant already have the last of the places they share.
            taken = range(place.rank, place.rank + (1 if row.first_is_vacant else level[place]))
        barred = row.entry.status == Entry.Status.DISQUALIFIED
        finishes[row.competitor] = Finish(row.points, taken, barred)
    return finishes
