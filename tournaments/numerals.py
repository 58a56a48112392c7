"""Numbers and lists in the reader's language, for the pure parts. Others use `web.wording`."""

from collections.abc import Iterable

from games.rules.words import pgettext


def numeral(value: float, spec: str = "g") -> str:
    """`format(value, spec)`, with the reader's separators."""
    separators = {
        ord("."): pgettext("decimal separator", "."),
        ord(","): pgettext("thousands separator", ","),
    }
    return format(value, spec).translate(separators)


def commas(items: Iterable[object]) -> str:
    return pgettext("between the items of a list", ", ").join(map(str, items))
