import pytest

from tests.languages.pseudo import LANGUAGES, write_catalogue


@pytest.fixture
def pseudo(settings, tmp_path):
    """The site also has the language PSEUDO."""
    settings.LOCALE_PATHS = [*settings.LOCALE_PATHS, write_catalogue(tmp_path / "locale")]
    settings.LANGUAGES = LANGUAGES
