"""Importing a starting list: a federation's spreadsheet of people and their ratings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db.models.functions import Lower

from players.models import Player
from players.rosters import files, rows
from players.rosters.columns import TEAM_ROLES
from players.rosters.names import name_key
from players.rosters.table import MAX_BYTES, Remark, Table, Unreadable
from ratings.models.lists import ListRow, Member, RatingList
from ratings.queries.lists import DETAILS
from ratings.services.lists import members
from ratings.services.lists.keeping import change_fields, changing, require_keeper
from ratings.services.lists.matching import Who, pair_up
from web.chunks import chunks
from web.refusals import Refusal

MOST_PEOPLE = 10_000
# Roles that a roster's columns can have, and that a list has no use for.
UNREAD = ("email", "id", "seed", *TEAM_ROLES)
_SHOWN_PROBLEMS = 100

Columns = Mapping[int | str, str]


class Step(NamedTuple):
    line: int
    # As they will be, and not yet saved.
    member: Member
    is_new: bool


@dataclass(frozen=True)
class Plan:
    roster: rows.Roster
    steps: list[Step]
    notes: list[Remark]
    guessed_encoding: str | None

    @property
    def added(self) -> int:
        return sum(step.is_new for step in self.steps)

    @property
    def updated(self) -> int:
        return len(self.steps) - self.added


def read_upload(file: UploadedFile, encoding: str) -> Table:
    return files.read_file(file.read(MAX_BYTES + 1), encoding, most_rows=MOST_PEOPLE)


def preview(actor: Player, rating_list: RatingList, table: Table, chosen: Columns) -> Plan:
    """What an import would do. `chosen` overrides what columns are taken for."""
    require_keeper(actor, rating_list)
    return _plan(rating_list, table, _read(table, chosen))


def import_list(actor: Player, rating_list: RatingList, table: Table, chosen: Columns) -> Plan:
    """All or nothing. It adds and updates members, and removes nobody."""
    require_keeper(actor, rating_list)
    roster = _read(table, chosen)
    require_sound(roster)
    with changing(actor, rating_list) as held:
        plan = _plan(held, table, roster)
        members.store(step.member for step in plan.steps)
    return plan


def require_sound(roster: rows.Roster) -> None:
    if problems := roster.problems[:_SHOWN_PROBLEMS]:
        detail = f"Nothing was imported. Line {problems[0].line}: {problems[0].why}"
        listed = [problem._asdict() for problem in problems]
        raise Refusal(400, Unreadable.code, detail, problems=listed)


def _read(table: Table, chosen: Columns) -> rows.Roster:
    """The file's people, each cleaned, or else moved to the problems."""
    roster = rows.parse(table, chosen, without=UNREAD)
    people, roster.people = roster.people, []
    for person in people:
        try:
            details = members.clean_details({field: getattr(person, field) for field in DETAILS})
            figures = {"starting_rating": person.rating, "starting_games": person.games or 0}
            change_fields(Member(), figures | {"name": person.label})
        except Refusal as refusal:
            roster.problems.append(Remark(person.line, refusal.detail))
        else:
            roster.people.append(replace(person, **details))
    roster.problems.sort()
    return roster


def _plan(rating_list: RatingList, table: Table, roster: rows.Roster) -> Plan:
    accounts = _accounts(rating_list, roster.people)
    whos = {
        person.line: Who(person.label, person.federation_id, accounts.get(person.line))
        for person in roster.people
    }
    present = members.matchable(rating_list)
    found, names = pair_up(whos, present), {name_key(who.name) for who in present.values()}
    published = ListRow.objects.filter(
        publication__in=rating_list.publications.published()
    ).order_by()
    on_record = set(published.values_list("member", flat=True).distinct())
    steps, notes = [], [*roster.notes, *roster.repeats]
    for person in roster.people:
        member, _ = found.get(person.line) or (Member(rating_list=rating_list), "")
        steps.append(Step(person.line, member, is_new=member.pk is None))
        if member.pk is None and name_key(person.label) in names:
            why = f"{person.label} is added beside a namesake. A federation id tells who is who."
            notes.append(Remark(person.line, why))
        for field in DETAILS:
            setattr(member, field, getattr(person, field) or getattr(member, field))
        member.name = member.name or person.account
        member.player_id = accounts.get(person.line, member.player_id)
        if person.account and person.line not in accounts:
            notes.append(Remark(person.line, f"There is no account {person.account!r}."))
        rating = None if person.rating is None else round(person.rating)
        if rating is None or rating == member.starting_rating:
            continue
        if member.pk in on_record:
            # The file's figure may hold games that this list has counted too.
            why = f"{member.name} is on a published list already, so the rating is not taken."
            notes.append(Remark(person.line, why))
        else:
            member.starting_rating, member.starting_games = rating, person.games or 0
    return Plan(roster, steps, sorted(notes), table.guessed_encoding or None)


def _accounts(rating_list: RatingList, people: list[rows.Person]) -> dict[int, int]:
    """The id of the account that a line names, by line."""
    lines = {person.account.lower(): person.line for person in people if person.account}
    visible = Player.objects.visible_to(rating_list.keeper).filter(is_active=True)
    folded = visible.annotate(folded=Lower("name"))
    return {
        lines[name]: pk
        for names in chunks(lines, 500)
        for name, pk in folded.filter(folded__in=names).values_list("folded", "pk")
    }
