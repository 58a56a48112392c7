"""What an opening procedure says of itself, and what follows from its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import ceil, sqrt

from ..words import gettext, pgettext
from .parts import Choose, Declare, Offer, Part, Place, Select

# Two black and two white stones have at most four symmetries, so an offer rules out four cells.
_CELLS_AN_OFFER = 4


@dataclass(frozen=True)
class Procedure:
    name: str  # As variants store it, in at most 16 characters.
    english_label: str  # As records write it.
    english_summary: str  # The procedure in a few sentences for players.
    parts: tuple[Part, ...]
    aliases: str  # A pattern for what records call it, in lower case.
    rif_rule: int | None = None  # Its id in the Renju International Federation's files.

    @property
    def label(self) -> str:
        return pgettext("opening procedure", self.english_label)

    @property
    def summary(self) -> str:
        return gettext(self.english_summary)

    @cached_property
    def stones(self) -> int:
        """The most stones that it puts on the board."""
        ways = _ways(self.parts)
        return max(sum(isinstance(part, Place | Select) for part in way) for way in ways)

    @cached_property
    def swaps(self) -> bool:
        """Whether the players can exchange colours."""
        return bool(self.swaps_after)

    @cached_property
    def swaps_after(self) -> frozenset[int]:
        """The numbers of the stones after which a player may take either colour."""
        return frozenset(
            sum(isinstance(earlier, Place | Select) for earlier in way[:index])
            for way in _ways(self.parts)
            for index, part in enumerate(way)
            if isinstance(part, Choose)
        )

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """Every choice that can come up in it."""
        parts = (part for part in chain(*_ways(self.parts)) if isinstance(part, Choose | Declare))
        return tuple(dict.fromkeys(choice for part in parts for choice in part.choices))

    @cached_property
    def needs_centre(self) -> bool:
        places = (part for part in chain(*_ways(self.parts)) if isinstance(part, Place))
        return any(place.within or place.outside for place in places)

    @cached_property
    def shortest_side(self) -> int:
        """The side of the smallest board that holds its squares, and never runs out of offers."""
        side = max(self._side_for(part) for part in chain(*_ways(self.parts)))
        return side + 1 if self.needs_centre and side % 2 == 0 else side

    def _side_for(self, part: Part) -> int:
        match part:
            case Place(within=int(side)):
                return side
            case Place(outside=int(side)):
                return side + 2
            case Declare(most=count) | Offer(count=int(count)):
                return ceil(sqrt(self.stones + _CELLS_AN_OFFER * (count - 1)))
        return 0


def _ways(parts: tuple[Part, ...]) -> Iterator[tuple[Part, ...]]:
    """Each sequence of parts that a game can go through."""
    yield parts
    for index, part in enumerate(parts):
        for branch in part.instead.values() if isinstance(part, Choose) else ():
            yield from ((*parts[: index + 1], *way) for way in _ways(branch))
