"""Starting the online matches that can start, and forfeiting those that were not turned up to."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import BigIntegerField, F, Q
from django.db.models.functions import Least

from games.models import Heartbeat
from games.services import downtime
from players.refusals import Refusal
from players.time import now, now_ms
from tournaments.models import Booking, Match, Round, Stage, Tournament
from tournaments.queries.availability import Waiting, missing_players, waiting_matches
from tournaments.services import duel, jobs, ladder, lifecycle, play, progress, settling, timetable
from tournaments.services.journal import log
from tournaments.services.locking import lock, locked, reload

logger = logging.getLogger("inarow.tournaments")

# One sweep forfeits for about this long, so that it never holds up results and ratings.
_FORFEIT_SECONDS = 1.0
_IDS_AT_ONCE = 500
# These formats have no set matches: they add one whenever players are free for it.
_SUPPLIERS = {"ladder": ladder.supply, "duel": duel.supply}


def serve_players(player_ids: Sequence[int]) -> None:
    """For players who have just arrived, pressed Ready or finished a match."""
    theirs = Booking.objects.filter(player__in=player_ids, slot=None).values("match")
    _start(waiting_matches(Q(match__in=theirs)))
    _supply(Q(tournament__entries__player__in=player_ids))


def serve_event(tournament_id: str) -> None:
    _start(waiting_matches(Q(match__tournament=tournament_id)))
    _supply(Q(tournament=tournament_id))


def sweep() -> None:
    """Do whatever is due. It needs no message, so a lost one only delays things."""
    _keep_appointments()
    _resend_pairings()
    lacking = _start(waiting_matches(Q()))
    # During a gap nobody can connect, and it has not been given back yet.
    if not downtime.is_overdue(Heartbeat.objects.values_list("due_ms", flat=True).first()):
        _run_grace(lacking)
    _supply(Q())


@contextmanager
def _contained(what: object) -> Iterator[None]:
    """A fault in one event must not stop the others. The next sweep tries again."""
    try:
        yield
    except Exception:
        logger.exception("Could not schedule %s", what)


def _start(waiting: Sequence[Waiting]) -> list[Waiting]:
    """Start what can start, earliest round first. Returns the matches that only lack a player."""
    used: Counter[int] = Counter()

    def has_room(match: Waiting) -> bool:
        return all(side.room > used[side.player_id] for side in match.sides)

    for match in waiting:
        if all(side.here for side in match.sides) and has_room(match):
            with _contained(match), transaction.atomic():
                lock(match.tournament_id)
                related = Match.objects.select_related("stage", "tournament__variant")
                for fresh in related.filter(pk=match.id):
                    if set(fresh.lineup) == {side.entry_id for side in match.sides}:
                        play.start_match(fresh.tournament, fresh)
            # If it did not start, another worker took the match or the slot: they are busy too.
            used.update(side.player_id for side in match.sides)
    return [m for m in waiting if has_room(m) and not all(side.here for side in m.sides)]


def _supply(where: Q) -> None:
    stages = Stage.objects.filter(
        where,
        status=Stage.Status.RUNNING,
        format__in=_SUPPLIERS,
        tournament__status=Tournament.Status.RUNNING,
    )
    for stage in {
        stage.pk: stage for stage in stages.select_related("tournament__variant")
    }.values():
        with _contained(stage):
            _SUPPLIERS[stage.format](stage)


def _run_grace(lacking: Sequence[Waiting]) -> None:
    stalled = {match.id: match for match in missing_players(lacking)}
    moment = now_ms()
    running = Match.objects.filter(grace_since_ms__isnull=False)
    ticking = set(running.values_list("pk", flat=True))
    for ids in _batches(ticking - stalled.keys()):
        running.filter(pk__in=ids).update(
            grace_used_ms=F("grace_used_ms") + moment - F("grace_since_ms"), grace_since_ms=None
        )
    for ids in _batches(stalled.keys() - ticking):
        Match.objects.filter(pk__in=ids, status=Match.Status.READY, grace_since_ms=None).update(
            grace_since_ms=moment
        )
    stop = time.monotonic() + _FORFEIT_SECONDS
    for match in stalled.values():
        if match.id in ticking and match.grace_left_ms(moment) <= 0 and time.monotonic() < stop:
            with _contained(match):
                _forfeit(match)


def _batches(ids: set[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), _IDS_AT_ONCE):
        yield ordered[start : start + _IDS_AT_ONCE]


def _forfeit(seen: Waiting) -> None:
    with locked(seen.tournament_id) as t:
        # Someone may have arrived, or the event paused, since the sweep looked.
        for waiting in missing_players(waiting_matches(Q(match=seen.id))):
            if waiting.grace_since_ms is None or waiting.grace_left_ms(now_ms()) > 0:
                return
            match, absent = reload(t, waiting.id), waiting.absentees()
            old = list(match.results)
            settling.forfeit_rest(match, [entry in absent for entry in match.lineup])
            settling.settle(t, match)
            text = f"{match.title} was forfeited: the grace time ran out."
            log(t, None, "forfeited", text, match=match, old=old, new=match.results)
            progress.advance(t, match.stage)


def extend_grace(since_ms: int, gap_ms: int) -> None:
    """Nobody is late for the time that the site was down."""
    Match.objects.filter(grace_since_ms__isnull=False).update(
        grace_since_ms=Least(F("grace_since_ms"), since_ms, output_field=BigIntegerField()) + gap_ms
    )
    Round.objects.filter(requested=True).update(claimed_until_ms=0)


def _keep_appointments() -> None:
    moment = now()
    starting = Q(status=Tournament.Status.OPEN, starts_at__lte=moment)
    ending = Q(status__in=Tournament.LIVE, ends_at__lte=moment)
    for t in Tournament.objects.filter(starting | ending):
        with _contained(t):
            if t.status == Tournament.Status.OPEN:
                _start_on_time(t)
            else:
                lifecycle.finish(None, t)
    for round in Round.objects.filter(held=True, starts_at__lte=moment).select_related("stage"):
        with _contained(round):
            timetable.release(round)


def _start_on_time(tournament: Tournament) -> None:
    try:
        lifecycle.start(None, tournament)
    except Refusal as refusal:
        with locked(tournament) as t:
            t.starts_at = None
            t.save(update_fields=["starts_at"])
            log(t, None, "not_started", f"Could not start on time. {refusal.detail}")


def _resend_pairings() -> None:
    asked = Round.objects.filter(requested=True, claimed_until_ms__lte=now_ms())
    unfinished = Stage.objects.filter(
        status=Stage.Status.RUNNING,
        format=Stage.Format.ROUND_ROBIN,
        rounds_paired__lt=F("rounds"),
        tournament__status__in=Tournament.LIVE,
    )
    for stage_id in (
        *asked.values_list("stage", flat=True),
        *unfinished.values_list("pk", flat=True),
    ):
        jobs.pair_stage(stage_id)
