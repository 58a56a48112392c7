"""Nobody loses time to the server. A heartbeat shows each gap, and the gap is given back once."""

import logging

from django.db import transaction
from django.db.models import BigIntegerField, F, Value
from django.db.models.functions import Greatest

from games import events
from games.live import hub
from games.models import Game, Heartbeat
from games.services.locking import lock_in_order
from players.time import now_ms

logger = logging.getLogger("inarow.clocks")

# A beat is a write to disk, so it is frequent only while a clock is near its end.
_BUSY_BEAT_MS = 400
_IDLE_BEAT_MS = 5000
_NEAR_MS = 3_600_000
_LATE_MS = 600
# After a gap every player has at least this long, in which to reconnect.
_RECONNECT_MS = 3000


def is_overdue(due_ms: int | None) -> bool:
    return due_ms is not None and now_ms() > due_ms + _LATE_MS


def in_a_gap() -> bool:
    """Whether there is downtime that has not been given back yet."""
    return is_overdue(Heartbeat.objects.values_list("due_ms", flat=True).first())


def beat() -> None:
    """Called several times a second by each web process; writes only when a beat is due."""
    last = Heartbeat.objects.filter(pk=1).first()
    if last is None or is_overdue(last.due_ms):
        give_back()
        return
    now = now_ms()
    busy = Game.objects.filter(deadline_ms__lt=now + _NEAR_MS).exists()
    period = _BUSY_BEAT_MS if busy else _IDLE_BEAT_MS
    if now >= min(last.due_ms, last.at_ms + period):
        with transaction.atomic():
            # The wait for the write lock may itself have been a gap.
            if not is_overdue(last.due_ms):
                _swap(last, now_ms(), period)


@transaction.atomic
def give_back(restarted: bool = False) -> None:
    """Extend the clocks by the gap since the last beat. After a restart, any gap counts.

    This locks every running game, so the caller must not hold one yet.
    """
    now = now_ms()
    last, new = Heartbeat.objects.get_or_create(pk=1, defaults={"at_ms": now, "due_ms": now})
    if new or not (restarted or is_overdue(last.due_ms)) or not _swap(last, now, _BUSY_BEAT_MS):
        return
    shift = Greatest(
        now - Greatest(F("turn_started_ms"), Value(last.at_ms), output_field=BigIntegerField()),
        now + _RECONNECT_MS - F("deadline_ms"),
        Value(0),
        output_field=BigIntegerField(),
    )
    running = lock_in_order(Game.objects.filter(status=Game.Status.PLAYING))
    # A flag that fell while the site was still up stays fallen.
    extended = running.filter(deadline_ms__gte=last.at_ms).update(
        turn_started_ms=F("turn_started_ms") + shift,
        deadline_ms=F("deadline_ms") + shift,
        revision=F("revision") + 1,
    )
    gap = max(0, now - last.at_ms)
    events.downtime.send(Heartbeat, since_ms=last.at_ms, gap_ms=gap)
    transaction.on_commit(hub.wake)
    if extended:
        logger.info("Gave %.1f s of downtime back to %d running games.", gap / 1000, extended)


def _swap(last: Heartbeat, now: int, period: int) -> bool:
    unchanged = Heartbeat.objects.filter(pk=1, at_ms=last.at_ms, due_ms=last.due_ms)
    return bool(unchanged.update(at_ms=now, due_ms=now + period))
