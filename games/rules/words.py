"""Translation for the parts that know no framework, under the names that gettext gives it.

They speak English until a site lends them its translator. All else uses Django and `web.wording`.
"""

from collections.abc import Iterable
from gettext import NullTranslations
from typing import Any

_translator: Any = NullTranslations()


def use(translator: Any) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return str(_translator.gettext(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return str(_translator.ngettext(singular, plural, count))


def pgettext(context: str, message: str) -> str:
    return str(_translator.pgettext(context, message))


def gettext_noop(message: str) -> str:
    """Puts a constant into the catalogues. Whoever shows it passes it to `gettext`."""
    return message


def pgettext_noop(context: str, message: str) -> str:
    """The same, for a constant that is passed to `pgettext` with this context."""
    return message


def numeral(value: float, spec: str = "g") -> str:
    """`format(value, spec)`, with the reader's separators."""
    separators = {
        ord("."): pgettext("decimal separator", "."),
        ord(","): pgettext("thousands separator", ","),
    }
    return format(value, spec).translate(separators)


def commas(items: Iterable[object]) -> str:
    return pgettext("between the items of a list", ", ").join(map(str, items))
