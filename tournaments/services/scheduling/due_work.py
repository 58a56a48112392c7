"""The sweep's work: starts and ends whose time has come, and pairings whose message was lost."""

from django.db import transaction
from django.db.models import F, Q, QuerySet

from tournaments.formats.registry import keys_with
from tournaments.models import Round, Stage, Tournament
from tournaments.services import jobs, timetable
from tournaments.services.advancing import lifecycle
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.rights import SYSTEM
from tournaments.services.scheduling import postponing
from tournaments.services.scheduling.isolation import contained
from web.refusals import Refusal
from web.time import now, now_ms

# The kind of log entry, by the code of the refusal.
_FAILED_STARTS = {
    "too_few_entries": "too_few_to_start",
    "too_large": "too_many_to_start",
    "overdue": "overdue_at_start",
}


def run_what_is_due() -> None:
    if not postponing.give_downtime_back():
        return
    for tournament_id in _due().values_list("pk", flat=True):
        with contained(tournament_id), locked(tournament_id) as t:
            # The organiser may have postponed, started or ended it since the sweep looked.
            if not _due().filter(pk=t.pk).exists():
                continue
            if t.status == Tournament.Status.OPEN:
                _start_on_time(t)
            else:
                lifecycle.finish(SYSTEM, t)
    for round in Round.objects.filter(held=True, starts_at__lte=now()).select_related("stage"):
        with contained(round):
            timetable.release(round)


def _due() -> QuerySet[Tournament]:
    starting = Q(status=Tournament.Status.OPEN, starts_at__lte=now())
    ending = Q(status__in=Tournament.LIVE, ends_at__lte=now(), countdown_stopped_at=None)
    return Tournament.objects.filter(starting | ending)


def _start_on_time(t: Tournament) -> None:
    try:
        with transaction.atomic():
            lifecycle.begin(SYSTEM, t, pair=True)
    except Refusal as refusal:
        t.starts_at = None
        t.save(update_fields=["starts_at"])
        kind = _FAILED_STARTS.get(refusal.code, "not_started")
        log(t, SYSTEM, kind, **{"entrants": lifecycle.starters(t).count(), **refusal.extra})


def resend_pairings() -> None:
    asked = Round.objects.filter(requested=True, claimed_until_ms__lte=now_ms())
    unfinished = Stage.objects.filter(
        status=Stage.Status.RUNNING,
        format__in=keys_with("has_fixed_schedule"),
        rounds_paired__lt=F("rounds"),
        tournament__status__in=Tournament.LIVE,
    )
    for stage_id in (
        *asked.values_list("stage", flat=True),
        *unfinished.values_list("pk", flat=True),
    ):
        jobs.pair_stage(stage_id)


def release_claims() -> None:
    """After a restart, the worker that was pairing is gone."""
    Round.objects.filter(requested=True).update(claimed_until_ms=0)
