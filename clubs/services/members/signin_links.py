"""Getting members their sign-in links, by mail or on paper, and signing them out again.

Whoever holds a link can become the account, so only accounts in the actor's care get one.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F

from clubs.queries.members import MemberRow, members_of
from clubs.services import rights
from players.models import Club, Letter, Link, Player
from players.services import letters, managed_accounts
from web import time
from web.refusals import Refusal

REASONS = {
    "not_managed": "The club does not look after this account.",
    "suspended": "The account is suspended.",
    "no_address": "There is no email address.",
    "unconfirmed": "The member typed this address and has not confirmed it.",
    "just_mailed": "A link was mailed in the last ten minutes.",
    "too_many_letters": "Several letters went to this account in the last hour.",
}
# A form that is sent twice mails nobody twice.
_REPEAT_WITHIN = timedelta(minutes=10)


class Outcome(NamedTuple):
    player: Player
    skipped: str = ""  # a key of REASONS
    link: str | None = None

    @property
    def why(self) -> str:
        return REASONS.get(self.skipped, "")


def no_link_because(row: MemberRow, *, by_mail: bool) -> str:
    """A key of REASONS; empty if the member can be given a link that way."""
    player = row.player
    if not row.managed:
        return "not_managed"
    if not player.is_active:
        return "suspended"
    if by_mail and not player.has_trusted_address(player.email):
        return "unconfirmed" if player.email else "no_address"
    return ""


def latest_letters(club: Club) -> dict[int, Letter]:
    """By member, the last letter with a sign-in link to their present address."""
    sent = Letter.objects.filter(player__memberships__club=club, kind=Link.Purpose.SIGNIN)
    return {each.player_id: each for each in sent.filter(email=F("player__email")).order_by("pk")}


def mail_links(
    actor: Player, club: Club, chosen: Collection[str] | None = None, *, unused_only: bool = False
) -> list[Outcome]:
    """Mail the members with these account names, or all. `unused_only`: who never signed in."""
    rows = _chosen(actor, club, chosen, unused_only)
    if not settings.SENDS_MAIL:
        detail = "This site has no mail server, so it cannot mail links. Print them instead."
        raise Refusal(409, "no_mail_server", detail)
    latest, lately = latest_letters(club), time.now() - _REPEAT_WITHIN
    outcomes = []
    for row in rows:
        skipped, last = no_link_because(row, by_mail=True), latest.get(row.player.pk)
        if not skipped and last and last.sent_at and last.sent_at > lately:
            skipped = "just_mailed"
        if not skipped and not letters.post(row.player, Link.Purpose.SIGNIN):
            skipped = "too_many_letters"
        outcomes.append(Outcome(row.player, skipped))
    return outcomes


@transaction.atomic
def make_links(
    actor: Player,
    club: Club,
    chosen: Collection[str] | None = None,
    *,
    unused_only: bool = False,
    base: str | None = None,
) -> list[Outcome]:
    """As `mail_links`, for handing out. Each new link ends that member's earlier ones."""
    return [
        Outcome(row.player, skipped)
        if (skipped := no_link_because(row, by_mail=False))
        else Outcome(
            row.player, link=managed_accounts.signin_link_for(actor, row.player, base=base)
        )
        for row in _chosen(actor, club, chosen, unused_only)
    ]


@transaction.atomic
def sign_out(actor: Player, club: Club, chosen: Collection[str] | None = None) -> list[Player]:
    """For when the wrong person may have used a link. Each then needs a new one."""
    rows = _chosen(actor, club, chosen, unused_only=False)
    players = [row.player for row in rows if row.managed and row.player != actor]
    if chosen is None:  # An administrator also looks after the members' own accounts.
        players = [player for player in players if player.managing_club_id == club.pk]
    for player in players:
        managed_accounts.sign_out_everywhere(actor, player)
    return players


def _chosen(
    actor: Player, club: Club, names: Collection[str] | None, unused_only: bool
) -> list[MemberRow]:
    rights.require_staff(actor, club)
    rows = members_of(actor, club)
    if names is None:
        rows = [row for row in rows if row.player != actor]
    else:
        wanted = {name.lower() for name in names}
        rows = [row for row in rows if row.player.name.lower() in wanted]
        if strangers := wanted - {row.player.name.lower() for row in rows}:
            detail = f"This club has no member named {min(strangers)[:60]!r}."
            raise Refusal(400, "unknown_player", detail, field="players")
    return [row for row in rows if not (unused_only and row.player.last_login)]
