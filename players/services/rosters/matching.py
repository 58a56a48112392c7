"""Which account a roster's row means.

A row reuses an account only where something trustworthy agrees and nothing disagrees. Anyone can
choose an account name or a display name and type an address, so none of those is trustworthy.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from players.former import FormerAccounts
from players.models import Club, Player
from players.rosters.headings import FILE_ID
from players.rosters.names import fits_account_name, name_key, same_name
from players.rosters.rows import Person
from players.services import managed_accounts
from players.services.rosters.findings import Finding, ask, id_digest, row_digest
from players.services.rosters.members import Members


class EarlierRow(NamedTuple):
    """Whom a row of an earlier import meant. `here`: that import was into the same list."""

    player_id: int
    here: bool
    digest: str
    id_heading: str = ""
    id_digest: str = ""


class Target(NamedTuple):
    """The list that a roster adds to: an event's entrants, or a club's members."""

    # Each with the name that an earlier roster gave them, if one did.
    entrants: Sequence[tuple[Player, str]] = ()
    earlier: Sequence[EarlierRow] = ()
    private: bool = False
    # One whose staff the actor is on. Its members are looked at first.
    club: Club | None = None


def _holder(account: Player) -> Player:
    return account.owner or account


class Accounts:
    """The accounts that a roster could mean, fetched once. Those hidden from `actor` are not here.

    `match_names` says what a name alone means when the organiser has an account of that name:
    that account (True), a newcomer (False), or a question (None). A first name is never enough.
    """

    def __init__(
        self,
        actor: Player,
        target: Target,
        people: list[Person],
        also_named: Iterable[str],
        match_names: bool | None,
    ) -> None:
        self._actor, self._match_names = actor, match_names
        self._clubs = set(Club.objects.staffed_by(actor).values_list("pk", flat=True))
        self._private = target.private
        self._entrants: dict[str, list[tuple[Player, str]]] = defaultdict(list)
        self._aliases: dict[int, str] = {}
        for entrant, alias in target.entrants:
            self._entrants[name_key(alias or entrant.plain_label)].append((entrant, alias))
            if alias:
                self._aliases[entrant.person_id] = alias

        visible = Player.objects.visible_to(actor).filter(closed_at=None).order_by("pk")
        wanted = {*also_named, *(person.account for person in people)}
        called = visible.alias(folded=Lower("name")).filter(
            folded__in=[name.lower() for name in wanted if name.isascii() and name.isprintable()]
        )
        self.by_account: dict[str, Player] = {
            one.name.lower(): one for one in called.select_related("identity", "owner__identity")
        }
        humans = visible.filter(kind=Player.Kind.HUMAN)
        self._by_email: dict[str, list[Player]] = defaultdict(list)
        trusted = humans.filter(Q(email_confirmed=True) | Q(email_vouched=True))
        for one in trusted.filter(email__in={person.email for person in people} - {""}):
            self._by_email[one.email].append(one)
        self._by_name: dict[str, list[Player]] = defaultdict(list)
        if any(not person.email and not person.account for person in people):
            for one in humans.filter(managed_accounts.made_by(actor), is_active=True):
                self._by_name[name_key(one.label)].append(one)
        self._former = FormerAccounts(humans)
        self._file_merges()
        self.members = Members(actor, target.club, people, self._former) if target.club else None
        self._read_earlier_rows(target.earlier, people, visible.select_related("owner"))

    def _file_merges(self) -> None:
        """The name, address and label of a merged duplicate mean the account that was kept."""
        self.by_account |= self._former.by_account
        for merge in self._former.merges:
            filed = [self._by_email[merge.former_email]] if merge.former_email else []
            if merge.asked_by_id == self._actor.pk and merge.kept.is_active:
                filed.append(self._by_name[name_key(merge.former_label)])
            for accounts in filed:
                accounts += [] if merge.kept in accounts else [merge.kept]

    def _read_earlier_rows(
        self, rows: Sequence[EarlierRow], people: list[Person], visible: QuerySet[Player]
    ) -> None:
        accounts = visible.in_bulk({row.player_id for row in rows})
        digests = set(map(row_digest, people))
        self._ids: dict[tuple[int, str], set[str]] = defaultdict(set)
        self._by_id: dict[tuple[str, str], list[Player]] = defaultdict(list)
        self._here: dict[str, Player] = {}
        self._elsewhere: dict[str, Player] = {}
        for player, here, digest, heading, number in rows:
            # A column called just ID may count the rows, so it says nothing about other lists.
            if number and (here or heading != FILE_ID):
                is_new = number not in self._ids[player, heading]
                self._ids[player, heading].add(number)
                if is_new and heading != FILE_ID and player in accounts:
                    self._by_id[heading, number].append(accounts[player])
            if digest in digests and player in accounts:
                (self._here if here else self._elsewhere)[digest] = accounts[player]
        self.taken = {one.person_id for one in self._here.values()}

    def imported_before(self, person: Person) -> Player | None:
        """The account that this very row got in this list, whatever has changed about it since."""
        return self._here.get(row_digest(person))

    def take(self, account: Player) -> None:
        """A row means this account, so no later row means it by name alone."""
        self.taken.add(account.person_id)

    def find(self, person: Person) -> Finding:
        names_an_account = person.account.lower() in self.by_account
        if self.members and (member := self.members.find(person, self.taken, names_an_account)):
            return member
        identified = person.email or person.account or person.id_heading not in ("", FILE_ID)
        if identified and (earlier := self._elsewhere.get(row_digest(person))):
            return Finding(earlier)
        sharing = self._by_email[person.email]
        if named := self.by_account.get(person.account.lower()):
            return self._as_named(person, named, sharing)
        # An account with this address that another row has taken is a relative's.
        taken = [one for one in sharing if one.pk in self.taken]
        relatives = [one for one in taken if self._objection(person, one)]
        if others := [one for one in sharing if one not in relatives]:
            return self._by_address(person, others)
        if numbered := self._by_id[person.id_heading, id_digest(person)]:
            return self._by_number(person, numbered)
        return self._by_name_alone(person)

    def _as_named(self, person: Person, named: Player, sharing: list[Player]) -> Finding:
        holder = _holder(named)
        if holder.kind != Player.Kind.HUMAN:  # Only the operator makes these, never a stranger.
            return Finding(named)
        # Such a row says nothing about a person: the organiser has simply listed an account.
        only_account = person.name in ("", named.name)
        # A bot's row may bear the name of the bot or of its owner.
        as_bot = named != holder and same_name(person.name, named.label)
        name_fits = only_account or as_bot or self._name_agrees(person, holder)
        was_merged = person.account.lower() in self._former.by_account
        known = holder in sharing or holder.pk in self._aliases or was_merged
        # A stranger may have signed up under a student's username, and would see a private event.
        has_way_in = holder.has_usable_password() or hasattr(holder, "identity")
        signed_up = holder.created_by_id is None and has_way_in
        merely_listed = only_account and not person.email and not (self._private and signed_up)
        if sharing and holder not in sharing:
            doubt = f"The address belongs to the account {sharing[0]}, not to {named}."
        elif self._former.has_other_address(holder, person.email):
            doubt = f"The account {named} has another email address."
        elif holder.display_name and not name_fits:
            doubt = f"The account {named} belongs to “{holder.display_name}”."
        elif self._id_differs(person, holder):
            doubt = f"The account {named} had another ID on an earlier roster."
        elif self._is_own(holder) or (known and name_fits) or merely_listed:
            return Finding(named)
        else:
            doubt = f"You did not create the account {named}, and nothing shows that it is theirs."
        return ask(doubt, [named, *(one for one in sharing if one != holder)])

    def _by_address(self, person: Person, sharing: list[Player]) -> Finding:
        fitting = [one for one in sharing if not self._objection(person, one)]
        # An account without a display name cannot be ruled out by its name.
        possible = [one for one in sharing if one in fitting or not one.display_name]
        if entered := [one for one in fitting if one.pk in self._aliases][:1]:
            fitting = possible = entered
        if len(fitting) == len(possible) == 1:
            if person.account and not entered:
                doubt = f"The address belongs to the account {fitting[0]}, not to {person.account}."
                return ask(doubt, fitting)
            return Finding(fitting[0])
        if len(sharing) == 1:
            return ask(self._objection(person, sharing[0]), sharing)
        return ask(f"{len(sharing)} accounts have this address.", sharing)

    def _by_number(self, person: Person, numbered: list[Player]) -> Finding:
        holder = _holder(numbered[0])
        agrees = (
            (not person.name or self._name_agrees(person, holder))
            and not self._former.has_other_address(holder, person.email)
            and not person.account
        )
        if agrees and len(numbered) == 1:
            return Finding(numbered[0])
        return ask(f"“{holder.label}” had this ID on an earlier roster.", numbered)

    def _by_name_alone(self, person: Person) -> Finding:
        def could_be(account: Player) -> bool:
            holder = _holder(account)
            if self._former.has_other_address(holder, person.email):
                return False
            return holder.pk not in self.taken and not self._id_differs(person, holder)

        if not person.name:
            return Finding()
        key, bare = name_key(person.name), not (person.email or person.account)
        if entered := [entrant for entrant in self._entrants[key] if could_be(entrant[0])]:
            first, alias = entered[0]
            if bare and (alias or self._is_own(_holder(first))):
                return Finding(first)
            return ask("Someone of this name is already entered.", [one for one, _ in entered])
        namesakes = [one for one in self._by_name[key] if could_be(one)] if bare else []
        if not namesakes:
            return Finding()
        if self._match_names is False:
            return Finding(note=f"Gets a new account, though your {namesakes[0]} has this name.")
        if person.first_name_only:
            return ask("A first name alone does not show who this is.", namesakes)
        if self._match_names and len(namesakes) == 1:
            return Finding(namesakes[0])
        return ask("You made an account of this name before. Is it the same person?", namesakes)

    def _objection(self, person: Person, holder: Player) -> str:
        """What speaks against an account that has the row's address; empty if nothing does."""
        if person.name and not self._name_agrees(person, holder):
            whose = f"“{holder.display_name}”" if holder.display_name else f"the account {holder}"
            return f"The address belongs to {whose}, who may be someone else."
        if self._id_differs(person, holder):
            return f"The account {holder} had another ID on an earlier roster."
        return ""

    def _name_agrees(self, person: Person, holder: Player) -> bool:
        known = [name for name in (holder.display_name, self._aliases.get(holder.pk)) if name]
        if any(same_name(person.name, name) for name in (*known, *self._former.labels(holder))):
            return True
        return not known and fits_account_name(person.name, holder.name)

    def _id_differs(self, person: Person, holder: Player) -> bool:
        known = self._ids.get((holder.pk, person.id_heading))
        return bool(person.id and known and id_digest(person) not in known)

    def _is_own(self, holder: Player) -> bool:
        made = self._actor.pk in (holder.pk, holder.created_by_id)
        return made or holder.managing_club_id in self._clubs
