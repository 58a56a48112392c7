"""Bringing the tables up to date, safely when several processes start together."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from config.discovery import APPS

logger = logging.getLogger("inarow.web")

_PATIENCE_SECONDS = 60
_ADVISORY_LOCK = int.from_bytes(b"inarow")


def migrate_when_reachable() -> None:
    """For the long-running commands, which may be started before their database."""
    give_up, reported = time.monotonic() + _PATIENCE_SECONDS, False
    while True:
        try:
            return migrate()
        except OperationalError as error:
            if connection.vendor == "sqlite" or time.monotonic() > give_up:
                raise
            if not reported:
                logger.warning("Waiting up to %d s for the database: %s", _PATIENCE_SECONDS, error)
            reported = True
            connection.close()
            time.sleep(0.5)


def migrate(*, create: bool = True) -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if not (create or loader.applied_migrations):
            place = settings.DATA_DIR if connection.vendor == "sqlite" else "that database"
            raise ImproperlyConfigured(
                f"There is no site in {place}. Set INAROW_DATA or DATABASE_URL as for the server."
            )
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
    # A connection of its own: the pool would only time out, where this names what is wrong.
    database: Any = connection
    parameters = database.get_connection_params() | {"autocommit": True}
    with database.wrap_database_errors, database.Database.connect(**parameters) as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield
