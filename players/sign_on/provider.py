"""The trip to the provider and back: the code flow, with state, nonce and PKCE.

Authlib checks the discovery document's issuer, the state, the ID token's signature, issuer,
audience, expiry and nonce, and that userinfo is about the token's subject. It is slow to import,
so only the views that need this module import it.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.common.security import is_secure_transport
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App
from authlib.oidc.discovery import get_well_known_url
from cachetools import TTLCache, cached
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from joserfc.errors import JoseError

from players.sign_on.proof import Proof, from_claims
from web.refusals import Refusal

logger = logging.getLogger("inarow.sign_on")

TIMEOUT_SECONDS = 5
# Short, since asking again is how the site learns that the provider is down, or has new keys.
_DISCOVERY_SECONDS = 60
# Authlib lets the built-in errors through when an answer is JSON of the wrong shape.
_FAILURES = (
    requests.RequestException,
    AuthlibBaseError,
    JoseError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
)

_trips = DjangoIntegration("provider")


class Errand(NamedTuple):
    """Why the browser was sent to the provider. It waits in the session, under the trip's state."""

    next: str = ""
    connects: int | None = None  # the signed-in account to connect; None to sign in


def begin(request: HttpRequest, errand: Errand) -> str:
    """The provider's address to which the browser must go."""
    callback = settings.SITE_URL + reverse("sign-on-callback")
    # On a shared computer, whoever was last signed in at the provider must not be connected.
    prompt = {"prompt": "login"} if errand.connects else {}
    with _explained():
        client = _client()
        trip = client.create_authorization_url(callback, **prompt)
        client.save_authorize_data(request, redirect_uri=callback, errand=errand, **trip)
    return str(trip["url"])


def errand_of(request: HttpRequest) -> Errand:
    """For the request with which the browser comes back."""
    trip = _trips.get_state_data(request.session, request.GET.get("state"))
    if trip is None:
        detail = _("This sign-in has been used, has expired, or began in another browser.")
        raise Refusal(400, "sign_on_expired", detail)
    return Errand(*trip["errand"])


def finish(request: HttpRequest) -> Proof:
    if request.GET.get("error") == "access_denied":
        _trips.clear_state_data(request.session, request.GET.get("state"))
        # Translators: {provider} is the name of the university or service at which people sign in.
        detail = _("The sign-in was cancelled, or {provider} did not allow it.")
        raise Refusal(403, "sign_on_denied", detail.format(provider=settings.OIDC_NAME))
    with _explained():
        client = _client()
        token = client.authorize_access_token(request)
        if "id_token" not in token:  # Authlib has then checked nothing.
            raise ValueError("The provider sent no ID token.")
        claims = dict(token["userinfo"])
        has_address = "email" in claims and "email_verified" in claims
        if not has_address and client.server_metadata.get("userinfo_endpoint"):
            more = client.userinfo(token=token)
            # Both from one source, or one address's flag could vouch for another address.
            claims |= {name: more.get(name) for name in ("email", "email_verified")}
            claims.setdefault("name", more.get("name"))
        return from_claims(claims)


def _client() -> DjangoOAuth2App:
    return _discover(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)


@cached(TTLCache(1, _DISCOVERY_SECONDS), lock=Lock())
def _discover(issuer: str, client_id: str, client_secret: str) -> DjangoOAuth2App:
    client = DjangoOAuth2App(
        _trips,
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=get_well_known_url(issuer, external=True),
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    metadata = client.load_server_metadata()
    optional = ["userinfo_endpoint"] if metadata.get("userinfo_endpoint") else []
    for name in ["authorization_endpoint", "token_endpoint", "jwks_uri", *optional]:
        if not is_secure_transport(metadata[name]):
            raise ValueError(f"The provider's {name} is not an https address.")
    methods = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
    if "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


@contextmanager
def _explained() -> Iterator[None]:
    """The visitor is told what to do, and the log tells the operator why."""
    try:
        yield
    except _FAILURES as error:
        # Quoted and cut short, as a visitor can put any text in an `error` parameter.
        cause = f"{type(error).__name__}: {error}"
        logger.warning("Single sign-on through %s failed: %.500r", settings.OIDC_ISSUER, cause)
        if isinstance(error, requests.RequestException):
            status, code = 503, "provider_down"
            detail = _("{provider} is not answering. Try again later, or sign in with a password.")
        else:
            status, code = 502, "provider_refused"
            detail = _(
                "{provider} refused the sign-in, or gave an answer that this site cannot accept. "
                "If it happens again, tell whoever runs this site."
            )
        raise Refusal(status, code, detail.format(provider=settings.OIDC_NAME)) from None
