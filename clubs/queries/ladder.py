"""A club's ladder, worked out from its recorded games whenever it is read."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from clubs.ladder import order_after
from clubs.models.recorded_game import SCORES
from clubs.queries.games import counted_in
from players.models import Club, Player


class Rung(NamedTuple):
    rank: int
    player: Player
    won: int
    drawn: int
    lost: int
    last_played: date


def ladder_of(club: Club) -> list[Rung]:
    """Whoever has left the club is taken out, and those below them move up."""
    counted = counted_in(club).filter(played_on__gte=club.ladder_from or date.min)
    games = []
    scores: Counter[tuple[int, float]] = Counter()
    last: dict[int, date] = {}
    for a, b, result, day in counted.values_list("first", "second", "result", "played_on"):
        games.append((a, b, SCORES[result]))
        scores.update([(a, SCORES[result]), (b, 1 - SCORES[result])])
        last[a] = last[b] = day
    members = Player.objects.filter(memberships__club=club, is_active=True).in_bulk()
    order = [pk for pk in order_after(games) if pk in members]
    return [
        Rung(rank, members[pk], scores[pk, 1], scores[pk, 0.5], scores[pk, 0], last[pk])
        for rank, pk in enumerate(order, 1)
    ]
