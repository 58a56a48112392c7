"""The languages of the pages and of mail: see docs/languages.md."""

from pathlib import Path

LANGUAGE_CODE = "en"
# Each under its own name, as whoever looks for it may read no other.
LANGUAGES = [("en", "English"), ("ja", "日本語"), ("ru", "Русский"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "locale"]

LANGUAGE_COOKIE_NAME = "inarow_language"
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"
