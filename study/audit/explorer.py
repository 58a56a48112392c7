"""The explorer's index against the games, and its totals against its visits."""

from collections import Counter
from collections.abc import Iterator

from games.models import Delivery, Game
from study.models.explorer import KIND, Backlog, Visit, VisitTotal
from study.queries.explorer.openings import openings_indexed, openings_now
from study.storage.explorer import count_visits
from web.chunks import chunks

_CHUNK = 500


def differences() -> Iterator[str]:
    yield from (f"explorer: {each}" for check in (_games, _totals) for each in check())


def _games() -> Iterator[str]:
    pending = set(Delivery.objects.filter(subscriber="ratings").values_list("game", flat=True))
    pending.update(*Backlog.objects.values_list("games", flat=True))
    # A sum for each game, as the visits themselves would not fit in memory.
    sums = Counter[int]()
    for visit in Visit.objects.values_list(*KIND, "number").iterator():
        sums[visit[-1]] += _fingerprint(visit)
    for game_ids in chunks(Game.objects.order_by("pk").values_list("pk", flat=True), _CHUNK):
        settled = [game_id for game_id in game_ids if game_id not in pending]
        wanted = openings_now(settled)
        for game_id, (number, opening) in openings_indexed(game_ids).items():
            if game_id not in pending and opening.differs(wanted.pop(game_id, None)):
                yield f"game {game_id} is not held as it stands"
            if sums.pop(number, 0) != sum(map(_fingerprint, opening.visits(number))):
                yield f"game {game_id} is not listed under just the positions that it reached"
        yield from (f"game {game_id} is missing" for game_id in wanted)
    yield from (f"positions list a game number {number}, which is no game's" for number in sums)


def _fingerprint(visit: tuple[int, ...]) -> int:
    # Not `hash(visit)`, as Python hashes -1 and -2 alike, and those are two moves.
    return hash(repr(visit))


def _totals() -> Iterator[str]:
    totalled = VisitTotal.objects.order_by("position").values_list("position", flat=True)
    for positions in chunks(totalled.distinct(), _CHUNK):
        stored = VisitTotal.objects.filter(position__in=positions).values_list(*KIND, "games")
        for position in sorted({row[0] for row in {*stored} ^ {*count_visits(positions)}}):
            yield f"the totals of position {position} are not those of its games"
