"""Which of a club's members a roster's row means.

The staff chose these people, so among them a full name is enough. Whatever is less than sure
becomes a question, as a member who is added twice is as wrong as two who are taken for one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

from players.former import FormerAccounts
from players.models import Club, Membership, Player
from players.rosters.headings import FILE_ID
from players.rosters.names import name_key, same_name
from players.rosters.rows import Person
from players.services import managed_accounts
from players.services.duplicates import SimilarNames
from players.services.rosters.findings import Finding, ask, row_digest


def member_id(person: Person) -> str:
    """A column called just ID may count the rows, and a federation's ID is not the club's."""
    return "" if person.id_heading == FILE_ID or person.id == person.federation_id else person.id


def _ids(number: str, federation_id: str) -> dict[str, str]:
    given = {"member": number, "federation": federation_id}
    # A spreadsheet drops the zeros with which a number begins.
    return {kind: value.casefold().lstrip("0") for kind, value in given.items() if value}


def ids_of(person: Person) -> dict[str, str]:
    return _ids(member_id(person), person.federation_id)


def differ(one: dict[str, str], other: dict[str, str]) -> bool:
    return any(other.get(kind, value) != value for kind, value in one.items())


class Members:
    def __init__(
        self, actor: Player, club: Club, people: list[Person], former: FormerAccounts
    ) -> None:
        self._former = former
        rows = club.memberships.filter(player__closed_at=None).select_related("player")
        self.by_player: dict[int, Membership] = {row.player_id: row for row in rows.order_by("pk")}
        self._by_account = {
            n: one for n, one in former.by_account.items() if one.pk in self.by_player
        }
        self._by_digest: dict[str, Player] = {}
        self._by_name: dict[str, list[Player]] = defaultdict(list)
        self._by_id: dict[tuple[str, str], list[Player]] = defaultdict(list)
        self._ids: dict[Player, dict[str, str]] = {}
        for row in self.by_player.values():
            player = row.player
            self._by_account[player.name.lower()] = self._by_digest[row.row_digest] = player
            for name in set(map(name_key, self._labels(player))):
                self._by_name[name].append(player)
            self._ids[player] = _ids(row.number, player.federation_id)
            for key in self._ids[player].items():
                self._by_id[key].append(player)
        self._rows_called = Counter(name_key(person.name) for person in people)
        own = managed_accounts.managed_by(actor).filter(kind=Player.Kind.HUMAN, is_active=True)
        # An administrator looks after everyone, but a club's newcomer is not asked about them all.
        own = own.filter(created_by=actor) | own.filter(managing_club=club)
        known = dict.fromkeys([*self._ids, *own.order_by("pk")])
        self._similar = SimilarNames((label, one) for one in known for label in self._labels(one))

    def _labels(self, player: Player) -> list[str]:
        return [player.label, *self._former.labels(player)]

    def find(
        self, person: Person, taken: Collection[int], names_an_account: bool
    ) -> Finding | None:
        """None if the row seems to be no member's. Other rows mean the members who are `taken`."""
        if named := self._by_account.get(person.account.lower()):
            if not (person.name and named.display_name) or named in self._similar.like(person.name):
                return Finding(named)
            return ask(f"The account {named} belongs to “{named.label}”.", [named])
        if names_an_account or not person.name:
            return None
        # Two rows with just a first name need not be one person, if other lists had them.
        if (earlier := self._by_digest.get(row_digest(person))) and not person.first_name_only:
            return Finding(earlier)
        ids = ids_of(person)
        numbered = list(dict.fromkeys(one for key in ids.items() for one in self._by_id[key]))
        namesakes = self._by_name[name_key(person.name)]
        sure = [
            one for one in numbered if any(same_name(person.name, n) for n in self._labels(one))
        ] or [
            one
            for one in namesakes
            if (
                one.has_trusted_address(person.email) or person.email in self._former.addresses(one)
            )
            and not differ(ids, self._ids[one])
        ]
        if len(sure) == 1:
            return Finding(sure[0])
        if others := [one for one in sure or numbered if one.pk not in taken]:
            why = "Several members fit this line." if sure else "Another member has this ID."
            return ask(why, others)
        free = [one for one in namesakes if one.pk not in taken]
        return self._by_name_alone(person, free) if free else None

    def _by_name_alone(self, person: Person, namesakes: list[Player]) -> Finding:
        only = namesakes[0]
        if len(namesakes) > 1 or self._rows_called[name_key(person.name)] > 1:
            return ask("Several people have this name.", namesakes)
        if self._former.has_other_address(only, person.email):
            return ask("A member has this name, but another email address.", namesakes)
        if differ(ids_of(person), self._ids[only]):
            return ask("A member has this name, but another ID.", namesakes)
        if person.first_name_only:
            return ask("A first name alone does not show who this is.", namesakes)
        return Finding(only)

    def like(self, person: Person, taken: Collection[int]) -> list[Player]:
        """The members, and others in the actor's care, whose name is near a newcomer's."""
        return [
            one
            for one in dict.fromkeys(self._similar.like(person.name))
            if one.pk not in taken and not differ(ids_of(person), self._ids.get(one, {}))
        ]
