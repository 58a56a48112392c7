"""Where a stage stands, counted in steps: rounds, with brackets that run side by side as one."""

from django.db.models import Max, Min, Q

from tournaments.models import Match, Stage


def current_step(stage: Stage) -> int:
    """The earliest with a match that is not over, or else the last that has matches."""
    steps = stage.matches.aggregate(
        open=Min("step", filter=~Q(status=Match.Status.FINISHED)), last=Max("step")
    )
    return steps["open"] or steps["last"] or 1


def last_step(stage: Stage) -> int:
    return stage.matches.aggregate(last=Max("step"))["last"] or 0
