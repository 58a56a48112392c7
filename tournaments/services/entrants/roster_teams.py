"""The teams that a roster's columns team, board and captain make."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from players.models import Player
from players.rosters.cells import quoted
from players.rosters.headings import heading
from players.rosters.names import name_key
from players.rosters.rows import Person
from players.rosters.table import Remark
from players.services.rosters.reading import Reading
from tournaments.models import Entry, Team, Tournament
from tournaments.queries.teams.squads import teams_of
from tournaments.services.entrants import entries, squads
from tournaments.services.validation import why_refused

_MARKS = "x y yes c captain capt true 1 ja j oui si sim tak ano jah да 是 はい 예"
_YES = set(map(heading, _MARKS.split()))
_BLANKS = "n no false 0 nein non nie ne ei нет 否 いいえ"
_NO = set(map(heading, _BLANKS.split()))
_TICKS = "✓✔☑✅*+"


class Squad(NamedTuple):
    """A team's newcomers, in the roster's board order."""

    name: str
    team: Team | None
    """None until it is made."""
    people: list[Person]
    captain: Person | None

    def described(self) -> dict[int, str]:
        """For a preview, by line."""
        return {
            person.line: (
                f"Number {number} of {self.name}, and its captain."
                if person == self.captain
                else f"Number {number} of {self.name}."
            )
            for number, person in self.places()
        }

    def places(self) -> list[tuple[int, Person]]:
        """In the board order. Before the start, a board can put one ahead of earlier players."""
        first = len(self.team.players) + 1 if self.team else 1
        fixed = self.team is not None and self.team.tournament.started_at is not None
        return [
            (last if fixed or not person.board else min(person.board, last), person)
            for last, person in enumerate(self.people, first)
        ]


def plan_teams(t: Tournament, people: list[Person], plan: Reading) -> list[Squad]:
    """`people` are those to enter. Faults are added to the plan. Nothing is written.

    Without a team column, those of one club or school are a team.
    """
    by_club = not any(column.role == "team" for column in plan.columns)
    rows = defaultdict(list)
    for person in people:
        name = person.club if by_club else person.team
        if not name:
            why = "It names no team. In a team event, a column called “team” gives each player's."
            plan.problems.append(Remark(person.line, why))
        elif why := why_refused(squads.clean_name, name):
            plan.problems.append(Remark(person.line, why))
        else:
            rows[squads.key_of(squads.clean_name(name))].append((squads.clean_name(name), person))
    known = {squads.key_of(team.name): team for team in teams_of(t)}
    found = []
    for key, listed in rows.items():
        team, name = known.get(key), listed[0][0]
        ordered = [person for _, person in listed]
        ordered.sort(key=lambda person: (not person.board, person.board or 0))
        squad = Squad(team.name if team else name, team, ordered, _captain(ordered, plan))
        _check(t, squad, plan)
        found.append(squad)
    if new := sum(squad.team is None for squad in found):
        entries.require_room(t, new)
    return found


def _captain(people: list[Person], plan: Reading) -> Person | None:
    """The column has a mark in the captain's row, or the captain's name in any."""
    by_name = {name_key(person.label): person for person in people}
    named = {}
    for person in people:
        word = heading(person.captain)
        if word in _YES or (person.captain and person.captain in _TICKS):
            named[person.line] = person
        elif other := by_name.get(name_key(person.captain)) if word else None:
            named[other.line] = other
        elif word and word not in _NO:
            why = f"{quoted(person.captain)} is no new player of this team. Name its captain later."
            plan.notes.append(Remark(person.line, why))
    captains = list(named.values())
    for person in captains[1:]:
        plan.problems.append(Remark(person.line, "Its team already has a captain in this roster."))
    return captains[0] if captains else None


def _check(t: Tournament, squad: Squad, plan: Reading) -> None:
    old = len(squad.team.players) if squad.team else 0
    if why := why_refused(squads.require_size, t, squad.name, old + len(squad.people)):
        plan.problems.append(Remark(squad.people[-1].line, why))
    if squad.team and not squad.team.is_active:
        plan.problems.append(Remark(squad.people[0].line, f"{squad.name} has left the event."))
    boards = Counter(person.board for person in squad.people if person.board)
    for person in squad.people:
        if person.board and boards[person.board] > 1:
            why = f"Another player of {squad.name} has board {person.board} too."
            plan.problems.append(Remark(person.line, why))
        elif person.board and person.board <= old and t.started_at:
            why = "The board order was fixed at the start, so this player comes last in it."
            plan.notes.append(Remark(person.line, why))


def note_other_teams(
    t: Tournament, people: list[Person], entered: Mapping[int, Entry], plan: Reading
) -> None:
    """A roster never moves a player who is entered already."""
    names: dict[int | None, str] = dict(t.entered_teams.values_list("pk", "name"))
    for person in people:
        own = names[entered[person.line].team_id] if person.line in entered else ""
        if own and person.team and squads.key_of(own) != squads.key_of(person.team):
            why = f"This player stays in {own}. Change that on the teams' pages."
            plan.notes.append(Remark(person.line, why))


def form_teams(
    actor: Player, t: Tournament, planned: list[Squad], entered: Mapping[int, Entry]
) -> None:
    """`entered` has the new entries by line. The caller holds the lock."""
    for squad in planned:
        team = squad.team or squads.add_team(actor, t, squad.name)
        members = team.players
        for number, person in squad.places():
            members.insert(number - 1, entered[person.line])
        squads.seat_in_order(t, team, members)
        if squad.captain:
            player = entered[squad.captain.line].player
            team.captain = player.owner or player
            team.save(update_fields=["captain"])
