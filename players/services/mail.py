"""A player's email address, and the two letters that the site sends to it."""

from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from kombu.exceptions import OperationalError

from players import time
from players.models import Link, Player
from players.refusals import Refusal
from players.services import links, names
from players.tasks.mail import mail_link

LETTERS_AN_HOUR = 5
_ACCOUNTS_PER_ADDRESS = 10
_SUBJECTS: dict[str, str] = {
    Link.Purpose.CONFIRM: "Confirm your email address",
    Link.Purpose.RESET: "Choose a new password",
}


def change_email(player: Player, text: str, *, vouched: bool = False) -> None:
    """Replace the address. Links mailed to the old one stop working."""
    email = names.clean_email(text)
    if email == player.email:
        return
    player.email, player.email_confirmed = email, False
    player.email_vouched = vouched and bool(email)
    player.save(update_fields=["email", "email_confirmed", "email_vouched"])


def request_confirmation(player: Player) -> bool:
    """Mail a confirmation link if there is anything to confirm; say whether one is on its way."""
    if not settings.SENDS_MAIL or not player.email or player.email_confirmed:
        return False
    if _had_enough(player):
        raise Refusal(429, "too_many_letters", "Several letters were sent. Try again in an hour.")
    _post(player.pk, Link.Purpose.CONFIRM)
    return True


def request_reset(name_or_email: str) -> None:
    """Mail a reset link to each account meant. The asker is not told whether there is one."""
    people = Player.objects.filter(kind="human", is_active=True).exclude(email="")
    if "@" in name_or_email:
        people = people.filter(email=name_or_email.lower())
    else:
        people = people & Player.objects.called(name_or_email)
    best_first = people.order_by("-email_confirmed", "-email_vouched", "pk")
    for pk in best_first.values_list("pk", flat=True)[:_ACCOUNTS_PER_ADDRESS]:
        _post(pk, Link.Purpose.RESET)


def _post(player_id: int, purpose: Link.Purpose) -> None:
    # A worker sends it, so that neither a slow mail server nor its timing shows in the answer.
    try:
        mail_link.delay(player_id, purpose.value)
    except OperationalError:
        raise Refusal(503, "unavailable", "Mail cannot be sent now. Try again shortly.") from None


def send_link(player: Player, purpose: str) -> None:
    if not player.email or _had_enough(player):
        return
    # Always on SITE_URL: whoever asks for a reset chooses the request's Host header.
    [url] = links.issue_links([player], purpose)
    context = {
        "player": player,
        "url": url,
        "site": settings.SITE_NAME,
    }
    body = render_to_string(f"players/mail/{purpose}.txt", context)
    send_mail(f"{settings.SITE_NAME}: {_SUBJECTS[purpose]}", body, None, [player.email])


def _had_enough(player: Player) -> bool:
    recent = Link.objects.filter(player=player, created_at__gt=time.now() - timedelta(hours=1))
    return recent.exclude(email="").count() >= LETTERS_AN_HOUR
