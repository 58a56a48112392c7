"""What goes into a format and what comes out. A competitor is an id that the format never opens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tally import MatchRecord

REMEMBERED_OPPONENTS = 6


@dataclass(frozen=True)
class Snapshot:
    """A stage at one moment. An outline leaves out `matches` and the fields after it."""

    options: Mapping[str, Any]
    seeds: Sequence[int]
    """The competitors, best first, with those who have left."""
    seats: int = 2
    points: Points = field(default_factory=Points)
    rounds: int | None = None
    rounds_paired: int = 0
    references: Sequence[int] = ()
    """The competitors that the option `references` names. They are not among the seeds."""

    matches: Sequence[MatchRecord] = ()
    left: frozenset[int] = frozenset()
    disqualified: frozenset[int] = frozenset()
    without_work: frozenset[int] = frozenset()
    """Those in a hosted event who have nothing to play. No bye or walkover scores for them."""
    half_byes: frozenset[tuple[int, int]] = frozenset()
    """The round and the competitor of each requested bye that scores as a draw."""
    ratings: Mapping[int, float] = field(default_factory=dict)
    """Read only in a rated event, for a format that sets `ranks_by_rating`."""
    sheets: Mapping[int, str] = field(default_factory=dict)
    """In place of `matches`, each competitor's results as the format's `sheet_reader` has them."""


class Position(NamedTuple):
    bracket: str
    round: int
    number: int


class Pairing(NamedTuple):
    """A match that should exist."""

    round: int
    number: int
    lineup: list[Any]
    """In the seat order of game 1. None is a competitor not known yet; a bye has only one."""
    group: int = 0
    bracket: str = "main"
    step: int = 0
    """The round whose times apply, if it is not `round`."""

    @property
    def position(self) -> Position:
        return Position(self.bracket, self.round, self.number)


class PairedRound(NamedTuple):
    lineups: list[list[int]]
    method: str
    note_values: dict[str, Any]
    """What `Format.round_note` needs to say how the round was paired."""


@dataclass(frozen=True)
class QueuedPlayer:
    """A competitor who is present and has room for another game."""

    id: int
    level: float
    """What players are matched on, such as a rating."""
    idle_seconds: float = 0
    recent: tuple[int, ...] = ()
    """Up to `REMEMBERED_OPPONENTS` opponents, the latest first."""
    barred: frozenset[int] = frozenset()
    """Those they are playing now."""
    house: bool = False
    first_moves: int = 0
    """How many more games they have begun as first mover than as second."""
