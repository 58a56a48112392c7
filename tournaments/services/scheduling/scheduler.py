"""Starting the online matches that can start."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.module_loading import import_string

from tournaments import store
from tournaments.formats.registry import keys_with
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries.availability import Waiting, states_of, waiting_matches
from tournaments.services.advancing import play
from tournaments.services.scheduling import due_work, grace
from tournaments.services.scheduling.isolation import contained
from web.time import now_ms

_DORMANT_MS = 3_600_000


def serve_players(player_ids: Sequence[int]) -> None:
    """For players who have just arrived, pressed Ready or finished a match."""
    start_matches_of(*player_ids)
    if stage_ids := store.open_ended_stages(player_ids):
        _supply(Q(pk__in=stage_ids))


def start_matches_of(*player_ids: int) -> None:
    """Start at once whichever of these players' matches can start."""
    _start(waiting_matches(players=player_ids))


def serve_event(tournament_id: str) -> None:
    _start(waiting_matches(event=tournament_id))
    _supply(Q(tournament=tournament_id))


def sweep() -> None:
    """Do whatever is due. It needs no message, so a lost one only delays things."""
    due_work.run_what_is_due()
    due_work.resend_pairings()
    grace.run_grace(_start(waiting_matches()))
    # An open-ended event that only the house and long-gone bots are in has nothing to pair.
    entries = Entry.objects.filter(tournament=OuterRef("tournament"))
    seen = entries.filter(
        Q(player__present_until_ms__gt=now_ms() - _DORMANT_MS) | Q(looking_until_ms__gt=now_ms())
    )
    comparison = Q(format__in=keys_with("is_comparison"))
    house_only = ~Q(Exists(entries.exclude(player__kind="house")))
    _supply(Q(Exists(seen)) | (house_only & comparison) | Q(format__in=keys_with("is_timed")))


def _start(waiting: Sequence[Waiting]) -> list[Waiting]:
    """Start what can start, earliest round first. Returns the matches that only lack a player."""
    used: Counter[int] = Counter()

    def has_room(match: Waiting) -> bool:
        return all(side.free_slots > used[side.player_id] for side in match.sides)

    for match in waiting:
        if all(side.here for side in match.sides) and has_room(match):
            with contained(match), transaction.atomic():
                store.lock(match.tournament_id)
                fresh = store.load_match(match.id) if _still_ready(match) else None
                if fresh and set(fresh.lineup) == {side.entry_id for side in match.sides}:
                    play.start_match(fresh.tournament, fresh)
            # If it did not start, another worker took the match or a slot, so the players are
            # busy either way.
            used.update(side.player_id for side in match.sides)
    return [m for m in waiting if has_room(m) and not all(side.here for side in m.sides)]


def _still_ready(seen: Waiting) -> bool:
    """Whether no person has taken back their Ready. The caller holds the event's lock."""
    if not any(side.human for side in seen.sides):
        return True
    return any(all(side.here for side in match.sides) for match in states_of([seen.id]))


def _supply(where: Q) -> None:
    stages = Stage.objects.filter(
        where,
        status=Stage.Status.RUNNING,
        format__in=keys_with("open_ended"),
        tournament__status=Tournament.Status.RUNNING,
    )
    for stage in stages.select_related("tournament__variant"):
        with contained(stage):
            import_string(stage.rules.supplier)(stage)
