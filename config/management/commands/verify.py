from typing import Any

from django.core.management import BaseCommand

from config.db.snapshot import snapshot
from config.discovery import audits
from games.models import Delivery, Game


class Command(BaseCommand):
    help = "Replay games, results and ratings from one snapshot, and list each difference."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        found = 0
        with snapshot():
            for audit in audits():
                for difference in audit.differences():
                    self.stdout.write(difference)
                    found += 1
            games, pending = Game.objects.count(), Delivery.objects.count()
        self.stdout.write(f"Games: {games}. Differences: {found}. Events pending: {pending}.")
        if found:
            raise SystemExit(1)
