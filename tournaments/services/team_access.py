"""Who may act for a team."""

from players.models import Player
from tournaments.models import Team, Tournament
from tournaments.services import rights
from web.refusals import Refusal, or_404


def require_teams(t: Tournament) -> None:
    if not t.teams:
        raise Refusal(409, "not_a_team_event", "This event is for single players, not teams.")


def team_in(t: Tournament, team_id: int) -> Team:
    """With its captain and players."""
    teams = t.entered_teams.select_related("captain").prefetch_related("members__player")
    return or_404(teams.filter(pk=team_id).first(), "This event has no such team.")


def require_captain(actor: Player, t: Tournament, team: Team) -> None:
    """The organiser may do whatever a captain may."""
    if not (team.is_led_by(actor) or rights.manages(actor, t)):
        detail = f"Only the captain of {team} or the organiser may do that."
        raise Refusal(403, "not_the_captain", detail)
