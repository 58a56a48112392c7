from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.db.backup import restore_backup
from config.serving import process


class Command(BaseCommand):
    help = "Replace a stopped site's data with a backup, from either kind of database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        process.require_stopped()
        try:
            kept = restore_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from None
        self.stdout.write(f"Restored {file}.")
        if kept:
            self.stdout.write(f"What the site held before is in {kept}.")
