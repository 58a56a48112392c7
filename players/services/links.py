"""One-time links: to sign in, to choose a new password, to confirm an address."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from players import time
from players.models import Link, Player
from players.refusals import Refusal

LIFETIMES: dict[str, timedelta] = {
    # Long enough for a class to read its mail; a reset is asked for and used at one sitting.
    Link.Purpose.SIGNIN: timedelta(days=14),
    Link.Purpose.CONFIRM: timedelta(days=3),
    Link.Purpose.RESET: timedelta(hours=2),
}


def signin_link(player: Player, *, base: str | None = None) -> str:
    """An absolute address that signs `player` in, once."""
    return signin_links([player], base=base)[0]


def signin_links(players: Sequence[Player], *, base: str | None = None) -> list[str]:
    return issue_links(players, Link.Purpose.SIGNIN, base=base)


def issue_links(players: Sequence[Player], purpose: str, *, base: str | None = None) -> list[str]:
    for player in players:
        if player.kind != "human":
            raise Refusal(400, "humans_only", f"{player.name} is not a person, and plays by token.")
        if not player.is_active:
            raise Refusal(409, "account_closed", f"The account {player.name} is not open.")
    keys = [secrets.token_urlsafe(24) for _ in players]
    now = time.now()
    with transaction.atomic():
        Link.objects.filter(expires_at__lte=now).delete()
        Link.objects.bulk_create(
            Link(
                digest=_digest(secret),
                player=player,
                purpose=purpose,
                email="" if purpose == Link.Purpose.SIGNIN else player.email,
                created_at=now,
                expires_at=now + LIFETIMES[purpose],
            )
            for player, secret in zip(players, keys, strict=True)
        )
    site = (base or settings.SITE_URL).rstrip("/")
    return [site + reverse("link", args=[secret]) for secret in keys]


def find_link(secret: str) -> Link:
    """Look a link up without using it, as mail scanners follow every link they see."""
    link = (
        Link.objects.select_related("player")
        .filter(digest=_digest(secret), expires_at__gt=time.now(), player__is_active=True)
        .first()
    )
    if link is None or (link.email and link.email != link.player.email):
        raise _spent()
    return link


def use_link(link: Link) -> Player:
    """Use the link up. Of two requests at once, one is refused."""
    player = link.player
    with transaction.atomic():
        deleted, _ = Link.objects.filter(pk=link.pk).delete()
        if not deleted:
            raise _spent()
        # Whoever holds a mailed link reads that mailbox.
        if link.email and Player.objects.filter(pk=player.pk, email=link.email).update(
            email_confirmed=True
        ):
            player.email_confirmed = True
    return player


def _digest(secret: str) -> str:
    # The secret is 192 random bits, so a fast hash without salt gives nothing away.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _spent() -> Refusal:
    return Refusal(410, "link_spent", "This link has been used, or has expired.")
