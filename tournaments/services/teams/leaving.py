"""A whole team sitting out a round, leaving the event, and coming back."""

from django.utils.translation import gettext as _

from players.models import Player
from tournaments.models import Entry, Team, TeamAbsence, Tournament
from tournaments.services import jobs, rights
from tournaments.services.entrants import entries, viewers, withdrawals
from tournaments.services.entrants.absences import require_unpaired
from tournaments.services.event_log import log
from tournaments.services.locking import locked, managing
from tournaments.services.team_access import require_captain, team_in
from web.refusals import Refusal


def withdraw_team(actor: Player, team: Team, *, disqualify: bool = False, reason: str = "") -> None:
    """Give every walkover that follows. Before the start, the team and its entries go."""
    with managing(actor, team.tournament) as t:
        team = team_in(t, team.pk)
        if t.status == Tournament.Status.OPEN and not disqualify:
            team.delete()
            viewers.reset_viewers(t)
            return
        status = Entry.Status.DISQUALIFIED if disqualify else Entry.Status.WITHDRAWN
        if team.status in (status, Entry.Status.DISQUALIFIED):
            return
        if not (disqualify and t.status == Tournament.Status.FINISHED):
            rights.require_not_over(t)
        team.status, team.left_stage = status, team.left_stage or t.current_stage
        team.save(update_fields=["status", "left_stage"])
        leavers = [entry for entry in team.players if entry.is_active]
        for entry in leavers:
            entry.status, entry.left_stage = Entry.Status.WITHDRAWN, t.current_stage
            entry.left_with_team = True
            entry.save(update_fields=["status", "left_stage", "left_with_team"])
        kind = "team_disqualified" if disqualify else "team_withdrawn"
        log(t, actor, kind, team=team.name, reason=reason)
        if t.status in Tournament.LIVE:
            withdrawals.give_walkovers(t, leavers)


def bring_back(actor: Player, team: Team) -> None:
    """With the players who left when it did. Too late to play, a disqualification is lifted."""
    with managing(actor, team.tournament) as t:
        team = team_in(t, team.pk)
        if team.is_active:
            return
        stage = withdrawals.stage_to_return_to(t, team)
        too_late = t.status in Tournament.OVER or (
            t.current_stage > 1 and team.pk not in t.stage().seeds
        )
        if stage is None and too_late and team.status == Entry.Status.DISQUALIFIED:
            team.status = Entry.Status.WITHDRAWN
            team.save(update_fields=["status"])
            log(t, actor, "team_reinstated", team=team.name)
            return
        if stage is None:
            rights.require_not_over(t)
            stage = t.stage()
        late = t.started_at is not None and team.pk not in stage.seeds
        if late:
            entries.require_room(t, 1)  # It was out at the start, so this is a late entry.
            stage.seeds.append(team.pk)
            stage.save(update_fields=["seeds"])
        team.status, team.left_stage = Entry.Status.ACTIVE, None
        team.save(update_fields=["status", "left_stage"])
        back = [
            entry
            for entry in team.players
            if (entry.left_with_team or (late and entry.missed_check_in))
            and entry.status == Entry.Status.WITHDRAWN
            and entry.player.is_active
        ]
        team.members.update(left_with_team=False)
        returning = team.members.filter(pk__in=[entry.pk for entry in back])
        returning.update(status=Entry.Status.ACTIVE, left_stage=None, missed_check_in=False)
        log(t, actor, "team_rejoined", team=team.name)
        withdrawals.field_again(t, stage, team.pk, back)
        jobs.serve_event(t.pk)


def request_absence(
    actor: Player, team: Team, round: int, points: float = 0, *, stage: int | None = None
) -> TeamAbsence:
    """A captain may sit out for nothing; what a draw scores is the organiser's to give."""
    with locked(team.tournament_id) as t:
        team, chosen = team_in(t, team.pk), t.stage(stage)
        require_captain(actor, t, team)
        if points not in (0, 0.5):
            raise Refusal(400, "invalid", "A requested bye is worth 0 or 0.5.")
        if points:
            rights.require_manager(actor, t)
        if same := team.absences.filter(stage=chosen, round=round, points=points).first():
            return same
        require_unpaired(t, chosen, round)
        if not team.is_active:
            detail = _("{team} has left the event. Bring it back first.").format(team=team)
            raise Refusal(409, "withdrawn", detail)
        log(t, actor, "team_bye_requested", team=team.name, round=round, points=points)
        return team.absences.update_or_create(
            stage=chosen, round=round, defaults={"points": points}
        )[0]


def cancel_absence(actor: Player, team: Team, round: int, *, stage: int | None = None) -> None:
    with locked(team.tournament_id) as t:
        team, chosen = team_in(t, team.pk), t.stage(stage)
        require_captain(actor, t, team)
        require_unpaired(t, chosen, round)
        if team.absences.filter(stage=chosen, round=round).delete()[0]:
            log(t, actor, "team_bye_cancelled", team=team.name, round=round)
