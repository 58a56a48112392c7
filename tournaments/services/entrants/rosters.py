"""Import a roster: all of it, or nothing."""

from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from players.models import Link, Player
from players.rosters.table import Table
from players.services import accounts, keyholders, links, managed_accounts, names, tokens
from players.services.rosters.findings import id_digest, row_digest
from players.services.rosters.reading import affiliation_of
from tournaments import store
from tournaments.grading.bot_names import made_up_name
from tournaments.models import Entry, RosterRow, Tournament
from tournaments.services import rights
from tournaments.services.entrants import entries
from tournaments.services.entrants.roster_plan import (
    Options,
    Plan,
    Step,
    plan_roster,
    read_roster,
)
from tournaments.services.entrants.roster_teams import form_teams
from tournaments.services.grading.enrolments import enrol
from tournaments.services.locking import locked


class Credentials(NamedTuple):
    """Only an account that the roster created has a link or a token here."""

    line: int
    label: str
    email: str
    player: str
    signin_link: str | None
    bot: str | None
    token: str | None
    identifier: str = ""
    """The roster's login, address or id, by which namesakes get the right slip."""


def link_base(request: HttpRequest) -> str:
    """The public URL or, on a site without one, the address that the organiser reaches it by."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def preview_roster(actor: Player, tournament: Tournament, table: Table, options: Options) -> Plan:
    """The plan, refused as the import would be. It only reads, so games go on meanwhile."""
    rights.require_manager(actor, tournament)
    rights.require_trusted(actor, tournament)
    plan = plan_roster(actor, tournament, *read_roster(tournament, table, options), options)
    if plan.steps and not plan.problems:
        entries.admissible(tournament, list(map(_entrant, plan.steps)))
    return plan


def _entrant(step: Step) -> entries.Entrant:
    """In a preview, an unsaved player stands in for an account that does not exist yet."""
    person, kind = step.person, Player.Kind.BOT if step.wants_bot else Player.Kind.HUMAN
    player = step.entrant or Player(name=person.label, kind=kind)
    # A bot whose token is only now handed out has had no chance to say what it can play.
    never_connected = not player.present_until_ms
    details = person.seed, person.rating, person.name
    return entries.Entrant(player, *details, never_connected, for_a_team=True)


def import_roster(
    actor: Player,
    tournament: Tournament,
    table: Table,
    options: Options,
    *,
    base: str | None = None,
) -> tuple[Plan, list[Credentials]]:
    """Enter every row but those with an open question.

    With `options.bots`, each person's bot is entered in their place, and made if they have none.
    """
    rights.require_manager(actor, tournament)
    rights.require_trusted(actor, tournament)
    roster, gradebook = read_roster(tournament, table, options)
    with transaction.atomic():
        # Imports take turns, as two events' rosters may name the same newcomer. This lock comes
        # before the event's, so that the event's games go on during the wait.
        store.lock_rosters()
        with locked(tournament.pk) as event:
            plan = plan_roster(actor, event, roster, gradebook, options)
            plan.require_sound()
            handed = _create_accounts(actor, event, plan, base)
            managed_accounts.fill_affiliations(plan.affiliations)
            entered = plan.entered | _enter(actor, event, _in_order_of_entry(event, plan))
            form_teams(actor, event, plan.squads, entered)
            # A club's list is no class, and nothing more of it is kept than the accounts hold.
            if gradebook.system or event.is_graded:
                enrol(event, gradebook, entered)
    return plan, handed


def _in_order_of_entry(event: Tournament, plan: Plan) -> list[Step]:
    """A roster is alphabetical, so in its order the bots' names would hide nobody.

    Nothing here is random: the same roster must give the same seeds and so the same games. The hash
    has the site's key in it, as classmates know each other's names and could work out a plain one.
    """
    if not event.hides_names:
        return plan.steps
    keyed = partial(salted_hmac, "tournaments.order_of_entry", algorithm="sha256")
    return sorted(plan.steps, key=lambda step: keyed(row_digest(step.person)).digest())


def _create_accounts(
    actor: Player, event: Tournament, plan: Plan, base: str | None
) -> list[Credentials]:
    """Give each step the person and the bot that it lacks.

    Their names are chosen only now, as `ada-2` in a preview would give away an unlisted `ada`.
    """
    steps, private = plan.steps, event.access == Tournament.Access.PRIVATE
    draft = partial(
        accounts.draft,
        created_by=actor,
        managing_club=event.club,
        listed=False if private else None,
        email_vouched=True,
    )
    free = names.FreeNames()
    # The names that rows ask for are claimed first, so that no made-up name takes one of them.
    granted = {wish for step in steps if (wish := step.wished_name) and free.claim(wish)}
    people, bots = {}, {}
    for step in steps:
        person, wish = step.person, step.wished_name
        if step.holder is None:
            name = wish if wish in granted else free.like(person.label, secret=private)
            step.holder = draft(
                name,
                display_name=person.name,
                email=person.email,
                affiliation=affiliation_of(person),
            )
            people[person.line] = step.holder
    for step in _in_order_of_entry(event, plan):
        person = step.person
        if step.holder and step.wants_bot and step.bot is None:
            secret = private or not step.holder.listed
            if event.hides_names:
                name = free.like(made_up_name(person.label), secret=True)
            else:
                name = free.like(
                    person.label if secret else step.holder.name, "-bot", secret=secret
                )
            step.bot = bots[person.line] = draft(name, kind="bot", owner=step.holder)
    signins = links.issue_links(
        accounts.create_players([*people.values()]), Link.Purpose.SIGNIN, base=base
    )
    link_of = dict(zip(people, signins, strict=True))
    bot_tokens = tokens.first_tokens(accounts.create_players([*bots.values()]))
    token_of = dict(zip(bots, bot_tokens, strict=True))
    keyholders.note_links(actor, people.values())
    keyholders.note_tokens(actor, dict(zip(bots.values(), bot_tokens, strict=True)))
    return [
        Credentials(
            line,
            step.person.label,
            step.person.email,
            str(step.holder),
            link_of.get(line),
            bots[line].name if line in bots else None,
            token_of.get(line),
            plan.gradebook.rows[line].identifier,
        )
        for step in steps
        if (line := step.person.line) in people or line in bots
    ]


def _enter(actor: Player, event: Tournament, steps: list[Step]) -> dict[int, Entry]:
    """The new entries, by line."""
    added = entries.enter_many(actor, event, list(map(_entrant, steps))) if steps else []
    RosterRow.objects.bulk_create(
        RosterRow(
            entry=entry,
            player=step.holder,
            digest=row_digest(step.person),
            id_heading=step.person.id_heading,
            id_digest=id_digest(step.person),
        )
        for step, entry in zip(steps, added, strict=True)
    )
    return {step.person.line: entry for step, entry in zip(steps, added, strict=True)}
