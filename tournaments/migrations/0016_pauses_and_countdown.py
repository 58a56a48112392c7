from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0015_clubs_and_helpers")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="paused_until_ms",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tournament",
            name="countdown_stopped_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
