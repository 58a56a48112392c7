"""The trip to the provider and back, and each way in which it can go wrong."""

import socket
from urllib.parse import parse_qsl, urlsplit

import pytest

from players.models import Identity
from players.sign_on import provider as trips

pytestmark = pytest.mark.first_pass_only

ADA = "ada@example.edu"


def test_the_request_has_state_nonce_and_pkce_and_ignores_the_host_header(visitor, settings):
    settings.SITE_URL = "https://games.example.org"
    visitor.client.defaults["HTTP_HOST"] = "elsewhere.example.org"
    first, second = (dict(parse_qsl(urlsplit(visitor.leave()).query)) for _ in range(2))
    assert first["redirect_uri"] == "https://games.example.org/sso/callback/"
    assert (first["response_type"], first["code_challenge_method"]) == ("code", "S256")
    assert all(first[name] != second[name] for name in ("state", "nonce", "code_challenge"))


@pytest.mark.parametrize(
    ("asked", "onward"),
    [("/account/", "/account/"), ("//example.org/", "/"), ("https://example.org/", "/")],
)
def test_it_leads_on_only_within_the_site(visitor, provider, ada, asked, onward):
    assert visitor.sign_on(provider.person(ADA), f"/sso/?next={asked}")["Location"] == onward
    assert visitor.account == "ada"


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ({"id_token": {"nonce": "another"}}, "'nonce'"),
        ({"id_token": {"aud": "another-client"}}, "'aud'"),
        ({"id_token": {"iss": "https://other.example.org"}}, "'iss'"),
        ({"id_token": {"exp": 1_000_000}}, "expired"),
        ({"id_token": {"sub": "x" * 256}}, "subject"),
        ({"id_token": {"sub": "a\0b"}}, "subject"),
        ({"wrong_key": True}, "bad_signature"),
        ({"id_token": {"email": None}, "userinfo": {"sub": "another"}}, "UserInfo sub"),
    ],
)
def test_a_wrong_answer_signs_nobody_in(opens, provider, ada, caplog, fault, logged):
    assert opens(provider.person(ADA, **fault)) == "provider_refused"
    assert logged in caplog.text
    assert not Identity.objects.exists()


@pytest.mark.parametrize(
    ("flag", "outcome"),
    [
        (True, "ada"),
        ("true", "ada"),
        *((flag, "address_not_verified") for flag in (False, "false", None, 1)),
    ],
)
def test_only_a_verified_address_counts(opens, provider, ada, flag, outcome):
    assert opens(provider.person(ADA, email_verified=flag)) == outcome


def test_the_address_may_come_from_userinfo(opens, provider, ada):
    assert opens(provider.person(ADA, id_token={"email": None, "email_verified": None})) == "ada"


def test_the_flag_of_one_address_does_not_vouch_for_another(opens, provider, ada):
    person = provider.person("bob@example.edu", id_token={"email": ADA, "email_verified": None})
    assert opens(person) == ["a new one"]


def test_an_answer_works_once_and_only_in_the_browser_that_asked(new_browser, provider, ada):
    asker, other = new_browser(), new_browser()
    other.leave()
    answer = provider.answer(asker.leave(), provider.person(ADA))
    for browser, address in (other, answer), (asker, answer.replace("state=", "state=x")):
        assert browser.client.get(address).context["refusal"].code == "sign_on_expired"
        assert browser.account is None
    assert asker.client.get(answer).status_code == 302
    assert asker.client.get(answer).context["refusal"].code == "sign_on_expired"
    assert asker.account == "ada"


def test_a_code_is_no_use_under_another_browsers_state(new_browser, provider, ada):
    answer = provider.answer(new_browser().leave(), provider.person(ADA))
    other = new_browser()
    state = dict(parse_qsl(urlsplit(other.leave()).query))["state"]
    query = dict(parse_qsl(urlsplit(answer).query)) | {"state": state}
    assert other.client.get("/sso/callback/", query).status_code == 502
    assert other.account is None


def test_saying_no_at_the_provider_keeps_the_way_onward(visitor, provider, ada):
    address = visitor.leave("/sso/?next=/account/")
    page = visitor.client.get(provider.answer(address, provider.person(ADA), allow=False))
    assert (page.status_code, visitor.account) == (403, None)
    assert "was cancelled" in page.text and 'href="/signin/?next=/account/"' in page.text


def test_a_wrong_secret_is_named_in_the_log_but_not_quoted(opens, provider, settings, caplog):
    settings.OIDC_CLIENT_SECRET = "mistyped"
    assert opens(provider.person(ADA)) == "provider_refused"
    assert "invalid_client" in caplog.text and "mistyped" not in caplog.text


def test_a_provider_that_calls_itself_something_else_is_refused(visitor, settings, caplog):
    settings.OIDC_ISSUER += "/."
    assert visitor.client.post("/sso/").status_code == 502
    assert "does not match" in caplog.text


@pytest.fixture
def announced(monkeypatch):
    """What is put in this dict stands in the provider's discovery document."""
    changes, load = {}, trips.DjangoOAuth2App.load_server_metadata
    monkeypatch.setattr(trips.DjangoOAuth2App, "load_server_metadata", lambda c: load(c) | changes)
    return changes


def test_the_browser_is_sent_only_to_a_secure_address(visitor, announced):
    announced["authorization_endpoint"] = "javascript:alert(1)"
    assert visitor.client.post("/sso/").status_code == 502


def test_the_secret_goes_in_the_body_if_the_provider_wants_it_there(
    opens, provider, ada, announced
):
    announced["token_endpoint_auth_methods_supported"] = ["client_secret_post"]
    assert opens(provider.person(ADA)) == "ada"
    assert trips._client().client_kwargs["token_endpoint_auth_method"] == "client_secret_post"


@pytest.mark.parametrize("listens", [False, True])
def test_a_provider_that_is_down_or_silent_leaves_passwords_working(
    visitor, on_roster, settings, monkeypatch, listens
):
    monkeypatch.setattr(trips, "TIMEOUT_SECONDS", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        settings.OIDC_ISSUER = f"http://127.0.0.1:{silent.getsockname()[1]}"
        page = visitor.client.post("/sso/")
        assert page.status_code == 503 and "Example University is not answering" in page.text
        on_roster("ada", password="correct horse")
        visitor.client.post("/signin/", {"username": "ada", "password": "correct horse"})
    assert visitor.account == "ada"
