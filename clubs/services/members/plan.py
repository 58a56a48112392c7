"""What importing a list of members would do, row by row. Nothing here writes.

An import adds and updates. An empty cell erases nothing, a member who is not in the file stays, and
no file ends a junior's protection.
"""

from dataclasses import dataclass, field
from typing import Any

from clubs.models import Application
from clubs.queries.members import categories_of
from clubs.services.members.details import Categories, clean_member_id
from players.models import Club, Membership, Player
from players.rosters.members import Details, parse_members
from players.rosters.rows import Roster
from players.rosters.table import Remark, Table
from players.services import managed_accounts
from players.services.rosters.matching import EarlierRow, Target
from players.services.rosters.members import member_id
from players.services.rosters.placing import place_people
from players.services.rosters.reading import (
    Choices,
    Placed,
    Reading,
    cleaned_people,
    note_shared_addresses,
    plan_affiliations,
    problems_of,
)
from tournaments.services.entrants.roster_plan import earlier_rows
from web import time
from web.refusals import Refusal

NEW, JOINS, INVITED, UPDATED, UNCHANGED = "new", "joins", "invited", "updated", "unchanged"


@dataclass
class Step(Placed):
    outcome: str = NEW
    membership: Membership | None = None
    # The new values of the membership's fields, and of the account's.
    kept: dict[str, Any] = field(default_factory=dict)
    account: dict[str, Any] = field(default_factory=dict)


class Plan(Reading):
    def __init__(self, roster: Roster) -> None:
        super().__init__(roster)
        self.steps: list[Step] = []

    @property
    def counts(self) -> dict[str, int]:
        outcomes = [step.outcome for step in self.steps]
        added = outcomes.count(NEW) + outcomes.count(JOINS)
        return {"added": added} | {
            key: outcomes.count(key) for key in (INVITED, UPDATED, UNCHANGED)
        }


def read_members(club: Club, table: Table, choices: Choices) -> tuple[Roster, dict[int, Details]]:
    known = categories_of(club)
    return parse_members(table, choices.columns, choices.header, known, time.now().year)


def plan_members(
    actor: Player, club: Club, roster: Roster, details: dict[int, Details], choices: Choices
) -> Plan:
    plan = Plan(roster)
    people = cleaned_people(roster, plan)
    members = {row.player_id: row for row in club.memberships.all()}
    earlier = [EarlierRow(pk, True, row.row_digest) for pk, row in members.items()]
    target = Target(earlier=[*earlier_rows(actor, people), *earlier], club=club)
    placed = place_people(actor, people, target, choices, plan, {})
    holders = [row.holder.pk for row in placed if row.holder]
    managed = set(managed_accounts.managed_by(actor).filter(pk__in=holders))
    applied = dict(club.applications.values_list("player", "kind"))
    categories = Categories(categories_of(club))
    lines: dict[Player, int] = {}
    for row in placed:
        step, holder, line = Step(**vars(row)), row.holder, row.person.line
        if holder and lines.setdefault(holder, line) != line:
            plan.skipped.append(Remark(line, f"Repeats line {lines[holder]}: {holder}."))
            continue
        with problems_of(row.person, plan):
            if holder and holder.kind != Player.Kind.HUMAN:
                raise Refusal(400, "invalid_roster", f"{holder} is a bot. Only people join a club.")
            step.membership = members.get(holder.pk) if holder else None
            if holder and not step.membership:
                kind = applied.get(holder.pk)
                agrees = holder == actor or holder in managed or kind == Application.Kind.REQUEST
                step.outcome = JOINS if agrees else INVITED
                if not agrees and (why := _why_not_invited(holder, kind)):
                    plan.skipped.append(Remark(line, why))
                    continue
            _plan_membership(step, details[line], categories)
            _plan_account(step, details[line], holder in managed, plan)
            plan.steps.append(step)
    plan_affiliations(actor, [step for step in plan.steps if step.outcome != INVITED], plan)
    for step in plan.steps:
        if step.membership:
            changed = step.kept or step.account or step.holder in plan.affiliations
            step.outcome = UPDATED if changed else UNCHANGED
    note_shared_addresses([step for step in plan.steps if not step.membership], plan)
    plan.sort()
    return plan


def _why_not_invited(holder: Player, application: str | None) -> str:
    if holder.is_junior:
        return f"{holder} is a junior, whom only those who look after the account can add."
    if application == Application.Kind.DECLINED:
        return f"{holder} has declined an invitation, and can ask to join instead."
    return ""


def _plan_membership(step: Step, details: Details, categories: Categories) -> None:
    stored = step.membership or Membership()
    given = {
        "number": clean_member_id(member_id(step.person)),
        "starting_rating": step.person.rating,
        "categories": categories.merged(stored.categories, details.categories),
    }
    step.kept = {key: new for key, new in given.items() if new and new != getattr(stored, key)}


def _plan_account(step: Step, details: Details, managed: bool, plan: Plan) -> None:
    person, holder = step.person, step.holder

    def note(why: str) -> None:
        plan.notes.append(Remark(person.line, why))

    if holder is None:
        step.account = {"junior": True} if details.junior else {}
        return
    if details.junior is False and holder.is_junior:
        note("Stays a junior. To end that, edit the member.")
    elif details.junior and not holder.is_junior:
        if holder.organises:
            note("Is not made a junior, as organisers and staff cannot be.")
        elif managed:
            step.account["junior"] = True
        else:
            note(f"Is not made a junior: the club does not look after the account {holder}.")
    if not managed:
        return
    # Only a row that names the account is surely a correction, and not just another spelling.
    if person.account.lower() == holder.name.lower() and person.name not in ("", holder.label):
        step.account["name"] = person.name
    if person.email not in ("", holder.email):
        if holder.email_confirmed or (holder.email and not holder.email_vouched):
            note("Keeps the address that they gave or confirmed themselves.")
        else:
            step.account["email"] = person.email
