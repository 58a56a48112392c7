import html
import re

import pytest
from django.contrib.auth import get_user

from players.services.accounts import create_player
from players.sign_on import provider as trips
from tests.harness.provider import Provider


@pytest.fixture(scope="session")
def running_provider():
    with Provider() as running:
        yield running


@pytest.fixture
def provider(running_provider, settings, db):
    for name, value in running_provider.settings.items():
        setattr(settings, name, value)
    trips._discover.cache_clear()
    return running_provider


class Browser:
    """A test client that can go to the provider and back."""

    def __init__(self, client, provider):
        self.client, self.provider = client, provider

    def leave(self, path="/sso/", **form):
        """Press the button, and give the provider's address."""
        page = self.client.post(path, form)
        return html.unescape(re.search(r'content="0; url=([^"]+)"', page.text)[1])

    def sign_on(self, person, path="/sso/", **form):
        return self.client.get(self.provider.answer(self.leave(path, **form), person))

    def connect(self, person, **form):
        return self.sign_on(person, "/sso/connection/", action="connect", **form)

    def choose(self, **form):
        return self.client.post("/sso/choose/", form)

    @property
    def offered(self):
        options = self.client.get("/sso/choose/").context["options"]
        return [each.name for each in options.accounts] + ["a new one"] * options.may_sign_up

    @property
    def account(self):
        return get_user(self.client).get_username() or None


@pytest.fixture
def new_browser(provider, client):
    def make(player=None):
        browser = Browser(type(client)(), provider)
        if player:
            browser.client.force_login(player, "django.contrib.auth.backends.ModelBackend")
        return browser

    return make


@pytest.fixture
def visitor(new_browser):
    return new_browser()


@pytest.fixture
def opens(new_browser):
    """`opens(person)`: the account that they get at once, their choices, or why they get none."""

    def attempt(person):
        browser = new_browser()
        page = browser.sign_on(person)
        if page.status_code == 302:
            return browser.account or browser.offered
        assert browser.account is None
        return page.context["refusal"].code

    return attempt


@pytest.fixture
def olga(make_player):
    return make_player("olga", organiser=True)


@pytest.fixture
def on_roster(olga):
    def make(name, email="ada@example.edu", **details):
        details = {"created_by": olga, "email_vouched": True} | details
        return create_player(name, email=email, **details)

    return make


@pytest.fixture
def ada(on_roster):
    return on_roster("ada")
