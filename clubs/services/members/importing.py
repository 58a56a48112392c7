"""Import a list of members: all of it, or nothing."""

from django.db import transaction

from clubs.services import membership, rating_list, rights
from clubs.services.members.editing import draft_member
from clubs.services.members.plan import NEW, Plan, Step, plan_members, read_members
from players.models import Club, Membership, Player
from players.rosters.table import Table
from players.services import accounts, juniors, managed_accounts, names
from players.services.rosters.findings import row_digest
from players.services.rosters.reading import Choices, affiliation_of
from tournaments.store import lock_rosters

_ROWS_AT_ONCE = 200


def preview_members(actor: Player, club: Club, table: Table, choices: Choices) -> Plan:
    rights.require_staff(actor, club)
    return plan_members(actor, club, *read_members(club, table, choices), choices)


def import_members(actor: Player, club: Club, table: Table, choices: Choices) -> Plan:
    """Add or update every row but those with an open question."""
    rights.require_staff(actor, club)
    roster, details = read_members(club, table, choices)
    with transaction.atomic():
        # An event's roster may name the same newcomer at the same moment.
        lock_rosters()
        with rights.locked(club):
            rights.require_staff(actor, club)
            plan = plan_members(actor, club, roster, details, choices)
            plan.require_sound()
            _update(actor, club, [step for step in plan.steps if step.outcome != NEW])
            _create(actor, club, [step for step in plan.steps if step.outcome == NEW])
            managed_accounts.fill_affiliations(plan.affiliations)
            rating_list.ask_for_update(club)
    return plan


def _create(actor: Player, club: Club, steps: list[Step]) -> None:
    free = names.FreeNames()
    # The names that rows ask for are claimed first, so that no made-up name takes one of them.
    granted = {wish for step in steps if (wish := step.wished_name) and free.claim(wish)}
    drafts = []
    for step in steps:
        person, junior = step.person, "junior" in step.account
        wish = step.wished_name
        name = wish if wish in granted else free.like(person.label, secret=junior)
        given = {"display_name": person.name, "email": person.email, "junior": junior}
        step.holder = draft_member(actor, club, name, affiliation=affiliation_of(person), **given)
        drafts.append(step.holder)
    Membership.objects.bulk_create(
        Membership(club=club, player=player, row_digest=row_digest(step.person), **step.kept)
        for step, player in zip(steps, accounts.create_players(drafts), strict=True)
    )


def _update(actor: Player, club: Club, steps: list[Step]) -> None:
    changed, children = [], []
    for step in steps:
        assert step.holder
        row = step.membership or membership.add_member(actor, club, step.holder)
        if row is None:
            continue
        values = step.kept | {"row_digest": row_digest(step.person)}
        if any(getattr(row, key) != value for key, value in values.items()):
            vars(row).update(values)
            changed.append(row)
        if "name" in step.account:
            accounts.update_profile(step.holder, display_name=step.account["name"])
        if "email" in step.account:
            managed_accounts.set_email(actor, step.holder, step.account["email"])
        if "junior" in step.account:
            children.append(step.holder)
    fields = ["number", "starting_rating", "categories", "row_digest"]
    Membership.objects.bulk_update(changed, fields, batch_size=_ROWS_AT_ONCE)
    juniors.make_juniors(children)
