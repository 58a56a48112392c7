"""How an app takes part in merging two accounts. config.account_data.merging runs the parts.

A foreign key to `Player` moves to the kept account without being declared. Where that would break
a constraint, the kept account has such a row already, and the duplicate's is deleted. For anything
else, an app lists a subclass of `Part` in the `PARTS` of its module `merging`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from players.models import Player

_MOST_NAMED = 20


class Moving(NamedTuple):
    """Things of one kind that go to the kept account, and the names of the first few."""

    kind: str
    label: str
    number: int
    names: list[str]


class Obstacle(NamedTuple):
    code: str
    detail: str


class Forecast(NamedTuple):
    """One variant's ratings. `after` is None where it cannot be worked out at once."""

    variant: str
    variant_name: str
    kept: float | None
    duplicate: float | None
    after: float | None


@dataclass
class Preview:
    """What a merge would do, in words that give away nothing that is hidden from `viewer`."""

    viewer: Player
    kept: Player
    duplicate: Player
    moves: list[Moving] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)

    def count(self, kind: str, label: str, number: int) -> None:
        if number:
            self.moves.append(Moving(kind, label, number, []))

    def name(self, kind: str, label: str, names: Iterable[str]) -> None:
        if listed := list(names):
            self.moves.append(Moving(kind, label, len(listed), listed[:_MOST_NAMED]))

    def refuse(self, code: str, detail: str) -> None:
        self.obstacles.append(Obstacle(code, detail))


@dataclass
class Part:
    """The methods are in the order of their calls. A kill may repeat `move` and `finish`."""

    kept: Player
    duplicate: Player

    def hold(self) -> None:
        """Lock what `begin` will change."""

    def describe(self, preview: Preview) -> None:
        """Say what would move, and what is in the way. It is asked again as the merge begins."""

    def forecasts(self) -> list[Forecast]:
        """Figures that change as other people play, and so are no part of what is confirmed."""
        return []

    def begin(self) -> None:
        """Do what cannot wait, in the one short transaction that closes the duplicate."""

    def move(self) -> Iterator[None]:
        """Do the bulk in short transactions, yield after each, and leave `verify` clean."""
        return iter(())

    def finish(self) -> None:
        """Do what needs every game to have moved. Plain references move after this."""

    def left_behind(self) -> list[QuerySet[Any]]:
        """Rows that are meant to stay with the duplicate."""
        return []


def fill_blanks(kept: Model, other: Model, fields: Iterable[str]) -> None:
    """Give a row, which the caller saves, the other's values where it has none of its own."""
    for name in fields:
        if getattr(kept, name) in (None, ""):
            setattr(kept, name, getattr(other, name))
