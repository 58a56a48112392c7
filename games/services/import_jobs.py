"""Imports that an organiser uploads. A worker reads them, and takes up where a lost one stopped."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet

from games.models import Variant
from games.models.imported import GameImport, ImportPiece
from games.records.batch import Progress, Refused, check_sources, showable
from games.records.sources import MEGABYTE, Source, list_file, natural_order
from games.services.importing import Filed, Importer, in_chunks
from players.models import Player
from players.time import now_ms

MAX_PROBLEMS_LISTED = 500
MAX_ATTEMPTS = 10
HOLD_MS = 60_000

_Status = GameImport.Status
_OPEN = (_Status.UPLOADING, _Status.WAITING, _Status.RUNNING)


class _NoLongerHeld(Exception):
    """The import was stopped, or another worker has taken it over."""


def submit(
    by: Player, variant: Variant, files: Sequence[UploadedFile], *, rate: bool, dry_run: bool
) -> GameImport:
    named = sorted(
        ((showable(file.name or "")[-255:], file) for file in files),
        key=lambda pair: natural_order(pair[0]),
    )
    more = f" and {len(named) - 1:,} more" if len(named) > 1 else ""
    job = GameImport.objects.create(
        by=by,
        variant=variant,
        files=named[0][0][:150] + more,
        rate=rate,
        dry_run=dry_run,
        held_until_ms=now_ms() + 10 * HOLD_MS,
    )
    # A transaction for each megabyte, so that a large upload never holds up a move.
    pieces: list[ImportPiece] = []
    for number, (name, file) in enumerate(named):
        for _ in range(0, file.size or 1, MEGABYTE):
            pieces.append(
                ImportPiece(job=job, file_number=number, name=name, data=file.read(MEGABYTE))
            )
            if sum(len(piece.data) for piece in pieces) >= MEGABYTE or len(pieces) == 200:
                ImportPiece.objects.bulk_create(pieces)
                pieces = []
    ImportPiece.objects.bulk_create(pieces)
    GameImport.objects.filter(pk=job.pk, status=_Status.UPLOADING).update(
        status=_Status.WAITING, held_until_ms=0
    )
    return job


def stop(job_id: int) -> None:
    """Games stored so far stay."""
    _close(GameImport.objects.filter(pk=job_id), job_id, status=_Status.STOPPED)


def unattended() -> QuerySet[GameImport]:
    return GameImport.objects.filter(status__in=_OPEN, held_until_ms__lte=now_ms())


def run(job_id: int) -> None:
    job = unattended().select_related("variant", "by").filter(pk=job_id).first()
    if job is None:
        return
    as_found = unattended().filter(pk=job_id, attempt=job.attempt)
    if job.status == _Status.UPLOADING or job.attempt >= MAX_ATTEMPTS:
        _close(as_found, job_id, status=_Status.FAILED)
    elif as_found.update(
        status=_Status.RUNNING, attempt=F("attempt") + 1, held_until_ms=now_ms() + HOLD_MS
    ):
        held = GameImport.objects.filter(pk=job_id, attempt=job.attempt + 1, status=_Status.RUNNING)
        with TemporaryDirectory(prefix="inarow-import-") as folder:
            _read(job, held, _unpack(job, Path(folder)))
        _close(held, job_id, status=_Status.DONE, percent=100)


def _unpack(job: GameImport, folder: Path) -> list[tuple[Path, str]]:
    listed = list(job.pieces.order_by("pk").values_list("pk", "file_number", "name"))
    files = []
    for (number, name), pieces in groupby(listed, key=lambda piece: piece[1:]):
        files.append((folder / str(number), name))
        with files[-1][0].open("wb") as file:
            for pk, _, _ in pieces:
                file.writelines(ImportPiece.objects.filter(pk=pk).values_list("data", flat=True))
    return files


def _read(job: GameImport, held: QuerySet[GameImport], files: list[tuple[Path, str]]) -> None:
    def sources() -> Iterator[Source]:
        for path, name in files:
            yield from list_file(path, name)

    progress, size = Progress(), sum(path.stat().st_size for path, _ in files) or 1
    importer = Importer(job.variant, rate=job.rate, dry_run=job.dry_run, by=job.by)
    items = check_sources(sources(), job.variant.rules, progress)

    def note(filed: list[Filed | Refused]) -> None:
        """The counts commit with the games, so they say exactly where to take up again."""
        refused = [entry for entry in filed if isinstance(entry, Refused)]
        skipped = sum(isinstance(entry, Filed) and entry.duplicate for entry in filed)
        if not held.update(
            imported=F("imported") + (len(filed) - len(refused) - skipped),
            skipped=F("skipped") + skipped,
            refused=F("refused") + len(refused),
            percent=min(99, int(100 * progress.bytes_read / size)),
            held_until_ms=now_ms() + HOLD_MS,
        ):
            raise _NoLongerHeld
        if refused and len(problems := held.get().problems) < MAX_PROBLEMS_LISTED:
            problems += [[entry.file[-300:], entry.error] for entry in refused]
            held.update(problems=problems[:MAX_PROBLEMS_LISTED])

    # Passing over what is done takes time too, in which the import must not look unattended.
    for _ in in_chunks(islice(items, job.imported + job.skipped + job.refused)):
        if not held.update(held_until_ms=now_ms() + HOLD_MS):
            return
    with suppress(_NoLongerHeld):
        for chunk in in_chunks(items):
            importer.take(chunk, note)


def _close(job: QuerySet[GameImport], job_id: int, **fields: Any) -> None:
    with transaction.atomic():
        if job.filter(status__in=_OPEN).update(**fields):
            ImportPiece.objects.filter(job=job_id).delete()
