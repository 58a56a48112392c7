import pytest


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics"])
def test_a_monitor_may_call_a_process_by_its_internal_name(client, db, settings, path):
    settings.ALLOWED_HOSTS = ["games.example.org"]
    assert client.get(path, headers={"Host": "web1:8000"}).status_code in (200, 503)


@pytest.mark.parametrize("path", ["/signin/", "/api/v1/variants/"])
def test_a_wrong_host_name_is_told_the_right_one(client, settings, caplog, path):
    settings.ALLOWED_HOSTS, settings.SITE_URL = ["games.example.org"], "https://games.example.org"
    refused = client.get(path, headers={"Host": "web1:8000"})
    assert refused.status_code == 400 and "https://games.example.org/" in refused.text
    assert not caplog.records
