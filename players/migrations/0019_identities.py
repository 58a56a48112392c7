import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import web.time


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0018_languages"),
    ]

    operations = [
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.TextField()),
                ("subject", models.CharField(blank=True, db_index=True, max_length=255)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("signed_up", models.BooleanField(default=False)),
                ("connected_at", models.DateTimeField(default=web.time.now)),
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identity",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("signed_up", True)),
                        fields=("issuer", "subject"),
                        name="identity_signs_up_once",
                    )
                ],
            },
        ),
    ]
