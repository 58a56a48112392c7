"""The names that the site gives to guests: stored in English, and translated when shown."""

import re

from django.utils.translation import gettext, pgettext

GUEST = "Guest"
_NUMBERED = re.compile(r"Player ([1-8])")


def guest_label(stored: str) -> str:
    """A guest, or one of the players on a shared device. A name that was typed stays as it is."""
    if numbered := _NUMBERED.fullmatch(stored):
        return pgettext("on a shared device", "Player {number}").format(number=numbered[1])
    return gettext("Guest") if stored in ("", GUEST) else stored
