"""Bring each language's catalogue up to date with the source, compile it, and list what is wrong.

python -m tests.languages.catalogues [LANGUAGE...]
"""

import io
import re
import sys
from collections import Counter

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import to_locale

from config.settings.languages import LANGUAGE_CODE, LANGUAGES, LOCALE_PATHS
from tests.languages.sources import marked

TRANSLATED = [code for code, _ in LANGUAGES if code != LANGUAGE_CODE]
PLACEHOLDER = re.compile(r"%\(\w+\)s|\{\w*(?:[!:][^{}]*)?\}")
# A template trusts a translation as it trusts its own text, inside an attribute too.
MARKUP = re.compile(r"<[^<>]*>|&\w+;|[<>]")


def path_of(language):
    return LOCALE_PATHS[0] / to_locale(language) / "LC_MESSAGES" / "django.po"


def read(language):
    if not path_of(language).exists():
        return Catalog(to_locale(language), project="inarow", header_comment="", fuzzy=False)
    with path_of(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue):
    write_mo(buffer := io.BytesIO(), catalogue)
    return buffer.getvalue()


def forms(text):
    return [text] if isinstance(text, str) else list(text or [""])


def entries(catalogue):
    return {(message.context, *forms(message.id)): message for message in catalogue if message.id}


def faults(message, plurals):
    """What is wrong with the translation of one message."""
    sources, texts = forms(message.id), forms(message.string)
    if message.fuzzy or not all(texts) or len(texts) != (plurals if message.pluralizable else 1):
        yield "is not translated"
        return
    # One form can serve 1, 21 and 31, so every form needs what the English plural shows.
    needed, allowed = set(PLACEHOLDER.findall(sources[-1])), PLACEHOLDER.findall("".join(sources))
    for text in texts:
        if not needed <= set(PLACEHOLDER.findall(text)) <= set(allowed):
            yield f"needs the placeholders {', '.join(sorted(needed)) or 'removed'}"
        if Counter(MARKUP.findall(text)) != Counter(MARKUP.findall(sources[-1])):
            yield "has other tags than the English"
        if text.count('"') > sources[-1].count('"'):
            yield "adds straight quotation marks"
        if _stray(text) - _stray("".join(sources)):
            yield "has a stray brace or per cent sign"


def _stray(text):
    return set(PLACEHOLDER.sub("", text).replace("%%", "")) & set("{}%")


def problems(catalogue, source):
    found, wanted = entries(catalogue), entries(source)
    for key in wanted.keys() - found.keys():
        yield f"{key[1]!r} is missing"
    for key, message in found.items():
        wrong = faults(message, catalogue.num_plurals) if key in wanted else ["is no longer used"]
        yield from (f"{key[1]!r} {fault}" for fault in dict.fromkeys(wrong))


def update(language):
    catalogue, path = read(language), path_of(language)
    # Babel's guesses mislead: it takes "Connect" for a changed "Connect6".
    catalogue.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read(language)))


def main():
    settings.configure()
    wrong = []
    for language in sys.argv[1:] or TRANSLATED:
        update(language)
        wrong += [f"{language}: {problem}" for problem in problems(read(language), marked())]
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
