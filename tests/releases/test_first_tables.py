"""A new site, whose tables come from the models, has just what the migrations would make."""

import json

import pytest

from tests.harness.site import Site

# Django names an index after the columns that it had when it was made, and finds it by its columns.
DESCRIBE = """
import json, re
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

made_up = re.compile("^__|^fk_|_[0-9a-f]{8}|_(p?key|check)$").search
look, found = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names(cursor):
        columns = look.get_table_description(cursor, table)
        found[table] = sorted(
            repr((c.name, c.type_code, c.display_size, c.null_ok, c.default, c.collation))
            for c in columns
        ) + sorted(
            repr(("" if made_up(name) else name, details))
            for name, details in look.get_constraints(cursor, table).items()
        )
    if connection.vendor == "sqlite":
        cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%WITHOUT ROWID' ORDER BY 1")
        found["without rowid"] = cursor.fetchall()
# The site has no groups. The migrations of Django's own give this table a wider id than its model.
del found["auth_group_permissions"]
found["applied"] = sorted(MigrationRecorder(connection).applied_migrations())
print(json.dumps(found))
"""


def tables_of(site):
    try:
        return json.loads(site.run("shell", "--no-imports", "-c", DESCRIBE).stdout)
    finally:
        site.__exit__()


@pytest.mark.starts_a_site
def test_the_migrations_end_with_the_tables_of_a_new_site(tmp_path):
    stepwise = Site(tmp_path / "stepwise", from_nothing=True)
    # Once one migration is applied, all the others are applied one by one.
    stepwise.run("migrate", "contenttypes", "0001", "--skip-checks")
    assert "Applying games.0001" in stepwise.run("migrate", "--skip-checks").stdout
    assert tables_of(stepwise) == tables_of(Site(tmp_path / "new"))
