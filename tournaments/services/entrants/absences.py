"""Byes that players ask for in a stage that is paired round by round."""

from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Absence, Stage, Tournament
from tournaments.services import rights
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.rights import System
from tournaments.services.validation import check_round, require_pairing_by_round
from web.refusals import Refusal


def request_absence(
    actor: Player | System,
    tournament: Tournament,
    player: Player,
    round: int,
    points: float = 0,
    *,
    stage: int | None = None,
) -> Absence:
    """Players may sit out for nothing; the half point is the organiser's to give."""
    rights.require_may_act_for(actor, tournament, player)
    if points not in (0, 0.5):
        raise Refusal(400, "invalid", "A requested bye is worth 0 or 0.5.")
    if points:
        rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        chosen, entry = t.stage(stage), rights.entry_of(t, player)
        if t.teams:
            detail = _("In a team event, the captain leaves a player out of the round's line-up.")
            raise Refusal(409, "team_event", detail)
        if same := entry.absences.filter(stage=chosen, round=round, points=points).first():
            return same
        require_unpaired(t, chosen, round)
        if not entry.is_active:
            detail = _("{name} has left the event. Rejoin first.").format(name=player.name)
            raise Refusal(409, "withdrawn", detail)
        log(t, actor, "bye_requested", round=round, points=points, entry=entry)
        return Absence.objects.update_or_create(
            stage=chosen, entry=entry, round=round, defaults={"points": points}
        )[0]


def cancel_absence(
    actor: Player | System,
    tournament: Tournament,
    player: Player,
    round: int,
    *,
    stage: int | None = None,
) -> None:
    rights.require_may_act_for(actor, tournament, player)
    with locked(tournament) as t:
        chosen, entry = t.stage(stage), rights.entry_of(t, player)
        require_unpaired(t, chosen, round)
        if entry.absences.filter(stage=chosen, round=round).delete()[0]:
            log(t, actor, "bye_cancelled", round=round, entry=entry)


def require_unpaired(t: Tournament, stage: Stage, round: int) -> None:
    rights.require_not_over(t)
    require_pairing_by_round(stage)
    check_round(stage, round)
    if round <= stage.rounds_paired:
        detail = _("Round {round} is already paired. Enter a forfeit instead.").format(round=round)
        raise Refusal(409, "already_paired", detail)
