"""Moving an event on, or back, to where its results put it. The caller holds the lock."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from players.models import Player
from tournaments.log_wording import ACCOUNT_CLOSED, ACCOUNT_SUSPENDED
from tournaments.models import Entry, Round, Stage, Tournament
from tournaments.queries.forecast import Forecast, FreshMatch
from tournaments.services import jobs
from tournaments.services.advancing.team_fixtures import fixtures_for
from tournaments.services.event_log import log
from tournaments.services.rights import SYSTEM, System


def advance(t: Tournament, stage: Stage) -> None:
    with storing(Forecast(t)) as forecast:
        forecast.advance(stage)


@contextmanager
def storing(forecast: Forecast, *, by: Player | System = SYSTEM) -> Iterator[Forecast]:
    """Store whatever the forecast works out inside the block."""
    t = forecast.t
    before = t.status, t.finished_at, t.current_stage
    yield forecast
    fixtures_for(t).remove_matches(sorted(forecast.removed))
    if later := forecast.taken_back:
        Round.objects.filter(stage__in=later).update(
            requested=False, claimed_until_ms=0, paired_at=None, method="", note_values={}
        )
        for leavers in (t.entries, t.entered_teams):
            leavers.filter(left_stage__gt=later[0].number).update(left_stage=later[0].number)
    mark_inactive(t, forecast.withdrawn)
    for stage in forecast.changed:
        _store_stage(t, stage)
    for stage, fresh in forecast.fresh.items():
        _store_matches(t, stage, fresh.values())
    if forecast.to_pair:
        request_pairing(forecast.to_pair, forecast.to_pair.rounds_paired + 1)
    if before != (t.status, t.finished_at, t.current_stage):
        t.save(update_fields=["status", "finished_at", "current_stage"])
        if t.status == Tournament.Status.FINISHED:
            log(t, by, "finished")


def _store_stage(t: Tournament, stage: Stage) -> None:
    stage.save(update_fields=["status", "seeds", "options", "rounds", "rounds_paired"])
    if stage.status == Stage.Status.FINISHED:
        stage.round_set.filter(requested=True).update(requested=False)
    elif stage.status == Stage.Status.RUNNING:
        if stage.rules.has_fixed_schedule and stage.rounds_paired != stage.rounds:
            jobs.pair_stage(stage.pk)
        jobs.serve_event(t.pk)


def _store_matches(t: Tournament, stage: Stage, fresh: Collection[FreshMatch]) -> None:
    fixtures = fixtures_for(t)
    if added := [each.pairing for each in fresh if not each.stored_id]:
        fixtures.add_matches(t, stage, added)
    lineups = {each.stored_id: each.pairing.lineup for each in fresh if each.stored_id}
    for match in stage.fixtures.filter(pk__in=lineups).order_by("step"):
        fixtures.change_lineup(t, match, lineups[match.pk])


def request_pairing(stage: Stage, number: int) -> None:
    Round.objects.update_or_create(stage=stage, number=number, defaults={"requested": True})
    jobs.pair_stage(stage.pk)


def mark_inactive(t: Tournament, entries: Iterable[Entry]) -> None:
    """Withdraw the entries of closed or suspended accounts. The caller gives any walkovers."""
    for entry in entries:
        entry.status, entry.left_stage = Entry.Status.WITHDRAWN, entry.left_stage or t.current_stage
        entry.save(update_fields=["status", "left_stage"])
        reason = ACCOUNT_CLOSED if entry.player.closed_at else ACCOUNT_SUSPENDED
        log(t, SYSTEM, "withdrawn", entry=entry, reason=reason)
