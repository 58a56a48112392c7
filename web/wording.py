"""Numbers, places, dates and lists as the reader's language writes them.

Every template has these as filters. Their English is what the API and the admin show.
"""

import datetime
from collections.abc import Iterable

from django import template
from django.template.defaultfilters import floatformat
from django.utils import dateformat, timezone
from django.utils.formats import get_format
from django.utils.translation import gettext, pgettext, pgettext_lazy, to_locale

from web.languages import current

register = template.Library()

# Translators: Each "date format" is in the letters of Django's `date` filter.
_DATES = {
    "day": pgettext_lazy("date format", "j M Y"),
    "long_day": pgettext_lazy("date format", "j F Y"),
    "day_of_year": pgettext_lazy("date format", "j M"),
    "month": pgettext_lazy("date format", "F Y"),
    "moment": pgettext_lazy("date format", "j M Y, H:i"),
    "moment_of_year": pgettext_lazy("date format", "j M, H:i"),
    "zoned": pgettext_lazy("date format", "j M Y, H:i T"),
    "long_zoned": pgettext_lazy("date format", "j F Y, H:i T"),
    "zoned_second": pgettext_lazy("date format", "j M Y, H:i:s T"),
    "appointment": pgettext_lazy("date format", "D j M Y, H:i T"),
    "appointment_of_year": pgettext_lazy("date format", "D j M, H:i T"),
    "appointment_of_week": pgettext_lazy("date format", "D H:i T"),
}
_PLACES = {
    1: pgettext_lazy("place", "{rank}st"),
    2: pgettext_lazy("place", "{rank}nd"),
    3: pgettext_lazy("place", "{rank}rd"),
}


@register.simple_tag
def language_tag() -> str:
    """The reader's language for a `lang` attribute: zh-Hans, where Django writes zh-hans."""
    return to_locale(current()).replace("_", "-")


@register.filter
def when(
    moment: datetime.date | None, style: str = "day", zone: datetime.tzinfo | None = None
) -> str:
    """A date or a time in one of the styles above. A time is in `zone`, or else the reader's."""
    if not moment:
        return ""
    if isinstance(moment, datetime.datetime):
        local = timezone.localtime(moment, zone)
        # Given the zone itself, Django would leave its name out in the hour that the clocks repeat.
        fixed = datetime.timezone(local.utcoffset() or datetime.timedelta(), local.tzname() or "")
        moment = local.replace(tzinfo=fixed)
    return dateformat.format(moment, str(_DATES[style]))


@register.filter
def number(value: float, decimals: int = 0) -> str:
    """Grouped by thousands. With negative `decimals`, a whole number has none."""
    return str(floatformat(value, f"{decimals}g"))


def decimal(value: float, most: int) -> str:
    """With up to `most` decimals and no grouping. Quick enough for each cell of a large table."""
    whole, _point, part = f"{value:.{most}f}".partition(".")
    part = part.rstrip("0")
    return f"{whole}{get_format('DECIMAL_SEPARATOR')}{part}" if part else whole


@register.filter
def place(rank: int) -> str:
    """A place in a table or a game: 1st, 2nd. Most languages write all four alike."""
    special = None if 11 <= rank % 100 <= 13 else _PLACES.get(rank % 10)
    return (pgettext("place", "{rank}th") if special is None else special).format(rank=rank)


@register.filter
def commas(items: Iterable[object]) -> str:
    return pgettext("between the items of a list", ", ").join(map(str, items))


@register.filter
def listed(items: Iterable[object]) -> str:
    """Ada, Bob and Cy."""
    *others, last = [*items] or [""]
    if not others:
        return str(last)
    return gettext("{others} and {last}").format(others=commas(others), last=last)


@register.filter
def sentence(text: str) -> str:
    """With the reader's full stop after it."""
    # Translators: Only the full stop is to be translated.
    return gettext("{sentence}.").format(sentence=text)
