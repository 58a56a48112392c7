"""Who is missing, late or does not build, and the upload of the course system's zip."""

import hashlib
from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players.models import Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, show
from tournaments.formats.base import count
from tournaments.models import Tournament
from tournaments.queries.grades import Student, class_of
from tournaments.queries.references import references_in
from tournaments.services.grading import class_zips
from tournaments.services.grading.class_zips import Intake
from tournaments.services.validation import why_refused
from web.forms import refusals_on, reporting
from web.refusals import Refusal

_ORDER = ("failed", "missing", "checking", "late", "ready")


def _state(student: Student) -> str:
    assert student.work is not None
    return "late" if student.work.state == "ready" and student.late else student.work.state


@event_page
def work(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if posted(request, "take_back"):
        with reporting(request):
            class_zips.take_back(actor, event, request.POST.get("submission", ""))
            messages.success(request, "The file is deleted. Upload the zip again to match it anew.")
        return go(event, "work")
    students = [(_state(student), student) for student in class_of(event) if student.work]
    students.sort(key=lambda row: _ORDER.index(row[0]))
    references = references_in(event).values()
    return show(
        request,
        event,
        "grading/work",
        "work",
        students=students,
        counts=Counter(state for state, _ in students),
        own_references=[entry for entry in references if entry.player.kind == Player.Kind.BOT],
        given_away=[each for _, each in students if event.hides_names and each.is_named_by_bot],
        obstacle=why_refused(class_zips.require_open_to_zips, actor, event),
    )


class ZipForm(forms.Form):
    file = forms.FileField(
        label="The zip",
        widget=forms.FileInput({"accept": ".zip"}),
        help_text="As Canvas or Moodle gives it, or with a file or folder for each account name.",
    )


@event_page
def upload(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    """The browser sends the zip again with the organiser's choices, so the server keeps no copy."""
    form = ZipForm(request.POST, request.FILES) if request.method == "POST" else ZipForm()
    context: dict[str, Any] = {}
    if form.is_valid():
        content = form.cleaned_data["file"].read()
        digest = hashlib.sha256(content).hexdigest()
        with refusals_on(form):
            intake = class_zips.read_zip(actor, event, content)
            context = _preview(intake, digest)
            if request.POST.get("seen") == digest:
                context["rows"] = rows = _as_answered(context["rows"], request)
                intake = class_zips.read_zip(actor, event, content, *_changes(rows))
                if request.POST.get("action") == "store":
                    return _store(request, actor, event, intake)
                context |= _preview(intake, digest)
    obstacle = why_refused(class_zips.require_open_to_zips, actor, event)
    context |= {"title": "Upload a zip", "form": form, "obstacle": obstacle}
    return show(request, event, "grading/upload", "work", **context)


def _choice(student: Student | None) -> str:
    """With the course system's id, by which the organiser can tell namesakes apart."""
    if student is None:
        return ""
    return " ".join(filter(None, [student.name, student.row.number, f"({student.entry.player})"]))


def _preview(intake: Intake, digest: str) -> dict[str, Any]:
    rows = [
        {"number": number, "placed": each, "who": _choice(each.student), "late": each.late}
        for number, each in enumerate(intake.placed)
    ]
    return {
        "intake": intake,
        "seen": digest,
        "rows": sorted(rows, key=lambda row: bool(row["who"])),
        "late": sum(each.late for each in intake.matched),
        "choices": list(dict.fromkeys(map(_choice, [*intake.missing, *intake.students]))),
    }


def _as_answered(rows: list[dict[str, Any]], request: HttpRequest) -> list[dict[str, Any]]:
    posted = request.POST
    return [
        row
        | {
            "who": posted.get(f"who-{row['number']}", row["who"]).strip(),
            "late": f"late-{row['number']}" in posted,
        }
        for row in rows
    ]


def _changes(rows: list[dict[str, Any]]) -> tuple[dict[str, str], dict[str, bool]]:
    """Where the answers differ from what the zip says, by file."""
    matches, late = {}, {}
    for row in rows:
        placed, who = row["placed"], row["who"]
        if who != _choice(placed.student):
            matches[placed.hand_in.key] = who.rpartition("(")[2].removesuffix(")") or who
        if row["late"] != placed.late:
            late[placed.hand_in.key] = row["late"]
    return matches, late


def _store(request: HttpRequest, actor: Player, event: Tournament, intake: Intake) -> HttpResponse:
    if not intake.matched:
        raise Refusal(400, "invalid", "Nothing in the zip is matched to a student.")
    class_zips.store(actor, event, intake)
    left = f" {count(len(intake.unmatched), 'hand-in')} left out." * bool(intake.unmatched)
    messages.success(request, f"Stored the work of {count(len(intake.matched), 'student')}.{left}")
    return go(event, "work")
