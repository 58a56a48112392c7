"""An arena's results so far. Each process keeps them, and reads only the matches that are new.

A player has one game of the arena at a time, so the order of their matches is that of their
endings, and a new result only ever goes at the end of a sheet. Whatever could change an earlier
one is part of the book's `version`, and has it read again from the first match.
"""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from django.core.cache import cache
from django.db import transaction

from tournaments.formats.arena import sheet
from tournaments.formats.snapshot import REMEMBERED_OPPONENTS
from tournaments.models import Match, MatchGame, Stage

_KEPT_SECONDS = 3600
_COLUMNS = ("pk", "round", "status", "lineup", "outcome", "finished_at")


@dataclass
class Scorebook:
    """The mappings go by entry, and leave out those who have no result yet."""

    version: tuple[Any, ...]
    last_round: int = 0
    playing: list[int] = field(default_factory=list)
    """The matches up to `last_round` that had no result when they were read."""
    sheets: dict[int, str] = field(default_factory=dict)
    first_moves: dict[int, int] = field(default_factory=dict)
    recent: dict[int, tuple[int, ...]] = field(default_factory=dict)
    free_since: dict[int, float] = field(default_factory=dict)
    """A timestamp, in seconds."""

    def add(self, lineup: list[int], outcome: str, finished_at: datetime) -> None:
        for side, (entry, opponent) in enumerate((lineup, lineup[::-1])):
            self.sheets[entry] = sheet.extended(self.sheets.get(entry, ""), outcome, side)
            self.first_moves[entry] = self.first_moves.get(entry, 0) + (-1 if side else 1)
            self.recent[entry] = (opponent, *self.recent.get(entry, ()))[:REMEMBERED_OPPONENTS]
            self.free_since[entry] = finished_at.timestamp()


def sheets_of(stage: Stage) -> dict[int, str]:
    return scorebook_of(stage).sheets


def scorebook_of(stage: Stage) -> Scorebook:
    t, key = stage.tournament, f"arena:{stage.tournament_id}"
    rulings = t.log.filter(action__in=["result", "corrected"]).values_list("pk", flat=True)
    # While the countdown stands still, the time is not up however late it gets.
    ends_at = None if t.countdown_stopped_at else t.ends_at
    version = (rulings.first(), ends_at)
    book: Scorebook | None = cache.get(key)
    if book is None or book.version != version:
        book = Scorebook(version)
    if _catch_up(book, stage, ends_at):
        # Only what has been committed may be kept.
        transaction.on_commit(partial(cache.set, key, book, _KEPT_SECONDS))
    return book


def _catch_up(book: Scorebook, stage: Stage, ends_at: datetime | None) -> bool:
    """False if there was nothing new."""
    # The new matches are read first. Whoever is in one has then been seen to finish their last.
    new = list(stage.matches.filter(round__gt=book.last_round).values_list(*_COLUMNS))
    ended = Match.objects.filter(pk__in=book.playing).exclude(status=Match.Status.PLAYING)
    rows = sorted([*new, *ended.values_list(*_COLUMNS)], key=lambda row: row[1])
    doubtful = [row[0] for row in rows if ends_at and row[-1] and row[-1] > ends_at]
    late = _ended_after(ends_at, doubtful) if ends_at and doubtful else set()
    playing = set(book.playing).difference(row[0] for row in rows)
    for pk, round, status, lineup, outcome, finished_at in rows:
        book.last_round = max(book.last_round, round)
        if status == Match.Status.PLAYING:
            playing.add(pk)
        elif finished_at and pk not in late:
            book.add(lineup, outcome, finished_at)
    book.playing = list(playing)
    return bool(rows)


def _ended_after(moment: datetime, match_ids: list[int]) -> set[int]:
    """A match is finished when its result is taken in, which may be well after its game's end."""
    in_time = MatchGame.objects.filter(match__in=match_ids, game__ended_at__lte=moment)
    return set(match_ids).difference(in_time.values_list("match", flat=True))
