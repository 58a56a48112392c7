"""What the games app tells the apps above it.

GameEnded and GameAmended are rows, written with the change itself and handled exactly once.
Everything else here is a hint.
"""

import logging
import traceback
from collections.abc import Callable
from typing import NamedTuple

from celery import shared_task
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from games import store
from games.jobs import nudge
from games.live import hub
from games.models import Delivery
from games.state import GameState
from players.time import now_ms

logger = logging.getLogger("inarow.events")

house_to_move = Signal()  # game; sent in the transaction that puts a house player on turn
downtime = Signal()  # since_ms, gap_ms; sent in the transaction that gives the time back

_LONGEST_BACK_OFF_MS = 300_000
_BATCH = 200


class _Subscriber(NamedTuple):
    handle: Callable[[str], object]
    wants: Callable[[GameState], object]


_subscribers: dict[str, _Subscriber] = {}
unrating_checks: list[Callable[[GameState], str | None]] = []


def subscribe(
    name: str,
    handler: Callable[[str], object],
    wants: Callable[[GameState], object] = lambda game: True,
) -> None:
    """Have `handler(game_id)` bring the subscriber in line with the game's current outcome.

    The name is stored with pending events, so it must not change between releases.
    """
    _subscribers[name] = _Subscriber(handler, wants)


def unrate_when(check: Callable[[GameState], str | None]) -> None:
    """`check` sees each rated event game as it ends on the board, and may name a reason."""
    unrating_checks.append(check)


def emit(kind: str, game: GameState) -> None:
    wanted = [name for name, subscriber in _subscribers.items() if subscriber.wants(game)]
    for name in wanted:
        store.append_delivery(game.id, kind, name)
    if wanted:
        nudge(deliver_pending)


def announce(game: GameState, everyone: bool = False) -> None:
    """MoveMade and its kin: wake the watchers, and the player on turn or all the players."""
    mover = game.mover
    seats = game.seats if everyone else [mover] if mover else []
    players = [hub.player_topic(seat.player_id) for seat in seats if seat.player_id]
    hub.publish_on_commit([hub.game_topic(game.id), *players])
    if mover and mover.kind == "house":
        house_to_move.send(GameState, game=game)


def retry_now(deliveries: QuerySet[Delivery]) -> int:
    count = deliveries.update(retry_ms=0)
    nudge(deliver_pending)
    return count


@shared_task(runs_on="events")
def deliver_pending() -> None:
    due = Delivery.objects.filter(retry_ms__lte=now_ms()).order_by("pk")
    batch = list(due.values_list("pk", "subscriber", "game_id", "attempts")[:_BATCH])
    for delivery in batch:
        _deliver(*delivery)
    if len(batch) == _BATCH:
        nudge(deliver_pending)


def _deliver(pk: int, subscriber: str, game_id: str, attempts: int) -> None:
    try:
        with transaction.atomic():
            if store.claim_delivery(pk, attempts):
                _subscribers[subscriber].handle(game_id)
    except (OperationalError, InterfaceError):
        raise  # not this event's fault: it keeps its place for the next sweep
    except Exception as error:
        logger.exception("%s failed on game %s", subscriber, game_id)
        Delivery.objects.filter(pk=pk, attempts=attempts).update(
            attempts=attempts + 1,
            retry_ms=now_ms() + min(1000 << min(attempts, 20), _LONGEST_BACK_OFF_MS),
            error="".join(traceback.format_exception_only(error))[:2000],
        )
