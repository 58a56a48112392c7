"""Teams on an event's pages."""

from typing import Any

from django import template

from tournaments.models import Tournament
from tournaments.queries.teams.matches import matches_of
from tournaments.queries.teams.squads import teams_near
from tournaments.services.teams import line_ups

register = template.Library()

_MOST_SHOWN = 6


@register.inclusion_tag("tournaments/teams/mine.html", takes_context=True)
def my_teams(context: template.RequestContext, event: Tournament) -> dict[str, Any]:
    """Each team that the viewer leads or plays for, with its next match and round to choose for."""
    me, found = context.request.user, []
    for team in teams_near(me).filter(tournament=event)[:_MOST_SHOWN] if me.pk else ():
        coming = (row for row in matches_of(team) if row.match.has_two_teams)
        row = next((row for row in coming if not row.match.outcome), None)
        leads = team.is_led_by(me)
        found.append((team, leads, row, line_ups.open_rounds(event, team)[:1] if leads else []))
    return {"tournament": event, "teams": found}
