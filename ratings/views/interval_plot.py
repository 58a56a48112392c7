"""The context of parts/strength.html, for a variant's page and for an event's."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.models import Variant
from ratings.filters import AnchorFilter, PageFilter
from ratings.maths.fitting import MOST_CONTENDERS
from ratings.queries import strength
from ratings.views.charts import Axis
from web.refusals import Refusal

ROWS_PER_PAGE = 50

# Each with its badge, and what the legend says of it.
LABELS = {
    "unbeaten": (
        pgettext_lazy("badge", "won all"),
        gettext_lazy("Won every game, so the results give only a lower limit."),
    ),
    "winless": (
        pgettext_lazy("badge", "lost all"),
        gettext_lazy("Lost every game, so the results give only an upper limit."),
    ),
    "one_sided": (
        pgettext_lazy("badge", "one-sided"),
        gettext_lazy("Linked to the rest of the field only by wins, or only by losses."),
    ),
    "disconnected": (
        pgettext_lazy("badge: has not met the main group", "apart"),
        gettext_lazy("No chain of games leads to the main group, so do not compare them."),
    ),
}


def interval_plot(
    request: HttpRequest, table: strength.Table, variant: Variant | None = None
) -> dict[str, Any]:
    context: dict[str, Any] = {"table": table, "most_contenders": MOST_CONTENDERS}
    page = 1
    try:
        page, wanted = PageFilter.read(request.GET)["page"], AnchorFilter.read(request.GET)
        if "anchor" in wanted:
            table = strength.with_anchor(table, wanted["anchor"], wanted["anchor_rating"])
    except Refusal as refusal:
        context["refusal"] = refusal
    start = (page - 1) * ROWS_PER_PAGE
    shown = table.contenders[start : start + ROWS_PER_PAGE]
    context |= {"page": page, "more": len(table.contenders) > start + ROWS_PER_PAGE}
    if not shown:
        return context
    # One very wide interval may run off the edge rather than squeeze all the others.
    typical = 2 * sorted(contender.error for contender in shown)[len(shown) // 2]
    axis = Axis.around(
        min(c.rating - min(c.error, typical) for c in shown),
        max(c.rating + min(c.error, typical) for c in shown),
        steps=6,
    )
    ranks = strength.ranks(table, variant)
    rows = [
        {
            "rank": ranks[index],
            "competitor": competitor,
            "contender": c,
            "badges": [LABELS[label][0] for label in c.labels if label != "disconnected"],
            **axis.interval(c.rating - c.error, c.rating, c.rating + c.error),
        }
        for index, (competitor, c) in enumerate(strength.named(shown), start)
    ]
    used = {label for contender in shown for label in contender.labels}
    return context | {
        "rows": rows,
        "ticks": axis.ticks,
        "grid": "".join(f"M{tick['x']} 0V1" for tick in axis.ticks),
        "legend": [LABELS[label] for label in LABELS if label in used],
    }
