"""What pairing from a queue needs to know. None of it reads the whole history."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from players.models import Player
from ratings.queries.ledger import ratings_of
from tournaments.formats.snapshot import REMEMBERED_OPPONENTS, QueuedPlayer
from tournaments.models import Entry, Match, Stage, Tournament
from web.time import now

_FEWEST_MATCHES_READ, _MOST_MATCHES_READ = 200, 3000


class RecentMatches:
    def __init__(self, stage: Stage, players: int) -> None:
        self.opponents: dict[int, list[int]] = defaultdict(list)
        self.playing: dict[int, set[int]] = defaultdict(set)
        self.last_finished: dict[int, datetime] = {}
        self.under_way = False
        self._led: dict[int, list[bool]] = defaultdict(list)
        self._last_leader: dict[frozenset[int], int] = {}
        window = min(_FEWEST_MATCHES_READ + players * REMEMBERED_OPPONENTS, _MOST_MATCHES_READ)
        latest = stage.matches.order_by("-round")[:window]
        for lineup, finished_at in latest.values_list("lineup", "finished_at"):
            self._last_leader.setdefault(frozenset(lineup), lineup[0])
            for entry, opponent in (lineup, lineup[::-1]):
                self.opponents[entry].append(opponent)
                self._led[entry].append(entry == lineup[0])
                if finished_at:
                    self.last_finished.setdefault(entry, finished_at)
        unfinished = stage.matches.filter(status__in=[Match.Status.READY, Match.Status.PLAYING])
        for (one, other), status in unfinished.values_list("lineup", "status"):
            self.playing[one].add(other)
            self.playing[other].add(one)
            self.under_way |= status == Match.Status.PLAYING

    def lineup(self, one: int, other: int) -> list[int]:
        """A pair takes turns to move first; at a first meeting, whoever has done so less."""
        if leader := self._last_leader.get(frozenset((one, other))):
            return [other, one] if leader == one else [one, other]
        return sorted((one, other), key=lambda e: 2 * sum(self._led[e]) - len(self._led[e]))


def queued_players(
    t: Tournament, entries: Sequence[Entry], recent: RecentMatches
) -> list[QueuedPlayer]:
    ratings = ratings_of(t.variant_id, [entry.player_id for entry in entries])
    moment = now()
    return [
        QueuedPlayer(
            id=entry.pk,
            level=ratings[entry.player_id],
            idle_seconds=(
                moment - recent.last_finished.get(entry.pk, entry.created_at)
            ).total_seconds(),
            recent=tuple(recent.opponents[entry.pk][:REMEMBERED_OPPONENTS]),
            barred=frozenset(recent.playing[entry.pk]),
            house=entry.player.kind == Player.Kind.HOUSE,
        )
        for entry in entries
    ]
