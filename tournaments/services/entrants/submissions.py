"""What a hosted event does when an entrant's submission has been checked."""

from typing import Any

from hosting.models import Submission
from tournaments.log_wording import CHECK_FAILED
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries.submissions import awaits_check, lacks_program
from tournaments.services import jobs
from tournaments.services.entrants import withdrawals
from tournaments.services.locking import locked
from tournaments.services.matchplay import programs
from tournaments.services.rights import SYSTEM


def take_checked(submission: Submission, **_: Any) -> None:
    """Let an entry that was waiting for this check play, or withdraw it if it now has nothing."""
    entries = Entry.objects.filter(player=submission.player_id, status=Entry.Status.ACTIVE)
    hosted = entries.filter(tournament__hosting__isnull=False)
    # Open events are locked too, as one may be starting and still see the submission unchecked.
    events = hosted.exclude(tournament__status__in=Tournament.OVER)
    for tournament_id in sorted(events.values_list("tournament", flat=True)):
        with locked(tournament_id) as t:
            waiting = entries.filter(tournament=t, hosted_version="").select_related("player")
            if t.status not in Tournament.LIVE or not waiting:
                continue
            programs.pin(t, waiting)
            jobs.serve_event(t.pk)
            # A late entrant can upload only after entering, and may try again.
            if failed := waiting.filter(lacks_program(t), created_at__lte=t.started_at).first():
                _unseed(t.stage(), failed)
                withdrawals.withdraw(SYSTEM, t, submission.player, reason=CHECK_FAILED)
            if t.stage().rules.pairs_by_round and not awaits_check(t).exists():
                jobs.pair_stage(t.stage().pk)


def _unseed(stage: Stage, entry: Entry) -> None:
    """While nothing is paired, it can be left out as if it had failed before the start."""
    if stage.rules.pairs_by_round and not stage.rounds_paired and entry.pk in stage.seeds:
        stage.seeds.remove(entry.pk)
        stage.save(update_fields=["seeds"])
