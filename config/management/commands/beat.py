from typing import Any

from django.core.management import BaseCommand

from config.serving import process, workers


class Command(BaseCommand):
    help = "Send the periodic sweeps of a scaled-out site. Start one; a second does no harm."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        process.require_scaled_out("Beat")
        process.leave_on_signal()
        workers.start_beat()
        process.wait_for_signal()
