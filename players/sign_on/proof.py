"""What the provider has said about the person at the browser."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from players.models.identity import SUBJECT_LENGTH
from players.services import names
from web import time
from web.refusals import Refusal


class Proof(NamedTuple):
    subject: str
    email: str = ""  # in lower case; empty unless the provider has verified it
    name: str = ""  # only ever a suggestion for a new account
    authenticated_ms: int = 0  # when they last proved themselves to the provider, if it says


def from_claims(claims: Mapping[str, Any]) -> Proof:
    """Raises ValueError for a subject that cannot be stored."""
    subject, name = claims["sub"], claims.get("name")
    if not (isinstance(subject, str) and 0 < len(subject) <= SUBJECT_LENGTH):
        raise ValueError(f"The subject is not a text of 1 to {SUBJECT_LENGTH} characters.")
    if not subject.isprintable():
        raise ValueError("The subject holds control characters.")
    authenticated_ms = min(int((claims.get("auth_time") or 0) * 1000), time.now_ms())
    proof = Proof(subject, _verified_address(claims), authenticated_ms=authenticated_ms)
    with suppress(Refusal):
        return proof._replace(name=names.clean_display_name(name if isinstance(name, str) else ""))
    return proof


def _verified_address(claims: Mapping[str, Any]) -> str:
    email, verified = claims.get("email"), claims.get("email_verified")
    # Some providers send the flag as text, in which "false" would be true to Python.
    is_verified = verified is True or verified == "true"
    # Lower case folds some other letters into ASCII ones, such as the Kelvin sign into k.
    if is_verified and isinstance(email, str) and email.isascii():
        with suppress(Refusal):
            return names.clean_email(email)
    return ""
