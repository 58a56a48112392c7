"""A player's email address, and the two letters that the site sends to it."""

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from players.models import Link, Player
from players.services import letters, links, names
from web.refusals import Refusal

_ACCOUNTS_PER_ADDRESS = 10


def change_email(player: Player, text: str, *, vouched: bool = False) -> None:
    """Replace the address. Links mailed to the old one stop working, even if it comes back."""
    email = names.clean_email(text)
    if email == player.email:
        return
    player.email, player.email_confirmed = email, False
    player.email_vouched = vouched and bool(email)
    with transaction.atomic():
        player.save(update_fields=["email", "email_confirmed", "email_vouched"])
        links.end_links(player, [Link.Purpose.CONFIRM, Link.Purpose.RESET])


def request_confirmation(player: Player) -> bool:
    """Mail a confirmation link if there is anything to confirm; say whether one is on its way."""
    if not settings.SENDS_MAIL or not player.email or player.email_confirmed:
        return False
    if not letters.post(player, Link.Purpose.CONFIRM):
        raise Refusal(
            429, "too_many_letters", _("Several letters were sent. Try again in an hour.")
        )
    return True


def request_reset(name_or_email: str) -> None:
    """Mail a reset link to each account meant. The asker is not told whether there is one."""
    people = Player.objects.filter(kind="human", is_active=True).exclude(email="")
    if "@" in name_or_email:
        people = people.filter(email=name_or_email.lower())
    else:
        people = people & Player.objects.called(name_or_email)
    people = people.order_by("-email_confirmed", "-email_vouched", "pk")
    for player in people[:_ACCOUNTS_PER_ADDRESS]:
        letters.post(player, Link.Purpose.RESET)
