from typing import Any

from django.core.management.base import BaseCommand

from ratings.services.rebuild import played_variants, rebuild


class Command(BaseCommand):
    help = (
        "Make ratings and statistics again from the games. "
        "It holds up other writes while it counts, so stop a busy site first."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        for variant in played_variants():
            rebuild(variant.pk)
            self.stdout.write(f"Rebuilt {variant.slug}.")
