"""What the operator sets, and what a site is like without a provider or with a stuck one."""

import runpy
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.harness import ROOT
from tests.harness.site import Site

pytestmark = pytest.mark.first_pass_only

WHOLE = {"ISSUER": "https://login.example.edu/", "CLIENT_ID": "inarow", "CLIENT_SECRET": "sesame"}


@pytest.fixture
def read(monkeypatch):
    def run(variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"INAROW_OIDC_{name}", value)
        return runpy.run_path(str(ROOT / "config" / "settings" / "sign_on.py"))

    return run


def test_the_button_bears_the_providers_host_unless_it_is_named(read):
    assert read(WHOLE)["OIDC_NAME"] == "login.example.edu"
    assert read({"NAME": "Example University"})["OIDC_NAME"] == "Example University"


@pytest.mark.parametrize(
    ("variables", "error"),
    [
        ({"NAME": "Example"}, "Set INAROW_OIDC_ISSUER and"),
        (WHOLE | {"CLIENT_SECRET": ""}, "Set INAROW_OIDC_CLIENT_SECRET."),
        (WHOLE | {"ISSUER": "http://login.example.edu"}, "loopback only"),
        (WHOLE | {"ISSUER": "http://localhost.example.edu"}, "loopback only"),
        (WHOLE | {"ISSUER": "login.example.edu"}, "must look like https://"),
        (WHOLE | {"ISSUER": "https://example.edu/.well-known/openid-configuration"}, "alone"),
    ],
)
def test_a_slip_is_named(read, variables, error):
    with pytest.raises(ImproperlyConfigured, match=error):
        read(variables)


def test_without_a_provider_there_is_no_trace(client, olga):
    client.force_login(olga, "django.contrib.auth.backends.ModelBackend")
    for path in "/signin/", "/signup/", "/account/", "/admin/players/player/":
        text = client.get(path).text
        assert "/sso/" not in text and "sign-on" not in text
    assert client.post("/sso/").status_code == 404


@pytest.mark.starts_a_site
def test_a_provider_that_never_ends_its_answer_holds_up_no_other_page(tmp_path):
    with ExitStack() as stack:
        stuck = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stuck.settimeout(60)
        variables = WHOLE | {"ISSUER": f"http://127.0.0.1:{stuck.getsockname()[1]}"}
        env = {f"INAROW_OIDC_{name}": value for name, value in variables.items()}
        site = stack.enter_context(Site(tmp_path, env=env))
        options = {"base_url": site.url, "timeout": 60, "verify": False, "trust_env": False}
        browser = stack.enter_context(httpx.Client(**options))
        form = {"csrfmiddlewaretoken": browser.get("/signin/").cookies["csrftoken"]}
        pool, done = stack.enter_context(ThreadPoolExecutor(6)), threading.Event()
        stack.callback(done.set)

        def trickle(line):
            with line:
                line.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n")
                while not done.wait(0.5):
                    line.sendall(b" ")

        # As many as one address may have threads for.
        presses = [pool.submit(browser.post, "/sso/", data=form) for _ in range(3)]
        for _ in presses:
            pool.submit(trickle, stuck.accept()[0])
        assert browser.get("/signin/").status_code == 200
        assert not any(press.done() for press in presses)
        done.set()
        assert [press.result().status_code for press in presses] == [503] * 3
