"""Bringing the tables up to date, safely when several processes start together."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from config.discovery import APPS

_ADVISORY_LOCK = int.from_bytes(b"inarow")


def migrate() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        refuse_newer(set(loader.applied_migrations))
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        else:
            # A first start may have been cut short between the tables and their first rows.
            from games.services.built_in import create_built_ins

            create_built_ins()


def refuse_newer(applied: set[tuple[str, str]]) -> None:
    unknown = applied - MigrationLoader(None).disk_migrations.keys()
    if newer := sorted(f"{app}.{name}" for app, name in unknown if app in APPS):
        raise ImproperlyConfigured(
            f"This data was written by a newer inarow (it has {newer[0]}). Upgrade to open it."
        )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
