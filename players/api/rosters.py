"""What the routes that import a list of people share: the request's fields, and the answer's."""

import re
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers as s
from rest_framework.request import Request

from players.api.columns import ColumnSerializer, ColumnsField
from players.rosters.table import MAX_BYTES, MAX_ROWS, Remark, Table
from players.services.rosters.reading import Reading
from web import text
from web.refusals import Refusal

DRY_RUN = "Answer as for an import; change nothing."
DRY_RUN_PARAMETER = OpenApiParameter("dry_run", bool, description=DRY_RUN)


class RosterFileSerializer(s.Serializer):
    file = s.FileField(
        allow_empty_file=True,
        help_text=f"CSV, TSV or a workbook; up to {MAX_BYTES // 10**6} MB and {MAX_ROWS:,} people.",
    )
    encoding = s.CharField(
        default="",
        allow_blank=True,
        max_length=40,
        help_text="The file's encoding, such as `windows-1250`. By default it is detected.",
    )
    answers = s.JSONField(
        required=False,
        help_text="A JSON object with one of the `choices` for each line that has a question: "
        '`{"2": "new", "5": "account:zoe", "6": "skip"}`.',
    )
    columns = ColumnsField()
    header = s.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        help_text="The line of the header, or 0 if there is none. By default it is found.",
    )
    dry_run = s.BooleanField(default=False, help_text=DRY_RUN)

    def validate_encoding(self, name: str) -> str:
        if name and not text.lookup(name):
            raise s.ValidationError(text.UNKNOWN)
        return name

    def validate_answers(self, answers: Any) -> dict[int, str]:
        if not isinstance(answers, dict) or len(answers) > MAX_ROWS:
            raise s.ValidationError(f"Give an object with up to {MAX_ROWS:,} lines.")
        if not all(re.fullmatch("[0-9]{1,9}", k) and type(v) is str for k, v in answers.items()):
            raise s.ValidationError('Give an answer for each line number, as in {"2": "new"}.')
        return {int(line): answer for line, answer in answers.items()}


class LineSerializer(s.Serializer):
    line = s.IntegerField()
    why = s.CharField()


class QuestionSerializer(LineSerializer):
    choices = s.ListField(child=s.CharField(), help_text="What `answers` may give for this line.")


class ReadingSerializer(s.Serializer):
    columns = ColumnSerializer(many=True)
    header = s.IntegerField(allow_null=True, help_text="The line that was taken for the header.")
    skipped = LineSerializer(many=True, help_text="People who were not entered, and why.")
    questions = QuestionSerializer(many=True, help_text="The skipped lines that need an answer.")
    notes = LineSerializer(many=True, help_text="About lines that were entered all the same.")
    ignored = LineSerializer(many=True, help_text="Headers, titles and notes.")
    guessed_encoding = s.CharField(
        allow_null=True,
        help_text="Set if the encoding was guessed. If names come out wrong, give `encoding`.",
    )


def dry_run_in_query(request: Request) -> bool:
    try:
        return s.BooleanField().to_internal_value(request.query_params.get("dry_run", "false"))
    except s.ValidationError:
        raise Refusal(400, "invalid", "dry_run must be true or false.", field="dry_run") from None


def outcome(table: Table, plan: Reading) -> dict[str, Any]:
    """For a `ReadingSerializer`."""
    waiting = [
        Remark(q.person.line, f"{q.why} To enter them, send the roster again with `answers`.")
        for q in plan.questions
    ]
    return {
        "columns": plan.columns,
        "header": plan.header,
        "skipped": sorted(plan.skipped + waiting),
        "questions": [
            {"line": q.person.line, "why": q.why, "choices": q.choices} for q in plan.questions
        ],
        "notes": plan.notes,
        "ignored": plan.ignored,
        "guessed_encoding": table.guessed_encoding or None,
    }
