"""Playing a duel's opening pairs until its test decides."""

from dataclasses import asdict

from tournaments.formats.duel.queries import duellists, tally_of
from tournaments.models import Stage, Tournament
from tournaments.queries.availability import free_entries
from tournaments.services.advancing import lifecycle
from tournaments.services.locking import locked
from tournaments.services.rights import SYSTEM
from tournaments.services.scheduling.next_match import start_next_matches


def supply(stage: Stage) -> None:
    t = stage.tournament
    entries = duellists(t, stage)
    if tally_of(t, stage).verdict or not all(entry.is_active for entry in entries):
        _conclude(stage)
        return
    free = [entry.free_slots for entry in free_entries(t)]
    for _ in range(min(free) if len(free) == 2 else 0):
        with locked(t.pk) as fresh:
            if not start_next_matches(
                fresh, stage, [entries], last_round=stage.options["max_pairs"]
            ):
                return


def _conclude(stage: Stage) -> None:
    with locked(stage.tournament_id) as t:
        # The evidence is read again under the lock, as a result may have been corrected since.
        left = not all(entry.is_active for entry in duellists(t, stage))
        tally = tally_of(t, stage)
        if t.status == Tournament.Status.RUNNING and (left or tally.verdict):
            lifecycle.finish(SYSTEM, t)
            Stage.objects.filter(pk=stage.pk).update(final_tally=asdict(tally))
