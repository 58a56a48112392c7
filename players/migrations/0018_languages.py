from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0017_earlier_keyholders")]

    operations = [
        migrations.AddField(
            model_name="player",
            name="language",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="player",
            name="browser_language",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
    ]
