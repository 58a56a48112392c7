"""The opening explorer's tables, with every game that is already stored in their backlog."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from web.chunks import chunks


class CreateKeyOnlyModel(migrations.CreateModel):
    """SQLite would otherwise store each row twice: in the table, and in its primary key's index."""

    def database_forwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        usual = schema_editor.sql_create_table
        if schema_editor.connection.vendor == "sqlite":
            schema_editor.sql_create_table += " WITHOUT ROWID"
        super().database_forwards(app_label, schema_editor, *states)
        schema_editor.sql_create_table = usual


def fill_backlog(apps: Any, schema_editor: Any) -> None:
    database, Backlog = schema_editor.connection.alias, apps.get_model("study", "Backlog")
    games = apps.get_model("games", "Game").objects.using(database)
    public = games.filter(audience="", status="finished").order_by("ended_at", "pk")
    batches = chunks(public.values_list("pk", flat=True), 50)
    Backlog.objects.using(database).bulk_create((Backlog(games=each) for each in batches), 500)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0016_notifications"),
    ]

    operations = [
        migrations.CreateModel(
            name="Backlog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.JSONField()),
            ],
        ),
        CreateKeyOnlyModel(
            name="Visit",
            fields=[
                ("position", models.BigIntegerField()),
                ("move", models.SmallIntegerField()),
                ("again", models.BooleanField()),
                (
                    "source",
                    models.SmallIntegerField(
                        choices=[(0, "People"), (1, "Bots and the house"), (2, "Imported")]
                    ),
                ),
                ("firsts", models.SmallIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "position",
                        "move",
                        "again",
                        "source",
                        "firsts",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.IntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        CreateKeyOnlyModel(
            name="VisitTotal",
            fields=[
                ("position", models.BigIntegerField()),
                ("move", models.SmallIntegerField()),
                ("again", models.BooleanField()),
                (
                    "source",
                    models.SmallIntegerField(
                        choices=[(0, "People"), (1, "Bots and the house"), (2, "Imported")]
                    ),
                ),
                ("firsts", models.SmallIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "position",
                        "move",
                        "again",
                        "source",
                        "firsts",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("games", models.IntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="IndexedGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.SmallIntegerField(
                        choices=[(0, "People"), (1, "Bots and the house"), (2, "Imported")]
                    ),
                ),
                ("firsts", models.SmallIntegerField()),
                ("moves", models.JSONField()),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.RunPython(fill_backlog, migrations.RunPython.noop),
    ]
