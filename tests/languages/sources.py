"""The messages that the source marks for translation, found without GNU gettext."""

import io
from functools import cache

from babel.messages import Catalog
from babel.messages.extract import extract
from django.utils.translation.template import templatize

from tests.harness import ROOT

APPS = ["clubs", "config", "games", "hosting", "players", "ratings", "study", "tournaments", "web"]
_PLAIN, _PLURAL, _CONTEXT, _BOTH = None, (1, 2), ((1, "c"), 2), ((1, "c"), 2, 3)
_KEYWORDS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"], _PLAIN),
    **dict.fromkeys(["ngettext", "ngettext_lazy"], _PLURAL),
    **dict.fromkeys(["pgettext", "pgettext_lazy", "pgettext_noop"], _CONTEXT),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], _BOTH),
}


def templates():
    return sorted(path for path in (ROOT / "templates").rglob("*") if path.is_file())


def modules():
    return sorted(path for app in APPS for path in (ROOT / app).rglob("*.py"))


def messages_in(text, is_template):
    if is_template:
        # Django turns a template into gettext calls amid filler, whose indents are not Python's.
        text = "\n".join(line.lstrip() for line in templatize(text).split("\n"))
    if "gettext" not in text and "_(" not in text:
        return []
    return extract("python", io.BytesIO(text.encode()), _KEYWORDS, ["Translators:"], None, True)


@cache
def marked():
    catalogue = Catalog(project="inarow")
    for path in [*templates(), *modules()]:
        where = [(path.relative_to(ROOT).as_posix(), None)]
        for _, message, notes, context in messages_in(path.read_text(), path.suffix != ".py"):
            catalogue.add(message, locations=where, auto_comments=notes, context=context)
    return catalogue
