"""Where the site keeps its data and passes its messages."""

import os
import sys
from pathlib import Path
from secrets import token_hex
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from config.settings import environment as _env
from config.settings import redis_url as _redis_url

DATA_DIR = Path(_env.text("INAROW_DATA", "inarow-data")).expanduser().resolve()
SQLITE_FILE = DATA_DIR / "inarow.sqlite3"
SITE_IS_NAMED = bool(_env.text("INAROW_DATA") or _env.text("DATABASE_URL"))
SECRET_KEY_IS_GIVEN = bool(_env.text("INAROW_SECRET_KEY"))
# The first server to start stores a key (config.db.folder). Nothing is signed before that.
SECRET_KEY = _env.text("INAROW_SECRET_KEY") or _env.stored(DATA_DIR / "secret-key") or token_hex()
REDIS_URL = _redis_url.checked(_env.text("REDIS_URL"))
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "DATABASE_URL must start with postgresql://. Leave it unset to use SQLite."
        )
    try:
        database = dict(dj_database_url.parse(url))
    except ValueError as error:
        raise ImproperlyConfigured(f"DATABASE_URL cannot be read: {error}") from None
    # The pool backs off exponentially, in reconnecting and in checking connections. So it checks
    # none and gives up early: all processes must be back together, as clocks run once one is.
    size = _env.number("INAROW_DB_CONNECTIONS", 16)
    pool = {"min_size": 1, "max_size": size, "timeout": 2, "reconnect_timeout": 1}
    options: Any = database.get("OPTIONS", {})
    # The site's processes tell each other apart by this name (config.db.postgres).
    name = f"inarow {''.join(sys.argv[1:2])[:20]}, process {os.getpid()} #{token_hex(3)}"
    ours = {"pool": pool, "connect_timeout": 5, "application_name": name}
    return database | {"OPTIONS": ours | options}


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "config.db.sqlite",
        "NAME": str(SQLITE_FILE),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred BEGIN fails at once with "database is locked" when it meets a writer.
            "transaction_mode": "IMMEDIATE",
            # Only a program other than inarow makes SQLite itself wait.
            "timeout": 5,
            # On macOS only fullfsync gets a commit past the drive's cache.
            "init_command": (
                "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA checkpoint_fullfsync=ON;"
                " PRAGMA journal_size_limit=67108864"
            ),
        },
        "TEST": {"NAME": str(DATA_DIR / "test.sqlite3")},
    }


_url = _env.text("DATABASE_URL")
DATABASES = {"default": _postgresql(_url) if _url else _sqlite()}

# While games keep ending, they are rated in batches, and their players paired again, this often.
GATHER_SECONDS = 0.25
