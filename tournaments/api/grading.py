"""A class contest: the course system's zip, the scheme, the grades and similar sources."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.rosters import DRY_RUN, DRY_RUN_PARAMETER, dry_run_in_query
from tournaments.api.fields import EventView
from tournaments.api.standings import ListView
from tournaments.models.grading import MOST_POINTS
from tournaments.queries.grades import Grades, Student
from tournaments.queries.similarity import compare_class
from tournaments.services.grading import class_zips, schemes


def _by_file(given: Any, kind: type, example: str) -> Any:
    if not isinstance(given, dict) or not all(type(value) is kind for value in given.values()):
        raise s.ValidationError(f'Give an object by file name, as in {{"a.py": {example}}}.')
    return given


class ClassZipSerializer(s.Serializer):
    file = s.FileField(help_text="Canvas's or Moodle's zip, or a file or folder for each account.")
    matches = s.JSONField(
        required=False,
        help_text="A JSON object from the name of a file in the zip to the bot whose work it is, "
        'or to "" to leave it out. The files that came with it follow it.',
    )
    late = s.JSONField(
        required=False, help_text="A JSON object from a file's name to whether that work is late."
    )
    dry_run = s.BooleanField(default=False, help_text=DRY_RUN)

    def validate_matches(self, given: Any) -> Any:
        return _by_file(given, str, '"a-bot"')

    def validate_late(self, given: Any) -> Any:
        return _by_file(given, bool, "true")


class MatchedWorkSerializer(s.Serializer):
    label = s.CharField(source="student.name")  # type: ignore[assignment]
    player = s.CharField(source="student.entry.player.name")
    submission = s.CharField(
        source="submission.pk", allow_null=True, help_text="Null in a dry run."
    )
    late = s.BooleanField()
    files = s.ListField(child=s.CharField(), source="hand_in.paths")


class FileNoteSerializer(s.Serializer):
    file = s.CharField(source="hand_in.key")
    why = s.CharField(source="note")


class IntakeSerializer(s.Serializer):
    matched = MatchedWorkSerializer(many=True)
    unmatched = s.ListField(child=s.CharField(), help_text="The names of files that are nobody's.")
    missing = s.ListField(child=s.CharField(), help_text="The labels of those with no work at all.")
    notes = FileNoteSerializer(many=True, help_text="Why files are unmatched, and other doubts.")


class ClassZipView(EventView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Upload a class's work as one zip",
        request=ClassZipSerializer,
        responses=IntakeSerializer,
        parameters=[DRY_RUN_PARAMETER],
    )
    def post(self, request: Request, id: str) -> Response:
        """Each match becomes a submission, which is then checked. Before the start only."""
        t, asked = self.managed_event(id), self.read(ClassZipSerializer)
        content, dry_run = asked["file"].read(), dry_run_in_query(request) or asked["dry_run"]
        intake = class_zips.read_zip(
            self.actor, t, content, asked.get("matches"), asked.get("late")
        )
        if not dry_run:
            class_zips.store(self.actor, t, intake)
        answer = {
            "matched": intake.matched,
            "unmatched": [name for each in intake.unmatched for name in each.hand_in.paths],
            "missing": [student.name for student in intake.missing],
            "notes": [each for each in intake.placed if each.note],
        }
        return Response(IntakeSerializer(answer).data)


def _figure(text: str, most: float = MOST_POINTS) -> s.FloatField:
    return s.FloatField(min_value=0, max_value=most, required=False, help_text=text)


class SchemeSerializer(s.Serializer):
    working = _figure("Points for work that builds and plays.")
    references = s.DictField(
        child=s.FloatField(), required=False, help_text="Points for beating each, by account name."
    )
    drawn_percent = _figure("How much of a reference's points a drawn match earns.", 100)
    rank = _figure("Points for first place. Each later place gets an equal step fewer.")
    late_percent = _figure("How much of its points late work loses.", 100)
    show_grades = s.BooleanField(
        required=False, help_text="Whether students see their own grades once those are final."
    )
    column = s.CharField(
        required=False,
        allow_blank=True,
        max_length=300,
        help_text="The grades' heading in the sheet.",
    )
    total = s.FloatField(read_only=True, help_text="The most points that the scheme gives.")
    out_of = s.FloatField(read_only=True, help_text="What `total` is scaled to in the sheet.")


class SchemeView(EventView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=SchemeSerializer)
    def get(self, request: Request, id: str) -> Response:
        """How the event is graded. For its organiser."""
        grades = Grades(self.managed_event(id))
        scheme, entries = grades.scheme, grades.references
        return Response(
            vars(scheme)
            | {
                "references": {entries[pk].player.name: n for pk, n in scheme.references.items()},
                "show_grades": grades.grading.show_grades,
                "column": grades.column,
                "total": scheme.total,
                "out_of": grades.out_of,
            }
        )

    @extend_schema(request=SchemeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Change the scheme, also after the event has ended."""
        t = self.managed_event(id)
        schemes.set_scheme(self.actor, t, **self.read(SchemeSerializer))
        return self.get(request, id)


class GradeSerializer(s.Serializer):
    label = s.CharField(source="name")  # type: ignore[assignment]
    player = s.CharField(source="entry.player.name")
    section = s.CharField(source="row.section", allow_blank=True)
    work = s.CharField(
        source="work.state", allow_null=True, help_text="ready, checking, failed or missing."
    )
    submission = s.SerializerMethodField(help_text="The one that plays, or else the failed one.")
    late = s.BooleanField()
    points = s.FloatField(source="marks.total", help_text="By the scheme, so far.")
    grade = s.FloatField(allow_null=True, help_text="As in the sheet; null until it is final.")

    def get_submission(self, student: Student) -> str | None:
        return student.work.submission.pk if student.work and student.work.submission else None


class GradesView(ListView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=GradeSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Each student's work and grade, in the roster's order. For the event's organiser."""
        return self.answer(Grades(self.managed_event(id)).students, GradeSerializer)


class SimilarPairSerializer(s.Serializer):
    players = s.ListField(child=s.CharField())
    labels = s.ListField(child=s.CharField())
    score = s.FloatField(help_text="From 0 to 1: how much of their own code the two share.")


class SimilarityView(ListView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=SimilarPairSerializer(many=True))
    def get(self, request: Request, id: str) -> Response:
        """Pairs of similar sources, highest first: a lead, not a verdict. For the organiser."""
        rows = [
            {
                "players": [student.entry.player.name for student in students],
                "labels": [student.name for student in students],
                "score": pair.score,
            }
            for pair, *students in compare_class(self.managed_event(id)).pairs
        ]
        return self.answer(rows, SimilarPairSerializer)


urlpatterns = [
    path("tournaments/<str:id>/submissions/", ClassZipView.as_view(), name="api-class-zip"),
    path("tournaments/<str:id>/scheme/", SchemeView.as_view(), name="api-scheme"),
    path("tournaments/<str:id>/grades/", GradesView.as_view(), name="api-grades"),
    path("tournaments/<str:id>/similarity/", SimilarityView.as_view(), name="api-similarity"),
]
