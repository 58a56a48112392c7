"""Values as the refusals of an upload show them."""

from games.rules.words import pgettext


def quoted(name: str, most: int = 80) -> str:
    """An uploader's text, with its control characters spelt out, cut to `most` characters."""
    return repr(name)[:most]


def grouped(number: int) -> str:
    # Translators: What separates the thousands in 1,000.
    return f"{number:,}".replace(",", pgettext("between thousands", ","))
