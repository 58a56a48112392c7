"""When rounds may begin, and when they are due."""

from datetime import datetime, timedelta

from players.models import Player
from players.refusals import Refusal
from players.time import now
from tournaments.models import Match, Round, Stage, Tournament
from tournaments.queries.advice import planned_rounds
from tournaments.services import jobs, rights
from tournaments.services.locking import locked
from tournaments.services.validation import check_round, read_time

MAX_REPEATS = 400


def set_round_times(
    actor: Player | None,
    tournament: Tournament,
    round: int,
    *,
    stage: int | None = None,
    starts_at: datetime | None = None,
    due_at: datetime | None = None,
    repeat_days: int | None = None,
) -> list[Round]:
    """None clears a time. `repeat_days` gives each later round the same wall-clock times."""
    rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        rights.require_not_over(t)
        chosen = t.stage(stage)
        if chosen.is_open_ended:
            raise Refusal(400, "invalid", "A ladder or a duel has no rounds to time.")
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
