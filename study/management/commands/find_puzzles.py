from itertools import islice
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from study.services.puzzles import mining
from web.child import ChildTimeout


class Command(BaseCommand):
    help = "Search public games for puzzles now. A running site does the same by itself, slowly."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        text = f"how many games to search, up to {mining.SAMPLE} (default 100)"
        parser.add_argument("--games", type=int, default=100, help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["games"] <= mining.SAMPLE:
            raise CommandError(f"--games must be from 1 to {mining.SAMPLE}.", returncode=2)
        if not mining.room_left():
            raise CommandError("The site has as many puzzles as INAROW_MAX_PUZZLES allows.")
        searched = found = 0
        try:
            for puzzle in islice(mining.mine(), options["games"]):
                searched, found = searched + 1, found + bool(puzzle)
        except ChildTimeout:
            raise CommandError("The machine is too busy to search on. Try again later.") from None
        finally:
            self.stdout.write(f"Games searched: {searched}. New puzzles: {found}.")
