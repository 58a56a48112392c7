"""Who may act for a team."""

from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Team, Tournament
from tournaments.services import rights
from web.refusals import Refusal, or_404


def require_teams(t: Tournament) -> None:
    if not t.teams:
        raise Refusal(409, "not_a_team_event", _("This event is for single players, not teams."))


def team_in(t: Tournament, team_id: int) -> Team:
    """With its captain and players."""
    teams = t.entered_teams.select_related("captain").prefetch_related("members__player")
    return or_404(teams.filter(pk=team_id).first(), _("This event has no such team."))


def require_captain(actor: Player, t: Tournament, team: Team) -> None:
    """The organiser may do whatever a captain may."""
    if not (team.is_led_by(actor) or rights.manages(actor, t)):
        detail = _("Only the captain of {team} or the organiser may do that.").format(team=team)
        raise Refusal(403, "not_the_captain", detail)
