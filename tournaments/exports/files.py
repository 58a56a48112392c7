"""The files that an event can be downloaded as.

A large file takes seconds, so each is made once for each state of the event and of the names that
the viewer may see.
"""

import codecs
import hashlib
import json
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

from cachetools import LRUCache, cached
from django.conf import settings
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.text import slugify

from tournaments.exports import reports
from tournaments.exports.teams import TEAM_SHEETS
from tournaments.formats.registry import FORMATS, keys_with
from tournaments.models import Series, Stage, Tournament
from tournaments.queries.grades import Grades
from tournaments.queries.season.categories import Category
from tournaments.queries.shared_standings import shared_standings
from tournaments.services import rights
from tournaments.services.team_access import require_teams
from web import sheets
from web.refusals import Refusal

MEDIA_TYPES = sheets.MEDIA_TYPES | {"json": "application/json", "trf": "text/plain"}
TABLE_TYPES = ("csv", "xlsx", "json")
# A TRF file is named after the format that writes it.
REPORTS: dict[str, tuple[str, ...]] = {"standings": TABLE_TYPES, "results": TABLE_TYPES}
REPORTS["prizes"] = TABLE_TYPES
REPORTS |= dict.fromkeys(TEAM_SHEETS, TABLE_TYPES)
REPORTS["grades"] = ("csv",)
REPORTS |= dict.fromkeys(keys_with("trf_report"), ("trf",))

_KEPT_BYTES = 64 * 1024 * 1024
_P = ParamSpec("_P")


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


def in_english(make: Callable[_P, Download]) -> Callable[_P, Download]:
    """Programs read these files, and all readers share the copy that is kept."""

    @wraps(make)
    def made(*args: _P.args, **kwargs: _P.kwargs) -> Download:
        with translation.override(settings.LANGUAGE_CODE):
            return make(*args, **kwargs)

    return made


@in_english
def export(
    t: Tournament,
    report: str,
    extension: str,
    *,
    stage: Stage | None,
    viewer: Any,
    category: Category | None = None,
) -> Download:
    if extension not in REPORTS.get(report, ()):
        known = ", ".join(f"{name}.{kind}" for name, kinds in REPORTS.items() for kind in kinds)
        raise Refusal(404, "not_found", f"The files to choose from are: {known}.")
    check_cut(report, category)
    if report == "grades":
        rights.require_manager(viewer, t)
        return Download(file_name(t, "grades.csv"), MEDIA_TYPES["csv"], _grades(t))
    state: list[object] = [t.pk, t.revision, t.variant.slug, report, extension, stage and stage.pk]
    if report == "standings":
        # The table is quick to read, and holds ratings and emails that no revision covers.
        sheet = reports.standings_sheet(t, stage, viewer, category)
        content = encode_once(_about(t), sheet, extension)
    elif report == "prizes":
        sheet = reports.prizes_sheet(t, shared_standings(t, stage), viewer)
        content = encode_once(_about(t), sheet, extension)
    elif report in TEAM_SHEETS:
        require_teams(t)
        content = encode_once(_about(t), TEAM_SHEETS[report](t, stage), extension)
    elif report == "results":
        state.append(reports.shown_names(t))
        content = _made_once(
            state, lambda: _encode(_about(t), reports.results_sheet(t, stage), extension)
        )
    else:
        state += [reports.shown_names(t), t.organiser.shown_label]
        content = _made_once(state, lambda: _trf(t, report, stage).encode())
    part = f"-stage-{stage.number}" if stage else ""
    part += cut_suffix(category)
    return Download(file_name(t, f"{report}{part}.{extension}"), MEDIA_TYPES[extension], content)


def _grades(t: Tournament) -> bytes:
    """A course system reads it and no spreadsheet does, so it needs no byte order mark."""
    grades = Grades(t)
    content = sheets.as_csv(grades.sheet())
    return content.removeprefix(codecs.BOM_UTF8) if grades.system else content


def _trf(t: Tournament, key: str, stage: Stage | None) -> str:
    """Of the stage given, or else of the first that has this format."""
    if t.teams:
        raise Refusal(409, "team_event", "A TRF file is written only for single players.")
    for each in [stage] if stage else t.stages.all():
        if each.format == key:
            return str(import_string(each.rules.trf_report)(t, each))
    detail = f"A TRF file describes a {FORMATS[key].label} stage, and this is not one."
    raise Refusal(409, f"not_{key}", detail)


def check_cut(report: str, category: Category | None) -> None:
    if category and report != "standings":
        raise Refusal(400, "invalid", "Only the standings are cut by category.", field="category")


def cut_suffix(category: Category | None) -> str:
    return f"-{slugify(category.label)[:40]}" if category else ""


def file_name(t: Tournament | Series, ending: str) -> str:
    return f"{slugify(t.name)[:60] or t.pk}-{ending}"


@cached(
    LRUCache(_KEPT_BYTES, getsizeof=len),
    key=lambda state, make: hashlib.sha256(repr(state).encode()).digest(),
    # A second request for a file that is being made waits for it.
    condition=threading.Condition(),
)
def _made_once(state: object, make: Callable[[], bytes]) -> bytes:
    """`state` must hold everything that the content depends on."""
    return make()


def encode_once(about: dict[str, Any], sheet: sheets.Sheet, extension: str) -> bytes:
    """`about` heads a JSON file."""
    return _made_once((about, sheet, extension), lambda: _encode(about, sheet, extension))


def _about(t: Tournament) -> dict[str, Any]:
    return {
        "tournament": {"id": t.pk, "name": t.name, "variant": t.variant.slug, "status": t.status}
    }


def _encode(about: dict[str, Any], sheet: sheets.Sheet, extension: str) -> bytes:
    if extension in sheets.MEDIA_TYPES:
        return sheets.as_file(sheet, extension)
    rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
    return json.dumps({**about, sheet.title.lower(): rows}, ensure_ascii=False).encode()
