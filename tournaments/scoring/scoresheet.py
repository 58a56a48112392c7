"""What has happened in a stage, as pairing by rounds and the tie-breaks read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

_OUTCOMES = {
    "1-0": ("win", "loss"),
    "0-1": ("loss", "win"),
    "draw": ("draw", "draw"),
    "1-0 forfeit": ("forfeit_win", "forfeit_loss"),
    "0-1 forfeit": ("forfeit_loss", "forfeit_win"),
    "0-0 forfeit": ("forfeit_loss", "forfeit_loss"),
}
_PLAYED = frozenset({"win", "draw", "loss"})


@dataclass(frozen=True)
class Points:
    win: float = 1
    draw: float = 0.5
    bye: float = 1
    games: float = 0
    """The game points that go with a round won without an opponent. Only teams get any."""

    def games_for(self, worth: float) -> float:
        """The game points that go with a bye of this worth."""
        if 0 < worth == self.draw < self.win:
            return self.games / 2
        return self.games * min(worth / self.win, 1)

    def by_outcome(self) -> dict[str, float]:
        return {
            "win": self.win,
            "draw": self.draw,
            "loss": 0,
            "forfeit_win": self.win,
            "forfeit_loss": 0,
            "pairing_bye": self.bye,
            "half_bye": self.draw,
            "zero_bye": 0,
        }


class Meeting(NamedTuple):
    """A finished match of two players, scored once; `first` moved first in game 1."""

    round: int
    first: int
    second: int
    result: str
    game_points: Sequence[float] = (0, 0)


@dataclass(frozen=True)
class Bye:
    """A round without an opponent: allotted by the `pairing`, or a requested `half` or `zero`."""

    round: int
    player: int
    kind: str = "pairing"


class CardLine(NamedTuple):
    """One round from one player's side."""

    round: int
    opponent: int | None
    moved_first: bool
    outcome: str
    points: float
    game_points: float

    @property
    def played(self) -> bool:
        return self.outcome in _PLAYED


@dataclass(frozen=True)
class Scoresheet:
    """`players` are in seed order, best first, and include those who withdrew."""

    players: Sequence[int]
    meetings: Sequence[Meeting] = ()
    byes: Sequence[Bye] = ()
    points: Points = Points()
    total_rounds: int = 0

    def before(self, round: int) -> "Scoresheet":
        return replace(
            self,
            meetings=[meeting for meeting in self.meetings if meeting.round < round],
            byes=[bye for bye in self.byes if bye.round < round],
        )

    def cards(self) -> dict[int, list[CardLine]]:
        """Each player's rounds, in order."""
        worth = self.points.by_outcome()
        cards: dict[int, list[CardLine]] = {player: [] for player in self.players}
        line = CardLine._make
        for round, first, second, result, games in self.meetings:
            one, other = _OUTCOMES[result]
            cards[first].append(line((round, second, True, one, worth[one], games[0])))
            cards[second].append(line((round, first, False, other, worth[other], games[1])))
        for bye in self.byes:
            outcome = f"{bye.kind}_bye"
            scored = worth[outcome], self.points.games_for(worth[outcome])
            cards[bye.player].append(CardLine(bye.round, None, False, outcome, *scored))
        for card in cards.values():
            card.sort(key=attrgetter("round"))
        return cards


def total(values: Iterable[float]) -> float:
    """A sum that compares equal however it was reached, also with points such as 0.1."""
    return round(float(sum(values)), 6)
