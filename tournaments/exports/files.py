"""The files that an event can be downloaded as."""

import json
from typing import NamedTuple

from django.utils.text import slugify

from players.models import Player
from players.refusals import Refusal
from tournaments.exports import reports, sheets, trf
from tournaments.models import Stage, Tournament

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "trf": "text/plain",
}
_TABLE_TYPES = ("csv", "xlsx", "json")
REPORTS = {"standings": _TABLE_TYPES, "results": _TABLE_TYPES, "swiss": ("trf",)}


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


def export(
    t: Tournament, report: str, extension: str, *, stage: Stage | None, viewer: Player | None
) -> Download:
    if extension not in REPORTS.get(report, ()):
        known = ", ".join(f"{name}.{kind}" for name, kinds in REPORTS.items() for kind in kinds)
        raise Refusal(404, "not_found", f"The files to choose from are: {known}.")
    if report == "swiss":
        content = trf.swiss_report(t, stage).encode()
    elif report == "standings":
        content = _encode(t, reports.standings_sheet(t, stage, viewer), extension)
    else:
        content = _encode(t, reports.results_sheet(t, stage), extension)
    part = f"-stage-{stage.number}" if stage else ""
    return Download(file_name(t, f"{report}{part}.{extension}"), MEDIA_TYPES[extension], content)


def file_name(t: Tournament, ending: str) -> str:
    return f"{slugify(t.name)[:60] or t.pk}-{ending}"


def _encode(t: Tournament, sheet: sheets.Sheet, extension: str) -> bytes:
    if extension == "csv":
        return sheets.as_csv(sheet)
    if extension == "xlsx":
        return sheets.as_xlsx(sheet)
    event = {"id": t.pk, "name": t.name, "variant": t.variant.slug, "status": t.status}
    rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
    return json.dumps({"tournament": event, sheet.title.lower(): rows}, ensure_ascii=False).encode()
