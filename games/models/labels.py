"""The names that the site gives to seats. They are stored in English, and translated when shown."""

import re

from django.utils.translation import gettext, pgettext

GUEST = "Guest"
_NUMBERED = re.compile(r"Player ([1-8])")


def guest_label(stored: str) -> str:
    """A guest, or one of the players on a shared device. A name that was typed stays as it is."""
    if numbered := _NUMBERED.fullmatch(stored):
        return pgettext("on a shared device", "Player {number}").format(number=numbered[1])
    return gettext("Guest") if stored in ("", GUEST) else stored


def seat_label(stored: str, player_id: int | None, *, is_guest: bool, is_house: bool) -> str:
    if player_id is None:
        return guest_label(stored) if is_guest else stored  # An imported name is the file's.
    if is_house:
        return gettext(stored)  # games/house/levels.py marks these.
    if stored == "Closed account":
        return gettext("Closed account")
    if stored == f"Unlisted player {player_id}":
        return gettext("Unlisted player {number}").format(number=player_id)
    return stored
