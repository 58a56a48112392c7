"""The product's settings and the stand-in language, for a site whose folder has its catalogue."""

from pathlib import Path

from config.settings import *  # noqa: F403
from config.settings.languages import LOCALE_PATHS
from tests.languages.pseudo import LANGUAGES  # noqa: F401

LOCALE_PATHS = [*LOCALE_PATHS, Path.cwd() / "locale"]
