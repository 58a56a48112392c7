"""Cleaning display names and email addresses, and finding free account names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import chain, count

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models.functions import Lower
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext_lazy

from players.account_names import NAME_LENGTH, RESERVED_PREFIXES
from players.models import Player
from players.models.player import AFFILIATION
from web.refusals import bad_field
from web.text import to_ascii

DISPLAY_NAME_LENGTH = 80
EMAIL_LENGTH = 254

# These reorder the text around a name. The joiners that Persian and Indic names need are kept.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
# No vowels, so that a tail spells no word, and nothing that is misread on a printed slip.
_TAIL_LETTERS = "bcdfghjkmnpqrstvwxz23456789"
_TAIL_LENGTH = 5
# The fields that players fill in on pages. Only the admin and the API show the others.
_FIELD_NAMES = {
    "display_name": pgettext_lazy("name of a field", "display name"),
    "email": pgettext_lazy("name of a field", "email"),
    "name": pgettext_lazy("name of a field", "name"),
    "reason": pgettext_lazy("name of a field", "reason"),
    "symbol": pgettext_lazy("name of a field", "symbol"),
    "version": pgettext_lazy("name of a field", "version"),
}


def clean_line(text: str, *, field: str, limit: int) -> str:
    """One line of a user's text, in any script, with its spacing and accents normalised."""
    what = _FIELD_NAMES.get(field, field.replace("_", " "))
    text = unicodedata.normalize("NFC", " ".join(_DIRECTION_CONTROLS.sub("", text).split()))
    if len(text) > limit:
        # Translators: {field} is a "name of a field". Quote it, so that it needs no inflection.
        problem = ngettext(
            "A {field} has at most {count} character; this one has {length}.",
            "A {field} has at most {count} characters; this one has {length}.",
            limit,
        ).format(field=what, count=limit, length=len(text))
    elif any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        # Translators: {field} is a "name of a field". Quote it, so that it needs no inflection.
        problem = _("A {field} cannot hold control characters.").format(field=what)
    else:
        visible = any(unicodedata.category(character)[0] not in "CZ" for character in text)
        return text if visible else ""
    raise bad_field(field, problem)


def clean_display_name(text: str) -> str:
    return clean_line(text, field="display_name", limit=DISPLAY_NAME_LENGTH)


def clean_affiliation(values: Mapping[str, str]) -> dict[str, str]:
    """Clean some of a player's `AFFILIATION` fields."""
    cleaned = {
        field: clean_line(text, field=field, limit=AFFILIATION[field])
        for field, text in values.items()
    }
    country = unicodedata.normalize("NFKC", cleaned.get("country", ""))
    if code := re.fullmatch(r"([A-Za-z]{2,3})\.?", country):
        cleaned["country"] = code[1].upper()
    return cleaned


def clean_email(text: str) -> str:
    """The address in lower case, which is how it is stored and compared; empty for none."""
    email = clean_line(text, field="email", limit=EMAIL_LENGTH).lower()
    if email:
        try:
            validate_email(email)
        except ValidationError:
            detail = _("'{email}' is not an email address.").format(email=email)
            raise bad_field("email", detail) from None
    return email


class FreeNames:
    """Gives out valid account names that no account has, and none of them twice."""

    def __init__(self) -> None:
        self._taken = set(Player.objects.values_list(Lower("name"), flat=True))
        self._candidates: dict[str, Iterator[str]] = {}

    def claim(self, name: str) -> bool:
        """Take this very name, if it is free."""
        free = name.lower() not in self._taken
        self._taken.add(name.lower())
        return free

    def like(self, text: str, ending: str = "", *, secret: bool = False) -> str:
        """A name made from any text: `zoe-muller` for Zoë Müller, or else `zoe-muller-2`.

        Anyone can find out whether a name is taken, by asking for it. So the name of an unlisted
        account is `secret`: it ends in random characters, as in `zoe-muller-k7f2m`.
        """
        stem = _stem(text) + ending
        if secret:
            drawn = (
                f"{stem}-{get_random_string(_TAIL_LENGTH, _TAIL_LETTERS)}" for _draw in count()
            )
            return next(filter(self.claim, drawn))
        numbered = chain([stem], (f"{stem}-{number}" for number in count(2)))
        return next(filter(self.claim, self._candidates.setdefault(stem, numbered)))


def _stem(wish: str) -> str:
    plain = re.sub("['`]", "", to_ascii(wish).lower())
    stem = "-".join(re.findall("[a-z0-9]+", plain))
    if f"{stem}-".startswith(RESERVED_PREFIXES):
        stem = f"player-{stem}"
    # This leaves room for "-bot" and for a number or a random tail.
    return stem[: NAME_LENGTH - 10].rstrip("-") or "player"
