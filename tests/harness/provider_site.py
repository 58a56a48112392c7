"""An OpenID Connect provider: django-oauth-toolkit, with a sign-in page. See provider.py.

Run as `python -m tests.harness.provider_site PORT FOLDER`.
"""

import json
import sys
from pathlib import Path

import django
from django.conf import settings
from jwcrypto import jwk, jwt

PORT, FOLDER = int(sys.argv[1]), Path(sys.argv[2])
SIGN_IN_PAGE = """<!doctype html><html lang="en"><title>Example University</title>
<meta name="viewport" content="width=device-width"><h1>Example University</h1>
<form method="post">{{ form.as_p }}{% csrf_token %}<button>Log in</button></form>"""


def new_key():
    return jwk.JWK.generate(kty="RSA", size=2048)


settings.configure(
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["localhost"],
    ROOT_URLCONF=__name__,
    LOGIN_URL="/login/",
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "db"}},
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")),
        "oauth2_provider",
    ],
    MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "sessions", "oauth2_provider"]),
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    AUTHENTICATION_BACKENDS=[f"{__name__}.Directory"],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [FOLDER],
            "APP_DIRS": True,
        }
    ],
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "OIDC_RSA_PRIVATE_KEY": new_key().export_to_pem(True, None).decode(),
        "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Validator",
        "PKCE_REQUIRED": True,
        "SCOPES": {"openid": "Who you are", "email": "Your address", "profile": "Your name"},
    },
)
django.setup()

from django.contrib.auth.backends import ModelBackend  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.contrib.auth.views import LoginView  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.servers.basehttp import run  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.urls import include, path  # noqa: E402
from oauth2_provider.models import Application  # noqa: E402
from oauth2_provider.oauth2_validators import OAuth2Validator  # noqa: E402


def record_of(username):
    return json.loads((FOLDER / f"{username}.json").read_text())


class Directory(ModelBackend):
    def authenticate(self, request, username, password):
        if password == record_of(username)["password"]:
            return User.objects.get_or_create(username=username)[0]
        return None


class Validator(OAuth2Validator):
    """A person's record gives their claims, and may ask for an answer that is wrong in one way."""

    def get_additional_claims(self, request):
        return record_of(request.user.username)["claims"] if request.user else {}

    def get_id_token_dictionary(self, token, token_handler, request):
        claims, expiry = super().get_id_token_dictionary(token, token_handler, request)
        claims |= record_of(request.user.username)["id_token"]
        return {name: value for name, value in claims.items() if value is not None}, expiry

    def get_userinfo_claims(self, request):
        return super().get_userinfo_claims(request) | record_of(request.user.username)["userinfo"]

    def finalize_id_token(self, id_token, token, token_handler, request):
        signed = super().finalize_id_token(id_token, token, token_handler, request)
        if not record_of(request.user.username)["wrong_key"]:
            return signed
        genuine = jwt.JWT(jwt=signed, key=request.client.jwk_key, check_claims=False)
        other = jwt.JWT(header=genuine.header, claims=genuine.claims)
        other.make_signed_token(new_key())
        return other.serialize()


urlpatterns = [path("login/", LoginView.as_view(template_name="login.html"))]

if __name__ == "__main__":
    # Its views look `Validator` up as they are imported.
    urlpatterns.append(path("o/", include("oauth2_provider.urls")))
    (FOLDER / "login.html").write_text(SIGN_IN_PAGE)
    call_command("migrate", run_syncdb=True, verbosity=0)
    Application.objects.create(
        name="inarow",
        client_type=Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        algorithm=Application.RS256_ALGORITHM,
        # On loopback any port fits (RFC 8252).
        redirect_uris="http://127.0.0.1/sso/callback/",
        **json.loads((FOLDER / "client").read_text()),
    )
    run("127.0.0.1", PORT, get_wsgi_application(), threading=True)
