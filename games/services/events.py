"""What the games app tells the apps above it.

GameEnded and GameAmended are rows, written with the change itself and handled exactly once.
The signals and wake-ups may be lost, as a sweep or a later read makes up for them.
"""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from games.live import hub
from games.models import Delivery
from games.storage import store
from games.storage.state import GameState
from web.chunks import chunks
from web.jobs import enqueue
from web.time import now_ms

logger = logging.getLogger("inarow.events")

house_to_move = Signal()  # game; sent in the transaction that puts a house player on turn
host_to_move = Signal()  # game; the same for a hosted seat
hosted_game_asked = Signal()  # sent before a game outside events gets a hosted seat; may refuse
# Imported games arrive in bulk and have no deliveries. Sending this again is harmless.
games_imported = Signal()  # game_ids; sent in the transaction that stores them
back_up = Signal()  # sent in the transaction that ends a gap in the heartbeat
clock_set_back = Signal()  # by_ms; sent in the transaction that moves the games' clocks back

_TASK = "games.tasks.deliveries.deliver_pending"
_LONGEST_BACK_OFF_MS = 300_000
_BATCH = 200
_TOGETHER = 50
_OF_ONE_EVENT = 40
_delivering, _asked = threading.Lock(), threading.Event()
# Fifty games in one call cost little more than one game. So a subscriber with a `together` handler
# is skipped for a moment after each run, and the next run takes what has gathered meanwhile.
_rests_until: dict[str, float] = {}


class _Subscriber(NamedTuple):
    handle: Callable[[str], object]
    wants: Callable[[GameState], object]
    together: Callable[[list[str]], object] | None


class _Due(NamedTuple):
    pk: int
    subscriber: str
    game_id: str
    attempts: int
    tournament: str


_subscribers: dict[str, _Subscriber] = {}


def subscribe(
    name: str,
    handler: Callable[[str], object],
    wants: Callable[[GameState], object] = lambda game: True,
    together: Callable[[list[str]], object] | None = None,
) -> None:
    """Have `handler(game_id)` bring the subscriber in line with the game's current outcome.

    `together` does the same for several games, in order, when they have piled up.
    The name is stored with pending events, so it must not change between releases.
    """
    _subscribers[name] = _Subscriber(handler, wants, together)


def emit(kind: str, game: GameState) -> None:
    wanted = [name for name, subscriber in _subscribers.items() if subscriber.wants(game)]
    for name in wanted:
        store.append_delivery(game.id, kind, name)
    if wanted:
        enqueue(_TASK)


def announce(game: GameState, everyone: bool = False) -> None:
    """After a change, wake the game's watchers, and the player on turn or all the players."""
    mover = game.mover
    seats = game.seats if everyone else [mover] if mover else []
    players = [hub.player_topic(seat.player_id) for seat in seats if seat.player_id]
    hub.publish_on_commit([hub.game_topic(game.id), *players])
    if mover and mover.played_by_house:
        house_to_move.send(GameState, game=game)
    elif mover and mover.hosted:
        host_to_move.send(GameState, game=game)


def retry_now(deliveries: QuerySet[Delivery]) -> int:
    count = deliveries.update(retry_ms=0)
    enqueue(_TASK)
    return count


def deliver_pending() -> None:
    # A second thread would only race the first for the same rows, and must stay free for the
    # sweeps. So it leaves word, and the first goes round again.
    _asked.set()
    while _asked.is_set() and _delivering.acquire(blocking=False):
        try:
            _asked.clear()
            _deliver_batch()
        finally:
            _delivering.release()


def _deliver_batch() -> None:
    resting = [name for name, until in _rests_until.items() if time.monotonic() < until]
    batch = [_Due(*row) for row in store.due_deliveries(resting, _BATCH)]
    gathering = {name for name, subscriber in _subscribers.items() if subscriber.together}
    names = dict.fromkeys(event.subscriber for event in batch)
    # Those that gather can wait. Behind the others, players are waiting for their next game.
    for name in sorted(names, key=gathering.__contains__):
        theirs = [event for event in batch if event.subscriber == name]
        together = name in gathering
        for group in chunks(theirs, _TOGETHER) if together else _runs_of_one_event(theirs):
            _deliver(name, group)
        if together and len(batch) < _BATCH:
            _rests_until[name] = time.monotonic() + settings.GATHER_SECONDS
    if len(batch) == _BATCH:
        enqueue(_TASK)


def _runs_of_one_event(due: list[_Due]) -> Iterator[list[_Due]]:
    """A pile of one event's games shares a transaction, which then locks that one event alone.

    Writers take turns, and moves come in batches. One ending a turn would fall ever further behind.
    """
    for tournament, run in groupby(due, attrgetter("tournament")):
        yield from chunks(run, _OF_ONE_EVENT if tournament else 1)


def _deliver(name: str, group: list[_Due]) -> None:
    try:
        with transaction.atomic():
            claimed = [e.game_id for e in group if store.claim_delivery(e.pk, e.attempts)]
            subscriber = _subscribers[name]
            if subscriber.together and len(claimed) > 1:
                subscriber.together(claimed)
            else:
                for game_id in claimed:
                    subscriber.handle(game_id)
    except Exception as error:
        # A database error may be one event's own, such as a statement that always times out. If
        # the database is down instead, storing the back-off fails too, which ends this run.
        if len(group) > 1:
            for event in group:
                _deliver(name, [event])
        else:
            _back_off(group[0], error)


def _back_off(event: _Due, error: Exception) -> None:
    Delivery.objects.filter(pk=event.pk, attempts=event.attempts).update(
        attempts=event.attempts + 1,
        retry_ms=now_ms() + min(1000 << min(event.attempts, 20), _LONGEST_BACK_OFF_MS),
        error="".join(traceback.format_exception_only(error))[:2000],
    )
    logger.error("%s failed on game %s", event.subscriber, event.game_id, exc_info=error)
