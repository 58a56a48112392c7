import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.db.backup import write_backup


class Command(BaseCommand):
    help = "Write a consistent copy of the site, which may be running, to one file."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        try:
            write_backup(file)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise CommandError(f"Cannot write {file}: {cause}.") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
