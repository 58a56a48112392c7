"""A new database's tables, made straight from the models.

The migrations would end with the same tables, and their data steps would find no rows. But Django
builds the related models anew for each of their operations, which takes ten times as long.
"""

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def create_if_empty(database: BaseDatabaseWrapper) -> None:
    """The tables and the record of their migrations are stored together, or not at all."""
    recorder = MigrationRecorder(database)
    if recorder.applied_migrations():
        return
    loader = MigrationLoader(None)
    recorder.ensure_schema()
    with database.schema_editor() as editor:
        usual = editor.sql_create_table
        for model in apps.get_models():
            if model._meta.app_label in loader.migrated_apps and model._meta.can_migrate(database):
                # SQLite would store a row with a composite key twice: in the table and its index.
                key_only = database.vendor == "sqlite" and len(model._meta.pk_fields) > 1
                editor.sql_create_table = f"{usual} WITHOUT ROWID" if key_only else usual
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in sorted(loader.disk_migrations)
        )
