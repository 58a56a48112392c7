"""A stand-in language: English with every letter accented, and each word about 35% longer.

Whatever it shows in plain letters was not translated. It has only the messages that a real
catalogue would have, so a call of gettext on a text that nobody marked comes out in English.
"""

import re
import string
from functools import cache
from pathlib import Path

import django.conf
import django.contrib.auth
import django.contrib.humanize
import rest_framework
from babel.messages import Catalog
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

from config.settings.languages import LANGUAGES as REAL_LANGUAGES
from tests.languages.catalogues import compiled, forms
from tests.languages.sources import marked

PSEUDO = "qps"  # ISO 639 leaves qaa to qtz for private use.
LANGUAGES = [*REAL_LANGUAGES, (PSEUDO, "Þšéûðö")]
ASKS_FOR_PSEUDO = {"Accept-Language": PSEUDO}

_SMALL = "áƀçðéƒĝĥîĵķļṁñöþǫŕšţûṽŵẋýž"
ACCENTED = re.compile(f"[{_SMALL}]", re.IGNORECASE)
_ACCENTS = str.maketrans(string.ascii_letters, _SMALL + _SMALL.upper())
_GROWTH = 0.35
_KEPT = r"<code.*?</code>|<[^<>]*>|&\w+;|%%|%(?:\(\w+\))?[.\d]*[a-z]|\{[^{}]*\}"
_PIECE = re.compile(f"{_KEPT}|(?P<word>[A-Za-z]+)")
_LIBRARIES = [django.conf, django.contrib.auth, django.contrib.humanize]


def accented(english):
    def replace(piece):
        if not (word := piece["word"]):
            return piece[0]
        added = round(len(word) * _GROWTH)
        return (word + word[len(word) - added :]).translate(_ACCENTS)

    return _PIECE.sub(replace, english)


def _messages():
    for library in _LIBRARIES:
        with Path(library.__path__[0], "locale/en/LC_MESSAGES/django.po").open("rb") as file:
            yield from read_po(file)
    # This library ships only compiled catalogues, so its English is read from a translation's.
    with Path(rest_framework.__path__[0], "locale/ru/LC_MESSAGES/django.mo").open("rb") as file:
        yield from read_mo(file)
    yield from marked()


@cache
def _compiled():
    catalogue = Catalog("en", fuzzy=False)
    for message in _messages():
        if message.id and message.context != "date format":
            texts = tuple(map(accented, forms(message.id)))
            text = texts if message.pluralizable else texts[0]
            # `add` would keep a library's singular in place of the site's plural.
            catalogue.delete(message.id, message.context)
            catalogue.add(message.id, text, context=message.context)
    return compiled(catalogue)


def write_catalogue(folder):
    """Fill a folder for LOCALE_PATHS."""
    path = folder / PSEUDO / "LC_MESSAGES" / "django.mo"
    path.parent.mkdir(parents=True)
    path.write_bytes(_compiled())
    return folder
