"""The languages of the pages and of mail: see docs/languages.md."""

from pathlib import Path

from config.settings import environment as _env

LANGUAGE_CODE = "en"
# Each under its own name, as whoever looks for it may read no other.
LANGUAGES = [("en", "English"), ("ja", "日本語"), ("ru", "Русский"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "locale"]
# For letters to someone who has chosen no language, and has never been seen reading a page.
MAIL_LANGUAGE = _env.choice("INAROW_LANGUAGE", *dict(LANGUAGES))

LANGUAGE_COOKIE_NAME = "inarow_language"
LANGUAGE_COOKIE_AGE = 365 * 86_400
