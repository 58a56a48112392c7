"""Keeping the explorer's index in line with the games.

The end of a game does nothing for it. Ratings already hear of every change to an ended game, in
batches. Each batch leaves a row in the backlog, and a sweep indexes those.
"""

import math
import time
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from django.db import transaction

from games.models import Game, Variant
from ratings.queries.facts import Facts
from ratings.services.pools import lock_pool
from study.models.explorer import Backlog, IndexedGame, Visit, VisitTotal
from study.queries.explorer.openings import counted, openings_indexed, openings_now
from study.storage import explorer as storage
from web.chunks import chunks

# Few enough to keep a transaction short: SQLite has one writer, and moves wait for it.
BATCH = 100


def note_changes(games: Sequence[Facts], **_: Any) -> None:
    """Runs in the transaction that tells ratings of them, and which holds their pools."""
    _put_off(game.id for game in games if not game.audience)
    # A game that has just been hidden must not wait for the sweep to leave the counts.
    if hidden := [game.id for game in games if game.audience]:
        _bring_in_line(
            list(IndexedGame.objects.filter(game__in=hidden).values_list("game", flat=True))
        )


def _put_off(game_ids: Iterable[str]) -> None:
    Backlog.objects.bulk_create(Backlog(games=some) for some in chunks(game_ids, BATCH))


def index_backlog(seconds: float = math.inf) -> None:
    """A transaction for each batch, until none is left or the time is up. Harmless to repeat."""
    until = time.monotonic() + seconds
    while time.monotonic() < until and (batch := _next_batch()):
        with transaction.atomic():
            index(list(dict.fromkeys(chain.from_iterable(batch.values()))))
            Backlog.objects.filter(pk__in=batch).delete()


def _next_batch() -> dict[int, list[str]]:
    """The games of the oldest rows of the backlog, by row."""
    batch, room = dict[int, list[str]](), BATCH
    for pk, games in Backlog.objects.order_by("pk").values_list("pk", "games")[:BATCH]:
        room -= len(games)
        if batch and room < 0:
            break
        batch[pk] = games
    return batch


@transaction.atomic(savepoint=False)
def index(game_ids: Sequence[str]) -> None:
    """Harmless to repeat. New games are numbered in the order given."""
    # Whatever hides a game holds its pool too, so none is hidden between reading and storing it.
    _lock_pools(Game.objects.filter(pk__in=game_ids).values_list("variant", flat=True))
    _bring_in_line(game_ids)


def _lock_pools(variant_ids: Iterable[int]) -> None:
    for variant_id in sorted(set(variant_ids)):
        lock_pool(variant_id)


def _bring_in_line(game_ids: Sequence[str]) -> None:
    wanted, outdated = openings_now(game_ids), {}
    for game_id, (number, opening) in openings_indexed(game_ids).items():
        if opening.differs(wanted.get(game_id)):
            outdated[number] = opening
        else:
            del wanted[game_id]
    IndexedGame.objects.filter(pk__in=outdated).delete()
    numbers = storage.add_games(
        [(game_id, *wanted[game_id][1:]) for game_id in game_ids if game_id in wanted]
    )
    storage.change(
        added=[visit for game_id, number in numbers for visit in wanted[game_id].visits(number)],
        removed=[visit for number, each in outdated.items() for visit in each.visits(number)],
    )


@transaction.atomic
def start_afresh() -> None:
    """Empty the index, and put every game into the backlog. One long transaction."""
    _lock_pools(Variant.objects.filter(pool__isnull=False).values_list("pk", flat=True))
    for table in (Backlog, VisitTotal, Visit, IndexedGame):
        table.objects.all().delete()
    _put_off(counted(Game.objects.order_by("ended_at", "pk")).values_list("pk", flat=True))
