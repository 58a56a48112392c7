from typing import Any

from django.db import migrations


def move_news(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Notification = apps.get_model("players", "Notification")
    news = apps.get_model("games", "News").objects.using(database).order_by("pk")
    fields = ("player_id", "guest_key", "kind", "subject", "created_at")
    rows = [Notification(occasion=str(row.pop("pk")), **row) for row in news.values("pk", *fields)]
    Notification.objects.using(database).bulk_create(rows, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("games", "0015_blocks"), ("players", "0013_notifications")]

    operations = [
        migrations.RunPython(move_news, migrations.RunPython.noop),
        migrations.DeleteModel(name="News"),
    ]
