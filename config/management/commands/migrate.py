from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from config.db.first_tables import create_if_empty

_ASK_FOR_STEPS = ("app_label", "fake", "fake_initial", "plan", "check_unapplied", "prune")


class Command(migrate.Command):
    """Django's own, but an empty database gets today's tables without replaying their history."""

    def handle(self, *args: Any, **options: Any) -> None:
        if not any(options[name] for name in _ASK_FOR_STEPS):
            create_if_empty(connections[options["database"]])
        super().handle(*args, **options)
