"""Secret addresses that work without signing in: one to unsubscribe, and one for the calendar.

Each key is an account's id and a MAC, so no row holds it, and a key for one purpose is none for
the other. config.logs removes keys of this shape from the log.
"""

import re
from collections.abc import Callable

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from players.models import Player
from players.notifications import preferences
from web.refusals import Refusal


def unsubscribe_url(player: Player) -> str:
    return settings.SITE_URL + reverse("unsubscribe", args=[_unsubscribe_key(player)])


def calendar_url(player: Player) -> str:
    return settings.SITE_URL + reverse("calendar", args=[_calendar_key(player)])


def subscription_url(player: Player) -> str:
    """With this scheme a calendar program follows the feed, and does not import it just once."""
    return "webcal://" + calendar_url(player).partition("://")[2]


def unsubscriber(key: str) -> Player:
    detail = _("This link is not whole, or the account's email address has changed.")
    return _holder(key, _unsubscribe_key, detail)


def calendar_owner(key: str) -> Player:
    detail = _("There is no such calendar. Its address may have been reset.")
    return _holder(key, _calendar_key, detail)


def _unsubscribe_key(player: Player) -> str:
    return _key("unsubscribe", player, player.email)


def _calendar_key(player: Player) -> str:
    return _key("calendar", player, preferences.of(player).calendar_salt)


def _key(purpose: str, player: Player, fact: str) -> str:
    """It ends when `fact` changes."""
    mac = salted_hmac(f"inarow.{purpose}", f"{player.pk}:{fact}", algorithm="sha256")
    return f"{player.pk}-{mac.hexdigest()[:32]}"


def _holder(key: str, key_of: Callable[[Player], str], detail: str) -> Player:
    people = Player.objects.filter(kind=Player.Kind.HUMAN, is_active=True)
    named = re.match(r"([0-9]{1,18})-", key)
    player = people.select_related("preferences").filter(pk=named[1]).first() if named else None
    if player is None or not constant_time_compare(key, key_of(player)):
        raise Refusal(404, "not_found", detail)
    return player
