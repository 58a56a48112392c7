from typing import Literal

from django.template.defaultfilters import floatformat
from django.utils.translation import ngettext, pgettext_lazy

from web.wording import number

_UNITS = DAY, HOUR, MINUTE, SECOND = 86_400, 3600, 60, 1
_SHORT = {
    DAY: pgettext_lazy("days", "{count} d"),
    HOUR: pgettext_lazy("hours", "{count} h"),
    MINUTE: pgettext_lazy("minutes", "{count} min"),
    SECOND: pgettext_lazy("seconds", "{count} s"),
}


def duration(seconds: float, style: Literal["long", "short", "rounded"] = "long") -> str:
    """A length of time in one unit: "90 minutes" (long), "90 min" (short) or "3 hours" (rounded).

    The first two are exact. The last rounds down, in the largest unit that fits at least twice.
    """
    for unit in _UNITS:
        if seconds >= 2 * unit if style == "rounded" else seconds and not seconds % unit:
            break
    count = int(seconds // unit)
    if style == "short":
        decimals = len(f"{seconds / unit:g}".partition(".")[2])
        return _SHORT[unit].format(count=floatformat(seconds / unit, decimals))
    brief = style == "rounded" and unit < HOUR
    return (_SHORT[unit] if brief else _long(unit, count)).format(count=number(count))


def _long(unit: int, count: int) -> str:
    return {
        DAY: ngettext("{count} day", "{count} days", count),
        HOUR: ngettext("{count} hour", "{count} hours", count),
        MINUTE: ngettext("{count} minute", "{count} minutes", count),
        SECOND: ngettext("{count} second", "{count} seconds", count),
    }[unit]
