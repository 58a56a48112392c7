"""Keeping an arena's players in games."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Q

from players.models import Player
from tournaments.formats.arena.format import levels
from tournaments.formats.arena.scorebook import scorebook_of
from tournaments.formats.nearest import Pair
from tournaments.formats.snapshot import QueuedPlayer
from tournaments.models import Booking, Entry, Stage
from tournaments.queries import history
from tournaments.queries.availability import present_in, with_room
from tournaments.services import jobs
from tournaments.services.locking import locked
from tournaments.services.matchplay import match_games
from tournaments.services.scheduling import postponing
from tournaments.services.scheduling.next_match import start_next_matches
from web.chunks import chunks
from web.time import now, now_ms

# A person has this long to see how their game ended before the next one takes the screen.
BREATHER_SECONDS = 3
# Games are started this many to a transaction, so that moves go on meanwhile.
_AT_ONCE = 40
_BOOKED = Exists(Booking.objects.filter(entry=OuterRef("pk")))

# By stage: when this process's rest ends, and the last rest after which a pass was asked for.
_rests_until: dict[int, float] = {}
_followed_up: dict[int, float] = {}


class _Entrant(NamedTuple):
    id: int
    player_id: int
    kind: str
    active: bool
    present: bool
    playing: bool
    paused_until_ms: int


def supply(stage: Stage) -> None:
    """Every ending asks for a pass, but a pass costs as much for one ending as for fifty.

    So each is followed by a short rest, and those that ask meanwhile share one after it.
    """
    until = _rests_until.get(stage.pk, 0)
    if (rest := until - time.monotonic()) > 0:
        if _followed_up.get(stage.pk) != until:
            _followed_up[stage.pk] = until
            jobs.serve_event_in(rest, stage.tournament_id)
        return
    # Resting from the start as well keeps a second thread from making the same pass.
    _rests_until[stage.pk] = time.monotonic() + settings.GATHER_SECONDS
    _pass(stage)
    _rests_until[stage.pk] = time.monotonic() + settings.GATHER_SECONDS


def _pass(stage: Stage) -> None:
    t = stage.tournament
    if not t.time_left:
        return
    polling = Q(player__kind=Player.Kind.HUMAN, player__present_until_ms__gt=now_ms())
    flagged = t.entries.annotate(
        active=Q(status=Entry.Status.ACTIVE), present=present_in(t) | polling, playing=_BOOKED
    )
    columns = ("pk", "player", "player__kind", "active", "present", "playing", "paused_until_ms")
    field = list(map(_Entrant._make, flagged.values_list(*columns)))
    gone = [each.player_id for each in field if each.playing and not each.present]
    if gone and not postponing.just_back():
        match_games.forfeit_unbegun(t, gone, now_ms() - t.grace_seconds * 1000)
    for pairs in chunks(_pair(stage, [each for each in field if each.active]), _AT_ONCE):
        _start(stage, pairs)


def _pair(stage: Stage, field: Sequence[_Entrant]) -> list[Pair]:
    t, moment = stage.tournament, now_ms()
    willing = [each for each in field if each.present and each.paused_until_ms <= moment]
    idle = [each.id for each in willing if not each.playing]
    if len(idle) < 2:
        return []
    assert t.started_at, "the stage is running"
    book, active = scorebook_of(stage), {each.id for each in field}
    level = levels([one for one in stage.seeds if one in active], book.sheets)
    # Between themselves the house players would outscore everyone by sheer number of games.
    house_only_answers = any(each.kind != Player.Kind.HOUSE for each in field)
    queue, resting = [], False
    for entry in with_room(t.entries.filter(pk__in=level.keys() & idle)):
        since = book.free_since.get(entry.pk)
        seconds = now().timestamp() - (since or max(entry.created_at, t.started_at).timestamp())
        if since and seconds < BREATHER_SECONDS and entry.player.kind == Player.Kind.HUMAN:
            resting = True
            continue
        queue.append(
            QueuedPlayer(
                entry.pk,
                level[entry.pk],
                seconds,
                book.recent.get(entry.pk, ()),
                house=house_only_answers and entry.player.kind == Player.Kind.HOUSE,
                first_moves=book.first_moves.get(entry.pk, 0),
            )
        )
    others_busy = resting or len(idle) < len(willing)
    return stage.rules.pair_queue(history.outline(stage), queue, others_busy)


def _start(stage: Stage, pairs: Sequence[Pair]) -> None:
    with locked(stage.tournament_id) as t:
        if not t.time_left:
            return
        # Since they were read, a player may have paused, or been paired by another worker.
        chosen = t.entries.filter(pk__in=[player.id for pair in pairs for player in pair])
        free = chosen.filter(~_BOOKED, paused_until_ms__lte=now_ms()).in_bulk()
        lineups = [[free[a.id], free[b.id]] for a, b in pairs if a.id in free and b.id in free]
        start_next_matches(t, stage, lineups)
