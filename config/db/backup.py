"""Backups. One is a SQLite file whichever database it came from, so that it holds its own
migration history and any later release can bring it up to date."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

from config.db.copying import copy_rows, migrated_file
from config.db.schema import migrate, refuse_newer
from config.db.snapshot import snapshot
from players import time


def write_backup(target: Path) -> None:
    """The file appears whole or not at all."""
    if target.is_dir():
        raise CommandError(f"{target} is a folder. Name the file to write.")
    if target.resolve() == Path(connection.settings_dict["NAME"]).resolve():
        raise CommandError(f"{target} is the site's own database. Name another file.")
    with _draft(target.parent) as draft:
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            with closing(sqlite3.connect(draft)) as copy:
                connection.connection.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")  # one file, with no log beside it
        else:
            with migrated_file(draft) as alias, snapshot():
                copy_rows("default", alias)
        _move_into_place(draft, target)


def restore_backup(source: Path) -> Path | None:
    """Replace the site. What it held before is kept in the data folder; its path is returned."""
    with _draft(settings.DATA_DIR) as draft:
        shutil.copyfile(source, draft)
        _check(draft, source)
        with migrated_file(draft) as alias:
            kept = _set_aside()
            if connection.vendor != "sqlite":
                copy_rows(alias, "default")
                return kept
        _move_into_place(draft, Path(connection.settings_dict["NAME"]))
    return kept


def _set_aside() -> Path | None:
    kept = settings.DATA_DIR / f"before-restore-{time.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    if connection.vendor != "sqlite":
        was_empty = not connection.introspection.table_names()
        migrate()
        if was_empty:
            return None
        write_backup(kept)
        return kept
    live = Path(connection.settings_dict["NAME"])
    existed = live.exists()
    if existed:
        try:
            write_backup(kept)
        except (sqlite3.DatabaseError, DatabaseError):
            shutil.copyfile(live, kept)  # damaged, which may be why it is being replaced
    connection.close()
    for suffix in ("-wal", "-shm"):
        Path(f"{live}{suffix}").unlink(missing_ok=True)
    return kept if existed else None


def _check(draft: Path, source: Path) -> None:
    try:
        with closing(sqlite3.connect(draft)) as file:
            applied = set(file.execute("SELECT app, name FROM django_migrations"))
            [verdict] = file.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        raise CommandError(f"{source} is not a whole inarow backup: {error}.") from None
    if ("games", "0001_initial") not in applied:
        raise CommandError(f"{source} is a database, but not one of inarow's.")
    if verdict != "ok":
        raise CommandError(f"{source} is damaged: {verdict}")
    refuse_newer(applied)


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".inarow-", dir=folder) as scratch:
        draft = Path(scratch, "site.sqlite3")
        draft.touch(mode=0o600)
        yield draft


def _move_into_place(draft: Path, target: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(target)
