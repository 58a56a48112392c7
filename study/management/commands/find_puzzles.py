from itertools import islice
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from study.services.puzzles import mining


class Command(BaseCommand):
    help = "Search public games for puzzles now. A running site does the same by itself, slowly."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        text = f"how many games to search, up to {mining.SAMPLE} (default 100)"
        parser.add_argument("--games", type=int, default=100, help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["games"] <= mining.SAMPLE:
            raise CommandError(f"--games must be from 1 to {mining.SAMPLE}.", returncode=2)
        found = list(islice(mining.mine(), options["games"]))
        self.stdout.write(f"Games searched: {len(found)}. New puzzles: {sum(map(bool, found))}.")
