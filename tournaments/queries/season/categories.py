"""Cutting a table by category, and the prize list.

A category is `junior`, or a heading and a value such as `School:Oakfield`. An outsider's cut leaves
out unlisted players and juniors altogether, `junior` apart: even a gap in its ranks would show who
belongs to it. Where an entry has `PastCategories`, they overrule today's.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Membership, Player
from tournaments.models import Entry, PastCategories, Series, Tournament
from tournaments.models.past_categories import FROM_ROSTERS
from tournaments.scoring.ranking import ranked
from web.refusals import Refusal

USUAL_PRIZES = 3
_MAX_LENGTH = 300
# For FROM_ROSTERS. Any other heading is a club's own text.
_LABELS = {
    "club": gettext_lazy("Club: {value}"),
    "country": gettext_lazy("Country: {value}"),
    # Translators: A player's title, such as grandmaster.
    "title": gettext_lazy("Title: {value}"),
}


class Ranked(Protocol):
    entry: Entry
    rank: int | None
    category_rank: int | None

    @property
    def came(self) -> bool: ...


Row = TypeVar("Row", bound=Ranked)


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


@dataclass(frozen=True, order=True)
class Category:
    """Two are equal whatever their case and spacing."""

    folded: str
    key: str = field(compare=False)
    heading: str = field(compare=False, default="")
    value: str = field(compare=False, default="")

    @classmethod
    def of(cls, heading: str, value: str) -> "Category":
        key = ":".join(map(folded, f"{heading}:{value}".split(":")))
        return cls(key, f"{heading}:{value}", heading, value)

    @property
    def label(self) -> str:
        if self == JUNIOR:
            return _("Juniors")
        if self.heading in _LABELS:
            return _LABELS[self.heading].format(value=self.value)
        return f"{self.heading[:1].upper()}{self.heading[1:]}: {self.value}"

    def __str__(self) -> str:
        return self.key


# Its empty `folded` sorts it first.
JUNIOR = Category("", "junior")


def category_named(text: str | None) -> Category | None:
    """One that nobody is in is no error, as that answer would tell who is in a hidden one."""
    if not (text := (text or "").strip()):
        return None
    if text.casefold() == JUNIOR.key:
        return JUNIOR
    heading, _colon, value = map(str.strip, text.partition(":"))
    if not (heading and value) or len(text) > _MAX_LENGTH:
        detail = _("A category is `junior`, or a heading and a value such as `School:Oakfield`.")
        raise Refusal(400, "invalid", detail, field="category")
    return Category.of(heading, value)


class Prize(NamedTuple, Generic[Row]):
    category: Category | None
    """None for the whole table."""
    players: int
    winners: list[Row]


class Categories(Generic[Row]):
    """Which rows of an event's or a series' table are in which category, as the viewer may know."""

    def __init__(self, owner: Tournament | Series, rows: Sequence[Row], viewer: Any) -> None:
        self.rows = rows
        self.members: dict[Category, list[Row]] = defaultdict(list)
        self.withheld = False
        """Whether someone in the table is kept out of every cut but `junior`."""
        memberships = Membership.objects.filter(club__in=[owner.club_id] if owner.club_id else [])
        listed = dict(memberships.values_list("player", "categories"))
        past = PastCategories.objects.in_bulk([row.entry.pk for row in rows])
        juniors, insider = _past_juniors(owner, viewer), owner.managed_by(viewer)
        for row in rows:
            player = row.entry.player
            if player.closed_at:
                continue
            if junior := player.is_junior or player.pk in juniors:
                self.members[JUNIOR].append(row)
            # Knowing an unlisted account, as a fellow entrant does, does not open its club's list.
            private = junior or (owner.club_id and not player.listed)
            if player.is_hidden or (private and not insider and player.pk != viewer.pk):
                self.withheld = True
                continue
            today, then = listed.get(player.pk, {}), past.get(row.entry.pk)
            for heading, value in values_of(player, owner.club_id, today, then).items():
                self.members[Category.of(heading, value)].append(row)

    def spelled(self, category: Category) -> Category:
        """As the table has it, whatever case the address gave."""
        return next((each for each in self.members if each == category), category)

    def cut(self, category: Category) -> list[Row]:
        """Its rows, best first, each with its `category_rank`."""
        return _ranked_apart(self.members.get(category, []))

    def prizes(self, places: int) -> list[Prize[Row]]:
        """The best of the whole table, then of each category. All who share a place are listed."""
        tables: list[tuple[Category | None, list[Row]]] = [(None, _ranked_apart(self.rows))]
        tables += [(category, self.cut(category)) for category in sorted(self.members)]
        return [Prize(category, len(rows), _best(rows, places)) for category, rows in tables]


def _past_juniors(owner: Tournament | Series, viewer: Any) -> set[int]:
    """A junior in any event of a series is one for its whole table."""
    events = owner.tournaments.visible_to(viewer) if isinstance(owner, Series) else [owner]
    past = PastCategories.objects.filter(entry__tournament__in=events, is_junior=True)
    return set(past.values_list("entry__player", flat=True))


def values_of(
    player: Player, club_id: int | None, in_club: dict[str, str], then: PastCategories | None
) -> dict[str, str]:
    """An entrant's categories by heading. `in_club` are those that the club gives them today."""
    sources = [
        {name: getattr(player, name) for name in FROM_ROSTERS},
        then.from_rosters if then else {},
        in_club,
        then.by_club.get(str(club_id), {}) if then else {},
    ]
    # The last source that is not blank decides. None is a correction to no category at all.
    given = (pair for source in sources for pair in source.items() if pair[1] != "")
    last = {folded(heading): (heading, value) for heading, value in given}
    return {heading: str(value) for heading, value in last.values() if value is not None}


def _ranked_apart(rows: Sequence[Row]) -> list[Row]:
    """Copies, as a row may be in several categories. Whoever has no rank gets none here."""
    placed = []
    for rank, row in ranked((copy(row) for row in rows if row.rank), lambda row: row.rank):
        row.category_rank = rank
        placed.append(row)
    return placed + [row for row in rows if not row.rank]


def _best(rows: list[Row], places: int) -> list[Row]:
    """As on the podium, nobody wins a prize who never played."""
    came = _ranked_apart([row for row in rows if row.rank and row.came])
    return [row for row in came if (row.category_rank or 0) <= places]


def cut_by(
    category: Category | None, owner: Tournament | Series, rows: list[Row], viewer: Any
) -> list[Row]:
    return Categories(owner, rows, viewer).cut(category) if category else rows
