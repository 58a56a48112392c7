import pytest

from players.services.accounts import create_player


@pytest.fixture(autouse=True)
def _quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def ada(db):
    return create_player("Ada", password="correct horse", email="ada@example.org")


@pytest.fixture
def sign_in():
    def attempt(client, name="ada", password="correct horse", url="/signin/"):
        return client.post(url, {"username": name, "password": password})

    return attempt
