"""Who meets whom next on a ladder."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

# Meeting the last opponent again weighs as much as this gap in rating. The one before weighs
# half as much, and so on, so a lone pair at the top still meets the rest now and then.
REMATCH_POINTS = 400
REMEMBERED_OPPONENTS = 6
# A rematch waits this long for someone else to come free.
REMATCH_WAIT_SECONDS = 10
# How far to look up and down the rating order: past everyone who is remembered.
NEIGHBOURS = REMEMBERED_OPPONENTS + 2


@dataclass(frozen=True)
class Climber:
    """A present entrant with room for another game."""

    id: int
    rating: float
    idle_seconds: float = 0
    recent: tuple[int, ...] = ()
    """Opponents, the latest first."""
    barred: frozenset[int] = frozenset()
    """Those they are playing now."""
    house: bool = False


def pair_ladder(climbers: Sequence[Climber], others_busy: bool) -> list[tuple[Climber, Climber]]:
    """The longest waiting chooses first, and takes the nearest rating after rematch penalties.

    `others_busy` says that more players will come free, so that a rematch is worth putting off.
    The house only answers: two house players never meet.
    """
    by_rating = sorted(climbers, key=lambda climber: (climber.rating, climber.id))
    pairs = []
    taken: set[int] = set()
    for chooser in sorted(climbers, key=lambda climber: (-climber.idle_seconds, climber.id)):
        if chooser.house or chooser.id in taken:
            continue
        place = _place_of(chooser, by_rating)
        reach = NEIGHBOURS + len(chooser.barred)
        patient = others_busy and chooser.idle_seconds < REMATCH_WAIT_SECONDS
        rivals = [
            rival
            for rival in by_rating[max(0, place - reach) : place + reach + 1]
            if rival is not chooser
            and rival.id not in chooser.barred
            and not (patient and _just_met(chooser, rival))
        ]
        if rivals:
            rival = min(rivals, key=lambda r: (_just_met(chooser, r), _cost(chooser, r)))
            pairs.append((chooser, rival))
            taken |= {chooser.id, rival.id}
            del by_rating[place]
            del by_rating[_place_of(rival, by_rating)]
    return pairs


def _place_of(climber: Climber, by_rating: Sequence[Climber]) -> int:
    return bisect_left(by_rating, (climber.rating, climber.id), key=lambda c: (c.rating, c.id))


def _just_met(one: Climber, other: Climber) -> bool:
    return one.recent[:1] == (other.id,) or other.recent[:1] == (one.id,)


def _cost(chooser: Climber, rival: Climber) -> float:
    met = (ago for ago, opponent in enumerate(chooser.recent) if opponent == rival.id)
    return abs(chooser.rating - rival.rating) + sum(REMATCH_POINTS / 2**ago for ago in met)
