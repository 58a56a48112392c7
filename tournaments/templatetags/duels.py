"""The panels that a duel and a ladder add to the tournament page."""

from typing import Any

from django import template

from players.presence import is_present
from tournaments.models import Stage, Tournament
from tournaments.queries.duel import progress_of

register = template.Library()

_SCORES = ("0", "½", "1", "1½", "2")


@register.inclusion_tag("tournaments/duel_progress.html", takes_context=True)
def duel_progress(context: template.RequestContext, t: Tournament) -> dict[str, Any]:
    progress = progress_of(t)
    if progress is None or len(progress.sides) < 2:
        return {}
    lower, upper = progress.test.bounds
    running = t.status == Tournament.Status.RUNNING
    return {
        "duel": progress,
        "candidate": progress.sides[0].entry.label,
        "baseline": progress.sides[1].entry.label,
        "lower": lower,
        "upper": upper,
        # The mark's place on a scale from the lower bound at 2 to the upper at 98.
        "mark": f"{2 + 96 * min(max((progress.tally.llr - lower) / (upper - lower), 0), 1):.1f}",
        "scores": _SCORES,
        "risks": [f"{100 * risk:g}%" for risk in (progress.test.alpha, progress.test.beta)],
        "superiority": progress.comparison and 100 * progress.comparison.superiority,
        "absent": [s.entry for s in progress.sides if running and not is_present(s.entry.player)],
        "may_stop": t.status in Tournament.LIVE and t.organiser_id == context.request.user.pk,
    }


@register.inclusion_tag("tournaments/ladder_panel.html", takes_context=True)
def ladder_panel(context: template.RequestContext, t: Tournament) -> dict[str, Any]:
    if t.status != Tournament.Status.RUNNING or t.stage(1).format != Stage.Format.LADDER:
        return {}
    entered = t.entries.filter(player=context.request.user.pk, status="active").exists()
    return {"ladder": t, "entered": entered}
