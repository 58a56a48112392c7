"""Pairing that takes too long for a request: a whole round, or the rest of a long schedule."""

from functools import partial

from tournaments import store
from tournaments.formats.snapshot import PairedRound, Pairing
from tournaments.models import Round, Stage, Tournament
from tournaments.queries.history import left_out, outline, snapshot
from tournaments.queries.submissions import awaits_check
from tournaments.services import jobs
from tournaments.services.advancing import progress
from tournaments.services.advancing.team_fixtures import fixtures_for
from tournaments.services.locking import locked
from web.child import run_in_child
from web.time import now, now_ms

# Longer than any pairing takes. If the worker dies, another takes over after this.
CLAIM_MS = 40_000


def pair_stage(stage_id: int) -> None:
    stage = Stage.objects.select_related("tournament").filter(pk=stage_id).first()
    if stage is None or stage.tournament.status not in Tournament.LIVE:
        return
    if stage.rules.pairs_by_round:
        _pair_round(stage)
    else:
        _complete_schedule(stage)


def _complete_schedule(stage: Stage) -> None:
    while stage.rounds_paired != stage.rounds:
        with locked(stage.tournament_id) as t:
            stage = t.stage(stage.number)
            if t.status not in Tournament.LIVE or stage.status != Stage.Status.RUNNING:
                return
            part, stage.rounds_paired = stage.rules.next_part(outline(stage))
            stage.save(update_fields=["rounds_paired"])
            fixtures_for(t).add_matches(t, stage, part)
            progress.advance(t, stage)


def _pair_round(stage: Stage) -> None:
    """Compute outside any transaction, and store the pairing only if its input still holds."""
    number = stage.rounds_paired + 1
    if number == 1 and awaits_check(stage.tournament).exists():
        return  # Work that is about to fail must get no bye, and give nobody a walkover.
    asked = Round.objects.filter(stage=stage, number=number, requested=True)
    if not asked.filter(claimed_until_ms__lte=now_ms()).update(
        claimed_until_ms=now_ms() + CLAIM_MS
    ):
        return
    revision = stage.tournament.revision
    seen, absent = snapshot(stage), left_out(stage, number)
    paired = stage.rules.pair_round(seen, absent, partial(run_in_child, lane="pairing"))
    with locked(stage.tournament_id) as t:
        stage = t.stage(stage.number)
        if not asked.update(claimed_until_ms=0):
            return
        if store.has_unfinished(stage):
            asked.update(requested=False)  # A correction reopened an earlier round.
        elif t.revision != revision + 1 and (
            snapshot(stage) != seen or left_out(stage, number) != absent
        ):
            jobs.pair_stage(stage.pk)
        else:
            publish(t, stage, number, paired)


def publish(t: Tournament, stage: Stage, number: int, paired: PairedRound) -> None:
    """Store a whole round. The caller holds the lock."""
    lineups, method, values = paired
    stage.round_set.filter(number__gt=number).update(requested=False)
    Round.objects.update_or_create(
        stage=stage,
        number=number,
        defaults={"requested": False, "paired_at": now(), "method": method, "note_values": values},
    )
    # A leaver's requested byes wait for their return, but score nothing while they are out.
    if number > stage.rounds_paired:
        stage.sitting_out.filter(round=number, entry__left_stage__isnull=False).delete()
    stage.rounds_paired = number
    stage.save(update_fields=["rounds_paired"])
    pairings = [Pairing(number, n, ids) for n, ids in enumerate(lineups, 1)]
    fixtures_for(t).add_matches(t, stage, pairings)
    progress.advance(t, stage)
    jobs.serve_event(t.pk)
