"""A club's members, as its staff see them."""

from dataclasses import dataclass

from players import lookup
from players.models import Club, Membership, Player
from players.models.player import AFFILIATION
from players.rosters.names import name_key
from players.services import managed_accounts
from web import sheets
from web.refusals import Refusal, or_404

# The spreadsheet's own columns, under headings that an import reads.
SHEET_COLUMNS = ("name", "account", "email", "member ID", "junior", "alias", "rating", "role")


@dataclass(frozen=True)
class MemberRow:
    membership: Membership
    # Whether the viewer looks after the account, and so may see its address and change it.
    managed: bool

    @property
    def player(self) -> Player:
        return self.membership.player

    @property
    def email(self) -> str:
        return self.player.email if self.managed else ""

    @property
    def alias(self) -> str:
        return self.player.outside_label if self.player.is_junior else ""

    def has(self, search: str) -> bool:
        own = (self.player.label, self.player.name, self.email, self.alias, self.membership.number)
        return lookup.is_part_of(search, " ".join([*own, *self.membership.categories.values()]))


def members_of(staff: Player, club: Club, search: str = "") -> list[MemberRow]:
    """By name. A search looks at all that the list shows."""
    rows = _rows(staff, club)
    found = [row for row in rows if row.has(search)] if search.strip() else rows
    return sorted(found, key=lambda row: (name_key(row.player.label), row.player.pk))


def find_member(staff: Player, club: Club, name: str) -> MemberRow:
    rows = _rows(staff, club, player__in=Player.objects.called(name))
    return or_404(next(iter(rows), None), "This club has no such member.")


def _rows(staff: Player, club: Club, **which: object) -> list[MemberRow]:
    memberships = club.memberships.filter(player__closed_at=None, **which)
    managed = managed_accounts.managed_by(staff).filter(pk__in=memberships.values("player"))
    ids = set(managed.values_list("pk", flat=True))
    return [MemberRow(row, row.player_id in ids) for row in memberships.select_related("player")]


def categories_of(club: Club) -> list[str]:
    """The names of the categories that any member has."""
    stored = club.memberships.values_list("categories", flat=True)
    return sorted({name for categories in stored for name in categories}, key=str.casefold)


def as_file(staff: Player, club: Club, extension: str) -> tuple[str, bytes]:
    """The name and the content of a spreadsheet, which can be edited and imported again."""
    if extension not in sheets.MEDIA_TYPES:
        raise Refusal(404, "not_found", "The list comes as members.csv or members.xlsx.")
    members, categories = members_of(staff, club), categories_of(club)
    folded = {name.casefold() for name in categories}
    details = [
        field
        for field in AFFILIATION
        if field not in folded and any(getattr(row.player, field) for row in members)
    ]
    rows = [
        [
            *(row.player.label, row.player.name, row.email, row.membership.number),
            *("yes" if row.player.is_junior else "no", row.alias),
            *(row.membership.starting_rating, row.membership.role),
            *(getattr(row.player, field) for field in details),
            *(row.membership.categories.get(name) for name in categories),
        ]
        for row in members
    ]
    sheet = sheets.Sheet("Members", [*SHEET_COLUMNS, *details, *categories], rows)
    return f"{club.slug}-members.{extension}", sheets.as_file(sheet, extension)
