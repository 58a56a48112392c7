"""When an event and its rounds may begin, and when they are due."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import F, Q

from players.models import Player
from tournaments import times
from tournaments.models import Match, Round, Stage, Tournament
from tournaments.queries.advice import planned_rounds
from tournaments.services import jobs, rights
from tournaments.services.locking import locked, managing
from tournaments.services.rights import System
from tournaments.services.validation import check_round, invalid, read_time
from web.refusals import Refusal
from web.time import now

MAX_REPEATS = 400
EVENT_TIMES = ("starts_at", "ends_at")
# Forms show times to the minute, so a start in this very minute means now.
_MINUTE = timedelta(minutes=1)


def set_round_times(
    actor: Player | System,
    tournament: Tournament,
    round: int,
    *,
    stage: int | None = None,
    starts_at: datetime | None = None,
    due_at: datetime | None = None,
    repeat_days: int | None = None,
) -> list[Round]:
    """None clears a time. `repeat_days` gives each later round the same wall-clock times."""
    with managing(actor, tournament) as t:
        rights.require_not_over(t)
        chosen = t.stage(stage)
        if chosen.rules.open_ended:
            raise Refusal(400, "invalid", f"The {chosen.rules.label} format has no rounds to time.")
        check_round(chosen, round)
        rounds = [_set(t, chosen, round, starts_at, due_at)]
        if repeat_days is not None:
            if not 1 <= repeat_days <= 366:
                raise Refusal(400, "invalid", "Repeat every 1 to 366 days.", field="repeat_days")
            for lap in range(1, min(planned_rounds(t, chosen) - round, MAX_REPEATS) + 1):
                later = [_shift(t, time, lap * repeat_days) for time in (starts_at, due_at)]
                rounds.append(_set(t, chosen, round + lap, *later))
        return rounds


def _shift(t: Tournament, moment: datetime | None, days: int) -> datetime | None:
    if moment is None:
        return None
    local = moment.astimezone(t.zone) if moment.tzinfo else moment
    return local.replace(tzinfo=None) + timedelta(days=days)


def _set(
    t: Tournament, stage: Stage, number: int, starts_at: datetime | None, due_at: datetime | None
) -> Round:
    starts_at, due_at = read_time(t, "starts_at", starts_at), read_time(t, "due_at", due_at)
    if starts_at and due_at and due_at <= starts_at:
        raise Refusal(400, "invalid", "A round must be due after it starts.", field="due_at")
    old = stage.round_set.filter(number=number).first() or Round()
    _require_ahead(t, "starts_at", f"Round {number} would start", starts_at, old.starts_at)
    _require_ahead(t, "due_at", f"Round {number} would be due", due_at, old.due_at)
    if due_at and t.status == Tournament.Status.OPEN and t.starts_at and due_at <= t.starts_at:
        start = times.show(t.starts_at, t.zone)
        raise invalid("due_at", f"Round {number} must be due after the event starts on {start}.")
    round, _ = Round.objects.update_or_create(
        stage=stage,
        number=number,
        defaults={
            "starts_at": starts_at,
            "due_at": due_at,
            "held": bool(starts_at and starts_at > now()),
        },
    )
    matches = stage.matches.filter(step=number)
    matches.filter(status=Match.Status.READY).update(grace_used_ms=0, grace_since_ms=None)
    if round.held:
        matches.filter(status=Match.Status.READY).update(status=Match.Status.WAITING)
    else:
        _open_matches(t, stage, number)
    return round


def _require_ahead(
    t: Tournament, field: str, what: str, moment: datetime | None, old: datetime | None
) -> None:
    """Refuse a new time in the past, which the next sweep would act on for good."""
    if moment is None or (old and abs(moment - old) < _MINUTE):
        return
    if moment <= (now() - _MINUTE if field == "starts_at" else now()):
        when, today = (times.show(each, t.zone) for each in (moment, now()))
        raise invalid(field, f"{what} on {when}, which is in the past. It is now {today}.")


def check_event_times(t: Tournament, old: Mapping[str, Any]) -> None:
    """`old` has the stored times, and is empty for a new event."""
    _require_ahead(t, "starts_at", "The event would start", t.starts_at, old.get("starts_at"))
    _require_ahead(t, "ends_at", "The event would end", t.ends_at, old.get("ends_at"))
    changed = any(getattr(t, field) != old.get(field) for field in EVENT_TIMES)
    start = t.starts_at if t.status == Tournament.Status.OPEN else None
    if changed and start and (fault := deadline_before(t, start)):
        raise invalid("starts_at", fault)


def deadline_before(t: Tournament, start: datetime) -> str:
    """What would be overdue if the event started then, in words; empty if nothing would."""
    if t.ends_at and t.ends_at <= start:
        return f"The event would end on {times.show(t.ends_at, t.zone)}, before it starts."
    exists = Q(stage__rounds=None) | Q(number__lte=F("stage__rounds"))
    overdue = Round.objects.filter(exists, stage__tournament=t.pk, due_at__lte=start)
    for stage, number, due_at in overdue.values_list("stage__number", "number", "due_at")[:1]:
        assert due_at is not None
        return (
            f"Round {number} of stage {stage} is due on {times.show(due_at, t.zone)}, before the "
            "event would start. Move or clear that time in the timetable first."
        )
    return ""


def keep_wall_clock(t: Tournament, old_zone: ZoneInfo, *, except_for: Mapping[str, Any]) -> None:
    """After a change of zone, give each time that is still ahead its old reading in the new one."""

    def on_the_wall(moment: datetime | None) -> datetime | None:
        if moment is None or moment <= now():
            return moment
        return moment.astimezone(old_zone).replace(tzinfo=None)

    # A countdown measures a length of time, which no zone changes.
    if t.status in Tournament.OVER or (t.started_at and t.stage().rules.is_timed):
        return
    for field in EVENT_TIMES if t.status == Tournament.Status.OPEN else ("ends_at",):
        if field not in except_for:
            setattr(t, field, read_time(t, field, on_the_wall(getattr(t, field))))
    ahead = Q(starts_at__gt=now()) | Q(due_at__gt=now())
    for round in Round.objects.filter(ahead, stage__tournament=t).select_related("stage"):
        try:
            _set(t, round.stage, round.number, *map(on_the_wall, (round.starts_at, round.due_at)))
        except Refusal as refusal:
            detail = f"The rounds keep their times on the clock in the new zone. {refusal.detail}"
            raise invalid("time_zone", detail) from None


def release(round: Round) -> None:
    """Let a round's matches be played, now that its time has come."""
    with locked(round.stage.tournament_id) as t:
        if Round.objects.filter(pk=round.pk, held=True, starts_at__lte=now()).update(held=False):
            _open_matches(t, round.stage, round.number)


def _open_matches(t: Tournament, stage: Stage, step: int) -> None:
    waiting = stage.matches.filter(status=Match.Status.WAITING, step=step)
    known = [pk for pk, lineup in waiting.values_list("pk", "lineup") if None not in lineup]
    if known:
        Match.objects.filter(pk__in=known).update(status=Match.Status.READY)
        jobs.serve_event(t.pk)
