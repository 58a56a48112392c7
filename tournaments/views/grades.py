"""One student's page: the grade point by point, the file that played, and each game's log."""

from collections import defaultdict
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from games.models import Seat
from games.models.game import FAULTS
from tournaments.models import Entry
from tournaments.queries.grades import Grades
from tournaments.queries.matches import entry_rows
from tournaments.queries.submissions import handed_in
from tournaments.views.frame import EventPage, event_path
from web.refusals import Refusal

_MOST_MATCHES = 200
_RESULTS = {
    "won": pgettext_lazy("a student's result", "won"),
    "drawn": pgettext_lazy("a student's result", "drawn"),
    "lost": pgettext_lazy("a student's result", "lost"),
    "playing": pgettext_lazy("a student's result", "playing"),
    "finished": pgettext_lazy("a student's result", "finished"),
    "aborted": pgettext_lazy("a student's result", "aborted"),
}
_FAULTS = {
    "crash": pgettext_lazy("why a bot lost", "crash"),
    "illegal_move": pgettext_lazy("why a bot lost", "illegal move"),
    "memory": pgettext_lazy("why a bot lost", "memory"),
    "timeout": pgettext_lazy("why a bot lost", "timeout"),
}


def grade_page(page: EventPage, entry_id: int) -> HttpResponse:
    manages, grades = page.event.managed_by(page.request.user), Grades(page.event)
    students = grades.students if manages or entry_id in page.graded else []
    student = next((each for each in students if each.entry.pk == entry_id), None)
    if student is None:
        raise Refusal(404, "not_found", _("This page is for the student and the organiser."))
    scheme = grades.scheme
    return page.render(
        "grade",
        student=student,
        grades=grades,
        shown=manages or (grades.final and grades.grading.show_grades),
        references=[
            (
                entry,
                [_RESULTS[result] for result in student.results.get(pk, []) if result],
                student.marks.references.get(pk, 0),
                scheme.references[pk],
            )
            for pk, entry in grades.references.items()
        ],
        matches=_matches(student.entry),
        handed_in=handed_in(page.event).filter(player=student.entry.player).order_by("number"),
    )


def _matches(entry: Entry) -> list[dict[str, Any]]:
    rows = entry_rows(entry, _MOST_MATCHES)
    match_of = {game: row.id for row in rows for game in row.games}
    seats = Seat.objects.filter(player=entry.player_id, game__in=match_of).select_related("game")
    games = defaultdict(list)
    for seat in seats.order_by("game__match_game__number"):
        game = seat.game
        result = "won" if game.winner == seat.index else "drawn" if seat.place == 1 else "lost"
        fault = _FAULTS[game.reason] if result == "lost" and game.reason in FAULTS else ""
        games[match_of[game.pk]].append(
            (seat, _RESULTS[result if seat.place else game.status], fault)
        )
    return [
        {"row": row, "others": [e for e in row.entries if e != entry], "games": games[row.id]}
        for row in rows
    ]


urlpatterns = [event_path("grades/<int:entry_id>/", grade_page, "tournament-grade")]
