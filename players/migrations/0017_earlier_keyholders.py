"""Until now, nobody noted who was shown which key. So all of a club's staff may hold any."""

from typing import Any

from django.db import migrations


def note_staff(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Keyholder = apps.get_model("players", "Keyholder")
    memberships = apps.get_model("players", "Membership").objects.using(database)
    players = apps.get_model("players", "Player").objects.using(database)
    tokens = apps.get_model("knox", "AuthToken").objects.using(database)
    staff = memberships.filter(role__in=["staff", "secretary"])
    for club, holder in list(staff.values_list("club", "player")):
        accounts = players.filter(managing_club=club, closed_at=None)
        others = accounts.exclude(pk=holder).exclude(owner=holder)
        people = others.filter(kind="human").values_list("pk", "created_at")
        issued = tokens.filter(user__in=others).values_list("user", "token_key")
        keys = [
            *(Keyholder(holder_id=holder, account_id=pk, since=since) for pk, since in people),
            *(Keyholder(holder_id=holder, account_id=pk, token_id=key) for pk, key in issued),
        ]
        Keyholder.objects.using(database).bulk_create(keys, 500)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0016_keyholders"),
        ("knox", "0009_extend_authtoken_field"),
    ]

    operations = [migrations.RunPython(note_staff, migrations.RunPython.noop)]
