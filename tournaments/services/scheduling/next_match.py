"""Adding matches to a stage with no last round. Each match is a round of its own."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from tournaments.formats.snapshot import Pairing
from tournaments.models import Entry, Stage, Tournament
from tournaments.services.advancing import fixtures, play


def start_next_matches(
    t: Tournament, stage: Stage, lineups: Sequence[Sequence[Entry]], *, last_round: int = 0
) -> bool:
    """Start each match now, or leave no trace of it. False if none started.

    The caller holds the event's lock.
    """
    first = (stage.matches.aggregate(last=Max("round"))["last"] or 0) + 1
    wanted = [[entry.pk for entry in lineup] for lineup in lineups]
    active = t.entries.filter(pk__in=set().union(*wanted), status=Entry.Status.ACTIVE)
    still_in = set(active.values_list("pk", flat=True))
    pairings = [
        Pairing(number, 1, lineup)
        for number, lineup in enumerate(filter(still_in.issuperset, wanted), first)
        if not last_round or number <= last_round
    ]
    if not pairings:
        return False
    with transaction.atomic():
        matches = fixtures.add_matches(t, stage, pairings)
        unstarted = [match.pk for match in matches if not play.start_match(t, match)]
        fixtures.remove_matches(unstarted)
    return len(unstarted) < len(matches)
