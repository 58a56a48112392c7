"""Signing in through an OpenID Connect provider: see docs/single-sign-on.md."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings import environment as _env

# With or without its last slash, an issuer has the same discovery document.
OIDC_ISSUER = _env.text("INAROW_OIDC_ISSUER").rstrip("/")
OIDC_CLIENT_ID = _env.text("INAROW_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = _env.text("INAROW_OIDC_CLIENT_SECRET")
OIDC_NAME = _env.text("INAROW_OIDC_NAME")

_needed = {"ISSUER": OIDC_ISSUER, "CLIENT_ID": OIDC_CLIENT_ID, "CLIENT_SECRET": OIDC_CLIENT_SECRET}
if OIDC_NAME or any(_needed.values()):
    # Imported here, so that a site without a provider never loads the library.
    from authlib.common.security import is_secure_transport

    if _missing := [f"INAROW_OIDC_{name}" for name, value in _needed.items() if not value]:
        raise ImproperlyConfigured(f"Single sign-on is half set up. Set {' and '.join(_missing)}.")
    if not is_secure_transport(OIDC_ISSUER):
        raise ImproperlyConfigured(
            "INAROW_OIDC_ISSUER must look like https://login.example.edu, "
            f"not {OIDC_ISSUER!r}. Plain http is for a provider on loopback only."
        )
    if any(part in OIDC_ISSUER for part in ("/.well-known/", "?", "#")):
        raise ImproperlyConfigured(
            "INAROW_OIDC_ISSUER must be the issuer alone, with no /.well-known/ part and no query."
        )
    OIDC_NAME = OIDC_NAME or urlsplit(OIDC_ISSUER).hostname or ""
