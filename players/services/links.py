"""One-time links: to sign in, to choose a new password, to confirm an address."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.dispatch import receiver
from django.urls import reverse

from players.models import Letter, Link, Player
from web import time
from web.refusals import Refusal

LIFETIMES: dict[str, timedelta] = {
    # Long enough for a class to read its mail; a reset link is used right after it is sent.
    Link.Purpose.SIGNIN: timedelta(days=14),
    Link.Purpose.CONFIRM: timedelta(days=3),
    Link.Purpose.RESET: timedelta(hours=2),
}
SIGNIN_PURPOSES = (Link.Purpose.SIGNIN, Link.Purpose.RESET)


def signin_link(player: Player, *, base: str | None = None) -> str:
    """An absolute address that signs `player` in, once."""
    return issue_links([player], Link.Purpose.SIGNIN, base=base)[0]


def issue_links(
    players: Sequence[Player], purpose: str, *, base: str | None = None, mailed: bool = False
) -> list[str]:
    for player in players:
        if player.kind != "human":
            raise Refusal(400, "humans_only", f"{player.name} is not a person, and plays by token.")
        if not player.is_active:
            raise Refusal(409, "account_closed", f"The account {player.name} is not open.")
    keys = [secrets.token_urlsafe(24) for _ in players]
    now = time.now()
    Link.objects.bulk_create(
        Link(
            digest=_digest(secret),
            player=player,
            purpose=purpose,
            email=player.email if mailed or purpose != Link.Purpose.SIGNIN else "",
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


def unspent(urls: Iterable[str]) -> set[str]:
    """Those of these links that have been neither used nor replaced."""
    by_digest = {_digest(url.rstrip("/").rpartition("/")[2]): url for url in urls}
    return {by_digest[digest] for digest in Link.objects.in_bulk(by_digest)}


def use_link(link: Link) -> Player:
    """Use the link up. Of two requests at once, one is refused."""
    player = link.player
    with transaction.atomic():
        deleted, _ = Link.objects.filter(pk=link.pk).delete()
        if not deleted:
            raise _spent()
        # A reset confirms nothing: a stranger may have typed the reader's address into the account.
        if link.purpose == Link.Purpose.CONFIRM and not _confirm(link):
            raise _spent()
    return player


def confirm_address(player: Player) -> None:
    """As a mailed link would. The caller has other proof of the address, and a transaction."""
    _confirm(Link(player=player, email=player.email))


def _confirm(link: Link) -> bool:
    player, sharing = link.player, Player.objects.filter(email=link.email)
    # Writing the rows makes two confirmations of one address take turns, on either database.
    sharing.update(email=link.email)
    if link.confirmed_elsewhere():
        return False
    if not sharing.filter(pk=player.pk).update(email_confirmed=True):
        return False
    player.email_confirmed = True
    end_links(player, [Link.Purpose.CONFIRM])
    return True


def end_links(player: Player, purposes: Sequence[str]) -> None:
    """End the player's unused links, and the letters that would yet bring such a link."""
    with transaction.atomic():
        Link.objects.filter(player=player, purpose__in=purposes).delete()
        Letter.objects.filter(player=player, kind__in=purposes, sent_at=None).delete()


@receiver(user_logged_in)
def _end_signin_links(user: Player, **_: Any) -> None:
    """After any sign-in, unused sign-in and reset links are only a risk, so they end."""
    end_links(user, SIGNIN_PURPOSES)


class EndLinksWithPassword:
    """Listed as a password validator, as Django tells those of every change, wherever made."""

    def password_changed(self, password: str, user: Player) -> None:
        end_links(user, SIGNIN_PURPOSES)

    def validate(self, password: str, user: Player | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "A new password ends your unused sign-in links."


def _digest(secret: str) -> str:
    # The secret is 192 random bits, so a fast hash without salt gives nothing away.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _spent() -> Refusal:
    return Refusal(410, "link_spent", "This link has been used, or has expired.")
