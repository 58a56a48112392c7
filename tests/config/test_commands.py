import pytest
from django.db import connections
from django.db.migrations.recorder import MigrationRecorder

from config import cli
from config.db import copying, schema


def test_a_backup_stays_open_while_the_replaced_site_is_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "call_command", lambda *_, **__: None)
    with copying.migrated_file(tmp_path / "backup") as backup:
        with copying.migrated_file(tmp_path / "kept") as kept:
            assert connections[kept] is not connections[backup]
        assert connections[backup].settings_dict["NAME"] == str(tmp_path / "backup")


def run(monkeypatch, *arguments):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    monkeypatch.setattr("django.setup", lambda: None)
    monkeypatch.setattr("sys.argv", ["inarow", *arguments])
    cli.main()


@pytest.mark.parametrize("command", ["backup", "verify", "rebuild-ratings"])
def test_a_command_on_the_wrong_folder_does_not_invent_a_site(db, monkeypatch, command):
    MigrationRecorder.Migration.objects.all().delete()
    with pytest.raises(SystemExit, match="There is no site in"):
        run(monkeypatch, command)


def test_the_first_administrator_waits_for_the_tables(monkeypatch):
    steps = []
    monkeypatch.setattr(schema, "migrate", lambda create: steps.append(create))
    monkeypatch.setattr("django.core.management.execute_from_command_line", steps.append)
    run(monkeypatch, "createsuperuser")
    assert steps == [True, ["inarow", "createsuperuser"]]
