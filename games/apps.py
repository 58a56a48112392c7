from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate
from django.utils import translation

from games.rules import words


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        words.use(translation)
        post_migrate.connect(_create_built_ins, sender=self)


def _create_built_ins(using: str, **_: Any) -> None:
    from games.services.built_in import create_built_ins

    if using != connection.alias:
        return
    executor = MigrationExecutor(connection)
    # After a migration to an earlier state, today's models do not fit the tables.
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        create_built_ins()
