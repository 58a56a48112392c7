"""Standings worked out once for each revision of an event, for its pages and routes to share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.core.cache import cache

from tournaments.models import Stage, Tournament
from tournaments.queries.standings import (
    StandingRow,
    competitor_standings,
    competitors_of,
    entries_of,
    standings,
)

_KEPT_SECONDS = 300


def shared_standings(event: Tournament, stage: Stage | None = None) -> list[StandingRow]:
    """Not for use in a transaction: if it rolled back, its revision would be given out again."""
    if not event.teams:
        return shared_competitor_standings(event, stage)
    return _shared(event, stage, standings, lambda event: entries_of(event.pk))


def shared_competitor_standings(event: Tournament, stage: Stage | None = None) -> list[StandingRow]:
    if (stage or event.stage()).rules.open_ended:  # its ratings move without a new revision
        return competitor_standings(event, stage)
    return _shared(event, stage, competitor_standings, competitors_of)


def _shared(
    event: Tournament,
    stage: Stage | None,
    table: Callable[[Tournament, Stage | None], list[StandingRow]],
    listed: Callable[[Tournament], dict[int, Any]],
) -> list[StandingRow]:
    key = f"{table.__name__}:{event.pk}:{stage and stage.pk}"
    revision, figures = cache.get(key, (None, {}))
    if revision == event.revision:
        # Names change without a new revision, so entries are never kept.
        entries = listed(event)
        if figures.keys() <= entries.keys():
            return [replace(row, entry=entries[pk]) for pk, row in figures.items()]
    rows = table(event, stage)
    figures = {row.entry.pk: replace(row, entry=None) for row in rows}
    cache.set(key, (event.revision, figures), _KEPT_SECONDS)
    return rows
