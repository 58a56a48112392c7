from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
        ("ratings", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                fields=["competitor", "opponent", "pool"], name="history_by_opponent"
            ),
        ),
    ]
