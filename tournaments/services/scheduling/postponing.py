"""Gives the site's downtime back to the events: to grace times, due times, starts and ends."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from games.models.uptime import Gap
from games.services.uptime import downtime, sweeps
from tournaments import store
from tournaments.models import Match, Round, Tournament, Venue
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.rights import SYSTEM
from web.time import now_ms

# After a gap nobody is forfeited for as long as it lasted, up to this, so that bots can reconnect.
_RECONNECT_MS = 10_000
# A shorter stall is not worth changing a published time for. Grace gets it back all the same.
_LEAST = timedelta(seconds=2)
_WORTH_LOGGING = timedelta(minutes=1)
# An outage too short to log moves a due time only if that is this near.
_NEAR = timedelta(hours=1)
# A later round that would lose more than this share of its time is put back too.
_MOST_LOST = 0.25
_CHECK_IN = timedelta(minutes=15)


def give_downtime_back() -> bool:
    """False while the site is still down, or may be. No deadline may be acted on then."""
    if downtime.in_a_gap() or "events" in sweeps.stalled():
        return False
    gaps = list(Gap.objects.order_by("since_ms"))
    if owed := [gap for gap in gaps if not gap.given_to_events]:
        with transaction.atomic():
            unclaimed = Gap.objects.filter(pk__in=[gap.pk for gap in owed], given_to_events=False)
            if unclaimed.update(given_to_events=True) < len(owed):
                transaction.set_rollback(True)  # Another worker has taken some of them.
                return False
            for since_ms, until_ms in _not_yet_given(gaps):
                _give_back(since_ms, until_ms)
    elif old := [gap.pk for gap in gaps if gap.until_ms < now_ms() - _RECONNECT_MS]:
        Gap.objects.filter(pk__in=old).delete()
    return True


def just_back() -> bool:
    """Whether players may still be finding their way back after a gap."""
    gaps = Gap.objects.filter(until_ms__gt=now_ms() - _RECONNECT_MS)
    return any(now_ms() - gap.until_ms < gap.until_ms - gap.since_ms for gap in gaps)


def _not_yet_given(gaps: Sequence[Gap]) -> list[tuple[int, int]]:
    """Gaps overlap where the web processes and the workers each recorded the same downtime."""
    given_until = max((gap.until_ms for gap in gaps if gap.given_to_events), default=0)
    merged: list[tuple[int, int]] = []
    for gap in gaps:
        if merged and gap.since_ms <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], gap.until_ms))
        elif gap.until_ms > given_until:
            merged.append((max(gap.since_ms, given_until), gap.until_ms))
    return merged


def _give_back(since_ms: int, until_ms: int) -> None:
    since, until = (datetime.fromtimestamp(ms / 1000, UTC) for ms in (since_ms, until_ms))
    rounds = Round.objects.filter(stage__tournament=OuterRef("pk"))
    timed_rounds = Exists(rounds.filter(Q(starts_at__gt=since) | Q(due_at__gt=since)))
    timed = Q(starts_at__gt=since) | Q(ends_at__gt=since) | Q(timed_rounds)
    if until - since >= _LEAST:
        events = Tournament.objects.filter(timed).exclude(status__in=Tournament.OVER)
        for event_id in events.order_by("pk").values_list("pk", flat=True):
            with locked(event_id) as t:
                _postpone(t, since, until)
                store.announce(t.pk)
    Match.objects.filter(grace_since_ms__range=(since_ms, until_ms)).update(grace_since_ms=until_ms)
    Match.objects.filter(grace_since_ms__lt=since_ms).update(
        grace_since_ms=F("grace_since_ms") + (until_ms - since_ms)
    )


def _postpone(t: Tournament, since: datetime, until: datetime) -> None:
    if t.started_at and t.stage().rules.is_timed:
        _extend_countdown(t, max(since, t.started_at), min(until, t.countdown_stopped_at or until))
        return
    length = timedelta(seconds=round((until - since).total_seconds()))
    start = t.starts_at if t.status == Tournament.Status.OPEN else None
    # With check-in, players need the site for a while before the start.
    warning = min(length, _CHECK_IN) if t.check_in else timedelta()
    missed_start = start is not None and since < start <= until + warning

    if t.venue != Venue.ONLINE and not t.matches.filter(venue=Venue.ONLINE).exists():
        # Play over the board goes on without the site, which a club may start only for the
        # evening. So the timetable stands, and only check-in is extended.
        if start and missed_start and t.check_in:
            t.starts_at = max(start, until + min(start - since, _CHECK_IN))
            t.save(update_fields=["starts_at"])
            _log(t, since, until, "check_in_extended")
        return

    rounds = Round.objects.filter(stage__tournament=t)
    unplayed = Match.objects.filter(
        stage=OuterRef("stage"),
        step=OuterRef("number"),
        status__in=[Match.Status.READY, Match.Status.PLAYING],
    )
    affected = rounds if length >= _WORTH_LOGGING else rounds.filter(due_at__lte=until + _NEAR)
    open_rounds = list(affected.filter(Exists(unplayed), due_at__gt=since))
    # A due time is missed if it falls in the gap, or too soon after an open round's.
    spans = (round.due_at + length / _MOST_LOST for round in open_rounds if round.due_at)
    reach = max([until, *spans])
    unplayable = rounds.exclude(pk__in=[round.pk for round in open_rounds])
    missed = Q(held=True, starts_at__range=(since, until)) | Q(due_at__range=(since, reach))
    missed_end = t.ends_at is not None and since < t.ends_at <= until

    if missed_start or missed_end or unplayable.filter(missed).exists():
        rounds.filter(held=True, starts_at__gt=since).update(starts_at=F("starts_at") + length)
        rounds.filter(due_at__gt=since).update(due_at=F("due_at") + length)
        if start and start > since:
            t.starts_at = start + length
        if t.ends_at and t.ends_at > since:
            t.ends_at += length
        t.save(update_fields=["starts_at", "ends_at"])
        _log(t, since, until, "timetable_moved")
    elif open_rounds:
        moving = rounds.filter(pk__in=[round.pk for round in open_rounds])
        moving.update(due_at=F("due_at") + length)
        _log(t, since, until, "rounds_extended")


def _extend_countdown(t: Tournament, since: datetime, until: datetime) -> None:
    """Every second of a timed event is playing time, so it gets back all that it lost."""
    if t.ends_at and since < min(until, t.ends_at):
        t.ends_at += until - since
        t.save(update_fields=["ends_at"])
        _log(t, since, until, "timetable_moved")


def _log(t: Tournament, since: datetime, until: datetime, kind: str) -> None:
    if until - since >= _WORTH_LOGGING:
        log(t, SYSTEM, kind, downtime=int((until - since).total_seconds()))
