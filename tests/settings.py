"""The product's settings, in a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["INAROW_DATA"] = tempfile.mkdtemp(prefix="inarow-test-")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(shutil.rmtree, os.environ["INAROW_DATA"], ignore_errors=True)
# A developer's own DATABASE_URL and REDIS_URL may name a real site.
os.environ.pop("REDIS_URL", None)
os.environ["DATABASE_URL"] = os.environ.get("INAROW_TEST_POSTGRES", "")

from config.settings import *  # noqa: E402, F403

HOUSE_THINK_MS = 20
GATHER_SECONDS = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test client builds the middleware anew, which would otherwise list every static file.
WHITENOISE_AUTOREFRESH = True
