"""Moving all that a closed duplicate still has, in many short transactions.

Each step finds its work in the database. So after a kill the sweep simply starts the merge again,
and the lease only avoids duplicate work.
"""

import time
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from config.account_data.merging.parts import parts_of
from games.models import Seat
from players.models import Merge
from players.services import references
from web.time import now_ms

LEASE_MS = 15_000


def unattended() -> QuerySet[Merge]:
    return Merge.objects.filter(status=Merge.Status.RUNNING, held_until_ms__lte=now_ms())


def run(merge_id: str) -> None:
    if not unattended().filter(pk=merge_id).update(held_until_ms=now_ms() + LEASE_MS):
        return
    ours = Merge.objects.filter(pk=merge_id)
    merge = ours.select_related("kept", "duplicate").get()
    # A game that began just as the duplicate was closed has to be forfeited first.
    if Seat.objects.filter(player=merge.duplicate, active=True).exists():
        return
    for _ in steps(merge):
        ours.update(held_until_ms=now_ms() + LEASE_MS)
        # SQLite's write lock is not fair: give a waiting move the chance to take it.
        time.sleep(0.002)
    ours.update(status=Merge.Status.DONE)


def steps(merge: Merge) -> Iterator[None]:
    parts = parts_of(merge.kept, merge.duplicate)
    for part in parts:
        yield from part.move()
    for part in reversed(parts):  # The lowest app first, as the others build on it.
        part.finish()
        yield
    yield from references.repoint(merge.duplicate, merge.kept, left_behind(merge))


def left_behind(merge: Merge) -> list[QuerySet[Any]]:
    return [rows for part in parts_of(merge.kept, merge.duplicate) for rows in part.left_behind()]
