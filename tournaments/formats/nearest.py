"""Who meets whom next among those who are free, for the formats with a queue."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from tournaments.formats.snapshot import REMEMBERED_OPPONENTS, QueuedPlayer

# How far to look up and down the order of levels: past everyone who is remembered.
NEIGHBOURS = REMEMBERED_OPPONENTS + 2

Pair = tuple[QueuedPlayer, QueuedPlayer]


class Tolerance(NamedTuple):
    """What a format takes for a good pairing. Each gap is in the unit of `QueuedPlayer.level`."""

    near: float
    """The widest gap that is taken without a wait."""
    gap_per_second: float
    """How much wider it may be for each second of waiting."""
    patience_seconds: float
    """A rematch or a mismatch waits up to this long for someone else to come free.

    Without the wait, the few who happen to be free at one moment would meet whatever their levels.
    """
    rematch: float
    """Meeting the last opponent again weighs as much as this gap.

    The one before weighs half as much, and so on, so a lone pair at the top still meets the rest.
    """
    same_side: float = 0
    """What each first move weighs that both players are owed, or that both have had too many."""

    def is_poor(self, chooser: QueuedPlayer, rival: QueuedPlayer) -> bool:
        near = self.near + self.gap_per_second * chooser.idle_seconds
        return _just_met(chooser, rival) or abs(chooser.level - rival.level) > near

    def cost(self, chooser: QueuedPlayer, rival: QueuedPlayer) -> float:
        met = (ago for ago, opponent in enumerate(chooser.recent) if opponent == rival.id)
        cost = abs(chooser.level - rival.level) + sum(self.rematch / 2**ago for ago in met)
        if chooser.first_moves * rival.first_moves > 0:
            cost += self.same_side * min(abs(chooser.first_moves), abs(rival.first_moves))
        return cost


def pair_nearest(
    players: Sequence[QueuedPlayer], others_busy: bool, tolerance: Tolerance
) -> list[Pair]:
    """The longest waiting chooses first, and takes the nearest level after rematch penalties.

    `others_busy` says that more players will come free, so that a poor pairing can wait.
    The house only answers: two house players never meet.
    """
    by_level = sorted(players, key=lambda player: (player.level, player.id))
    pairs: list[Pair] = []
    taken: set[int] = set()
    for chooser in sorted(players, key=lambda player: (-player.idle_seconds, player.id)):
        if chooser.house or chooser.id in taken:
            continue
        place = _place_of(chooser, by_level)
        reach = NEIGHBOURS + len(chooser.barred)
        patient = others_busy and chooser.idle_seconds < tolerance.patience_seconds
        rivals = [
            rival
            for rival in by_level[max(0, place - reach) : place + reach + 1]
            if rival is not chooser
            and rival.id not in chooser.barred
            and not (patient and tolerance.is_poor(chooser, rival))
        ]
        if rivals:
            rival = min(rivals, key=lambda r: (_just_met(chooser, r), tolerance.cost(chooser, r)))
            pairs.append((chooser, rival))
            taken |= {chooser.id, rival.id}
            del by_level[place]
            del by_level[_place_of(rival, by_level)]
    _cross_rematches(pairs, tolerance)
    return pairs


def untangled(pairs: Sequence[Pair], tolerance: Tolerance) -> list[Pair]:
    """The same players, with partners traded between neighbouring pairs where that costs less.

    Those who choose first may take the middle, and leave the top to meet the bottom.
    """
    found = sorted(pairs, key=lambda pair: min(player.level for player in pair))
    for at in range(len(found) - 1):
        (a, b), (c, d) = found[at : at + 2]
        trades = (((a, x), (b, y)) for x, y in ((c, d), (d, c)))
        ways = [found[at : at + 2], *(way for way in trades if all(starmap(_is_fresh, way)))]
        best = min(ways, key=lambda way: sum(starmap(tolerance.cost, way)))
        found[at : at + 2] = sorted(best, key=lambda pair: max(player.level for player in pair))
    return found


def _cross_rematches(pairs: list[Pair], tolerance: Tolerance) -> None:
    """Those who choose last may have only each other left: trade partners with another pair."""
    for index in range(len(pairs)):
        one, other = pairs[index]
        if not _just_met(one, other):
            continue
        trades = [
            (tolerance.cost(one, x) + tolerance.cost(other, y) - tolerance.cost(x, y), at, x, y)
            for at, pair in enumerate(pairs)
            for x, y in (pair, pair[::-1])
            if at != index and _is_fresh(one, x) and _is_fresh(other, y)
        ]
        if trades:
            _, at, x, y = min(trades, key=lambda trade: trade[0])
            pairs[index], pairs[at] = (one, x), (other, y)


def _is_fresh(one: QueuedPlayer, other: QueuedPlayer) -> bool:
    return not (_just_met(one, other) or other.id in one.barred or (one.house and other.house))


def _place_of(player: QueuedPlayer, by_level: Sequence[QueuedPlayer]) -> int:
    return bisect_left(by_level, (player.level, player.id), key=lambda c: (c.level, c.id))


def _just_met(one: QueuedPlayer, other: QueuedPlayer) -> bool:
    return one.recent[:1] == (other.id,) or other.recent[:1] == (one.id,)
