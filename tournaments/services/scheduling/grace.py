"""The time an absent player is waited for, and the forfeit when it runs out."""

import time
from collections.abc import Sequence

from django.db.models import F

from players.notifications.telling import Told, tell
from tournaments import store
from tournaments.models import Match
from tournaments.queries.availability import Waiting, missing_players, states_of
from tournaments.queries.outcomes import forfeit_rest
from tournaments.services.advancing import progress
from tournaments.services.event_log import log
from tournaments.services.locking import locked, reload
from tournaments.services.matchplay import settling
from tournaments.services.rights import SYSTEM
from tournaments.services.scheduling import postponing
from tournaments.services.scheduling.isolation import contained
from web.chunks import chunks
from web.time import now_ms

# A sweep stops forfeiting after this long, so that it does not delay results and ratings.
_FORFEIT_SECONDS = 1.0
_IDS_AT_ONCE = 500


def run_grace(lacking: Sequence[Waiting]) -> None:
    moment = now_ms()
    if not postponing.give_downtime_back():
        return
    stalled = {match.id: match for match in missing_players(lacking)}
    running = Match.objects.filter(grace_since_ms__isnull=False)
    ticking = set(running.values_list("pk", flat=True))
    for ids in chunks(sorted(ticking - stalled.keys()), _IDS_AT_ONCE):
        running.filter(pk__in=ids).update(
            grace_used_ms=F("grace_used_ms") + moment - F("grace_since_ms"), grace_since_ms=None
        )
    for ids in chunks(sorted(stalled.keys() - ticking), _IDS_AT_ONCE):
        Match.objects.filter(pk__in=ids, status=Match.Status.READY, grace_since_ms=None).update(
            grace_since_ms=moment
        )
    for event in {stalled[pk].tournament_id for pk in stalled.keys() - ticking}:
        store.announce(event)
    if not stalled or postponing.just_back():
        return
    stop = time.monotonic() + _FORFEIT_SECONDS
    for match in stalled.values():
        if match.id in ticking and match.grace_left_ms(moment) <= 0 and time.monotonic() < stop:
            with contained(match):
                _forfeit(match)


def _forfeit(seen: Waiting) -> None:
    with locked(seen.tournament_id) as t:
        # Someone may have arrived, or the event paused, since the sweep looked.
        for waiting in missing_players(states_of([seen.id])):
            if waiting.grace_since_ms is None or waiting.grace_left_ms(now_ms()) > 0:
                return
            match, absent = reload(t, waiting.id), waiting.absentees()
            old = list(match.results)
            forfeit_rest(match, [entry in absent for entry in match.lineup])
            settling.settle(t, match)
            log(t, SYSTEM, "forfeited", match=match, old=old, new=match.results)
            people = [side for side in waiting.sides if side.human and side.entry_id in absent]
            tell("forfeited", [Told(side.player_id, match.pk, t.revision) for side in people])
            progress.advance(t, match.stage)
