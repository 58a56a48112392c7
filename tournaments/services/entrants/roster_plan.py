"""What importing a roster would do, row by row. Nothing here writes."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q

from players.models import Club, Player
from players.rosters.columns import TEAM_ROLES
from players.rosters.rows import Person, Roster, parse
from players.rosters.table import Remark, Table
from players.services.rosters.findings import row_digest
from players.services.rosters.matching import EarlierRow, Target
from players.services.rosters.placing import place_people
from players.services.rosters.reading import (
    Choices,
    Placed,
    Reading,
    cleaned_people,
    note_shared_addresses,
    plan_affiliations,
)
from tournaments.grading.bot_names import spells
from tournaments.grading.gradebooks import Gradebook, read_gradebook
from tournaments.models import Enrolment, Entry, RosterRow, Tournament
from tournaments.services.entrants.roster_teams import Squad, note_other_teams, plan_teams
from tournaments.services.grading.enrolments import enrolled_before


@dataclass(frozen=True)
class Options(Choices):
    bots: bool = False


@dataclass
class Step(Placed):
    """One person to enter. `bot` is None until it exists."""

    wants_bot: bool = False
    bot: Player | None = None

    @property
    def entrant(self) -> Player | None:
        return self.bot if self.wants_bot else self.holder


class Plan(Reading):
    def __init__(self, roster: Roster, gradebook: Gradebook) -> None:
        super().__init__(roster)
        self.gradebook = gradebook
        self.steps: list[Step] = []
        # By line, the entries of those who are in already.
        self.entered: dict[int, Entry] = {}
        self.squads: list[Squad] = []


def unread_roles(t: Tournament) -> tuple[str, ...]:
    """Only a rating list has a use for a count of games."""
    return ("games", *(() if t.teams else TEAM_ROLES))


def read_roster(t: Tournament, table: Table, options: Options) -> tuple[Roster, Gradebook]:
    roster = parse(table, options.columns, options.header, without=unread_roles(t))
    return roster, read_gradebook(table, roster)


def plan_roster(
    actor: Player, tournament: Tournament, roster: Roster, gradebook: Gradebook, options: Options
) -> Plan:
    plan = Plan(roster, gradebook)
    people = cleaned_people(roster, plan)
    listed = tournament.entries.select_related("player__owner").order_by("pk")
    entries = {entry.player_id: entry for entry in listed}
    club = tournament.club
    target = Target(
        [(entry.player, entry.alias) for entry in entries.values()],
        earlier_rows(actor, people, tournament),
        private=tournament.access == Tournament.Access.PRIVATE,
        club=club if club and club.managed_by(actor) else None,
    )
    known = enrolled_before(tournament, gradebook, {each.line: each.name for each in roster.people})
    placed = place_people(actor, people, target, options, plan, known)
    plan.steps = [Step(**vars(row)) for row in placed]
    if options.bots:
        _choose_bots(actor, tournament, entries, plan)
    plan_affiliations(actor, plan.steps, plan)
    _leave_out_entered(entries, plan)
    note_shared_addresses(plan.steps, plan)
    if tournament.teams:
        plan.squads = plan_teams(tournament, [step.person for step in plan.steps], plan)
        note_other_teams(tournament, people, plan.entered, plan)
    plan.sort()
    return plan


def earlier_rows(
    actor: Player, people: list[Person], tournament: Tournament | None = None
) -> list[EarlierRow]:
    """The rows of this event's rosters, and of the actor's others, that may be these people's."""
    whose = Q(entry__tournament=tournament) | Q(entry__tournament__organiser=actor)
    whose |= Q(entry__tournament__club__in=Club.objects.staffed_by(actor))
    same = Q(digest__in=[row_digest(person) for person in people])
    numbered = Q(id_heading__in={person.id_heading for person in people if person.id})
    rows = RosterRow.objects.filter(whose, same | numbered).order_by("pk")
    columns = ("player", "entry__tournament", "digest", "id_heading", "id_digest")
    return [
        EarlierRow(player, tournament is not None and event == tournament.pk, *hashes)
        for player, event, *hashes in rows.values_list(*columns)
    ]


def _choose_bots(actor: Player, t: Tournament, entries: dict[int, Entry], plan: Plan) -> None:
    bots_of: dict[int | None, list[Player]] = defaultdict(list)
    owners = {step.holder for step in plan.steps if step.holder}
    bots = Player.objects.visible_to(actor).filter(owner__in=owners, is_active=True)
    if t.hosted:
        # The bot of an earlier assignment would bring its program, and so never be missing.
        earlier = Enrolment.objects.filter(entry__tournament__hosting__isnull=False)
        unused = ~Q(pk__in=earlier.values("entry__player"))
        bots = bots.filter(unused | Q(pk__in=t.entries.values("player")))
    for bot in bots:
        bots_of[bot.owner_id].append(bot)
    sound = []
    for step in plan.steps:
        step.wants_bot = step.holder is None or step.holder.kind == Player.Kind.HUMAN
        owned = bots_of[step.holder.pk] if step.holder else []
        secret = step.person.label if t.hides_names else ""
        discreet = [bot for bot in owned if not spells(f"{bot.name} {bot.label}", secret)]
        owned = [bot for bot in owned if bot.pk in entries][:1] or discreet
        if len(owned) > 1:
            listed = ", ".join(sorted(bot.name for bot in owned)[:5])
            why = f"{step.holder} has several bots ({listed}). "
            why += "Name the one to enter in a column called “account”."
            plan.problems.append(Remark(step.person.line, why))
        else:
            step.bot = owned[0] if owned else None
            sound.append(step)
    plan.steps = sound


def _leave_out_entered(entries: dict[int, Entry], plan: Plan) -> None:
    lines: dict[int, int] = {}
    steps, plan.steps = plan.steps, []
    for step in steps:
        line, found = step.person.line, step.entrant or step.holder
        if step.entrant and (entry := entries.get(step.entrant.pk)):
            state = "" if entry.is_active else f", and {entry.status}"
            plan.skipped.append(Remark(line, f"Already entered as {entry.player}{state}."))
            plan.entered[line] = entry
        elif found and lines.setdefault(found.pk, line) != line:
            plan.skipped.append(Remark(line, f"Repeats line {lines[found.pk]}: {found}."))
        else:
            plan.steps.append(step)
