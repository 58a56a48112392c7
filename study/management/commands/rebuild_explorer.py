from typing import Any

from django.core.management.base import BaseCommand

from study.models.explorer import IndexedGame
from study.services import explorer


class Command(BaseCommand):
    help = (
        "Make the opening explorer's index again from the games. "
        "It holds up other writes while it empties the old one, so stop a busy site first."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        explorer.start_afresh()
        explorer.index_backlog()
        self.stdout.write(f"Games in the explorer: {IndexedGame.objects.count():,}.")
