"""A class with its work and its grades, derived each time. Only for the organiser's eyes."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Player
from tournaments.grading import gradebooks
from tournaments.grading.bot_names import spells
from tournaments.grading.gradebooks import Row
from tournaments.grading.scheme import NOTHING, Marks, Record, Scheme, mark, usual_scheme
from tournaments.models import Enrolment, Entry, Grading, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.references import references_in
from tournaments.queries.shared_standings import shared_standings
from tournaments.queries.submissions import Work, work_of
from tournaments.scoring.ranking import ranked
from tournaments.scoring.results import parse
from web.sheets import Sheet

_WHY_NOTHING = {
    "missing": gettext_lazy("No work was handed in, which scores nothing."),
    "failed": gettext_lazy("The work does not build or run, which scores nothing."),
    "checking": gettext_lazy("The work is still being checked, which scores nothing."),
}


@dataclass
class Student:
    entry: Entry
    enrolment: Enrolment | None
    work: Work | None
    """None for an entrant whom the site does not run."""
    results: dict[int, list[str]] = field(default_factory=dict)
    rank: int | None = None
    faults: int = 0
    why_nothing: str = ""
    marks: Marks = NOTHING
    grade: float | None = None
    """On the sheet's scale. None while results to come could change it."""

    @property
    def name(self) -> str:
        return self.entry.alias or (self.entry.player.owner or self.entry.player).label

    @property
    def row(self) -> Row:
        if self.enrolment:
            return self.enrolment.row
        return Row("", [("name", self.name), ("account", self.entry.player.name)])

    @property
    def details(self) -> str:
        """What stands under the name, and tells namesakes apart."""
        row = self.row
        return " · ".join(filter(None, [row.identifier, row.section, self.entry.player.name]))

    @property
    def is_named_by_bot(self) -> bool:
        """Whether classmates could tell from the bot's name whose it is."""
        bot = self.entry.player
        return spells(f"{bot.name} {bot.display_name}", self.name) and self.name != bot.label

    @property
    def beaten(self) -> int:
        return sum("won" in results for results in self.results.values())

    @property
    def excused(self) -> bool:
        return bool(self.enrolment and self.enrolment.late_excused)

    @property
    def late(self) -> bool:
        return bool(self.work and self.work.late and not self.excused)


def class_of(t: Tournament) -> list[Student]:
    """In the roster's order, and then that of entry. The house and closed accounts get no grade."""
    entries = t.entries.filter(player__closed_at=None).exclude(player__kind=Player.Kind.HOUSE)
    enrolments = Enrolment.objects.filter(entry__tournament=t).in_bulk()
    work = work_of(t) if t.hosted else {}
    students = [
        Student(entry, enrolments.get(entry.pk), work.get(entry.pk))
        for entry in entries.select_related("player__owner").order_by("pk")
    ]
    return sorted(students, key=lambda each: (each.enrolment and each.enrolment.position) or inf)


def grading_of(t: Tournament) -> Grading:
    return Grading.objects.defer("starter").filter(pk=t.pk).first() or Grading(tournament=t)


class Grades:
    def __init__(self, t: Tournament) -> None:
        self.t, self.grading, self._stages = t, grading_of(t), list(t.stages.all())
        found = references_in(t)
        self.references = {pk: found[pk] for stage in self._stages for pk in stage.references}

    @cached_property
    def scheme(self) -> Scheme:
        grading, usual = self.grading, usual_scheme(list(self.references))
        given = grading.points
        return Scheme(
            given["working"] if given else usual.working,
            {pk: given["references"].get(str(pk), 0) for pk in self.references}
            if given
            else usual.references,
            grading.drawn_percent,
            given["rank"] if given else usual.rank,
            grading.late_percent,
        )

    @cached_property
    def _class(self) -> list[Student]:
        return class_of(self.t)

    @cached_property
    def system(self) -> str:
        return gradebooks.system_of(student.row for student in self._class)

    @cached_property
    def _column(self) -> tuple[str, float | None]:
        assignments, chosen = dict(self.grading.assignments), self.grading.column
        return gradebooks.grade_column(self.system, assignments, chosen, self.t.name)

    @property
    def column(self) -> str:
        return self._column[0]

    @property
    def out_of(self) -> float:
        """The course system's maximum, if it gave one: Moodle skips any grade above it."""
        return self._column[1] or self.scheme.total

    @cached_property
    def final(self) -> bool:
        """Grades need not wait for a later stage that gives no points."""
        if self.t.status == Tournament.Status.FINISHED:
            return True
        graded = [stage for stage in self._stages if stage.references]
        over = all(stage.status == Stage.Status.FINISHED for stage in graded)
        return bool(graded) and over and not self.scheme.rank

    @cached_property
    def students(self) -> list[Student]:
        students, scheme = self._class, self.scheme
        standings = {row.competitor: row for row in shared_standings(self.t)}
        results, played = self._results()
        for student in students:
            pk = student.entry.pk
            student.results, student.why_nothing = results[pk], _why_nothing(student, pk in played)
            student.faults = standings[pk].faults if pk in standings else 0
        # Whoever scores nothing takes no place from the others.
        working = [student for student in students if not student.why_nothing]
        places = {pk: row.rank for pk, row in standings.items() if row.seeded and row.rank}
        placed = [student for student in working if student.entry.pk in places]
        for rank, student in ranked(placed, lambda student: places[student.entry.pk]):
            student.rank = rank
        for student in working:
            record = Record(student.results, student.rank, len(placed), student.late)
            student.marks = mark(scheme, record)
        if self.final:
            for student in students:
                student.grade = round(student.marks.total * self.out_of / (scheme.total or 1), 2)
        return students

    def _results(self) -> tuple[dict[int, dict[int, list[str]]], set[int]]:
        """Each entry's results against the references, and the entries that have played at all."""
        results: dict[int, dict[int, list[str]]] = defaultdict(dict)
        played: set[int] = set()
        for match in (match for stage in self._stages for match in history.match_records(stage)):
            if match.played:
                played.update(match.lineup)
            if match.lineup[-1] in self.references:
                entrant, reference = match.lineup
                results[entrant].setdefault(reference, []).append(_first_side(match.outcome))
        return results, played

    @property
    def left_off(self) -> list[Student]:
        """Those whom the course system would not know, as its roster did not name them."""
        return [each for each in self.students if self.system not in ("", each.row.system)]

    def sheet(self) -> Sheet:
        known = [each for each in self.students if self.system in ("", each.row.system)]
        grades = [(student.row, student.grade) for student in known]
        return gradebooks.grade_sheet(self.system, self.column, self.out_of, grades)


def _first_side(outcome: str) -> str:
    if not outcome:
        return ""
    result = parse(outcome, 2)
    return "won" if result.winner == 0 else "drawn" if result.places == (1, 1) else "lost"


def _why_nothing(student: Student, has_played: bool) -> str:
    if student.entry.status == Entry.Status.DISQUALIFIED:
        return _("Disqualified, which scores nothing.")
    if student.work:
        return str(_WHY_NOTHING.get(student.work.state, ""))
    return "" if has_played else _("No game was played, which scores nothing.")
