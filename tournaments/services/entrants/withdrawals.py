"""Leaving an event, and coming back."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.models import Game
from games.services.play.start import require_able
from players.models import Player
from tournaments.log_wording import ACCOUNT_CLOSED
from tournaments.models import Enrolment, Entry, Match, PastCategories, Stage, Team, Tournament
from tournaments.queries.history import can_run_again
from tournaments.services import jobs, references, rights
from tournaments.services.advancing import fixtures, play, progress, team_fixtures
from tournaments.services.entrants import viewers
from tournaments.services.event_log import log
from tournaments.services.locking import locked, managing
from tournaments.services.matchplay import match_games, programs, settling
from tournaments.services.rights import SYSTEM, System
from web.refusals import Refusal


def withdraw(
    actor: Player | System,
    tournament: Tournament,
    player: Player,
    *,
    disqualify: bool = False,
    reason: str = "",
) -> None:
    """Take a player out and give every walkover that follows. Harmless to repeat once started."""
    rights.require_may_act_for(actor, tournament, player)
    if disqualify:
        rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        entry = rights.entry_of(t, player)
        status = Entry.Status.DISQUALIFIED if disqualify else Entry.Status.WITHDRAWN
        if entry.status == Entry.Status.DISQUALIFIED:
            return
        # Only the organiser takes a student off the roster, and so off the grade sheet.
        enrolled = t.hosted and Enrolment.objects.filter(entry=entry).exists()
        stays_listed = disqualify or (enrolled and not rights.manages(actor, t))
        if t.status == Tournament.Status.OPEN and not stays_listed:
            entry.delete()
            viewers.reset_viewers(t)
            return
        if entry.status == status:
            return
        if not (disqualify and t.status == Tournament.Status.FINISHED):
            rights.require_not_over(t)
        entry.status, entry.left_stage = status, entry.left_stage or t.current_stage
        entry.save(update_fields=["status", "left_stage"])
        own_wish = rights.is_self_or_owner(actor, player)
        kind = "disqualified" if disqualify else "withdrew" if own_wish else "withdrawn"
        log(t, actor, kind, entry=entry, reason=reason)
        if t.status in Tournament.LIVE:
            give_walkovers(t, [entry])


def remove_everyone(actor: Player | System, tournament: Tournament) -> None:
    """Empty the list before the start. Whoever was disqualified stays barred."""
    with managing(actor, tournament) as t:
        rights.require_open(t)
        t.entries.exclude(status=Entry.Status.DISQUALIFIED).delete()
        t.entered_teams.filter(members=None).delete()
        viewers.reset_viewers(t)


def give_walkovers(t: Tournament, leavers: list[Entry]) -> None:
    """In a team match that has not begun, the next players of the team move up instead."""
    stage = t.stage()
    match_games.hold_running(t)
    for team in {entry.team_id for entry in leavers if entry.team_id}:
        coming = [match for match in team_fixtures.unbegun(stage, team) if not match.outcome]
        team_fixtures.reseat(t, stage, coming)
    others = [player for entry in leavers for player in _forfeit_matches(t, stage, entry)]
    progress.advance(t, stage)
    jobs.serve_event(t.pk)
    if others:
        jobs.serve_players(others)


def _forfeit_matches(t: Tournament, stage: Stage, entry: Entry) -> list[int]:
    """Returns the players whose running games this ends."""
    others: list[int] = []
    queue = stage.rules.has_queue
    for match in Match.objects.filter(bookings__entry=entry).order_by("step"):
        match.tournament, match.stage = t, stage
        if None in match.lineup:
            continue  # It is settled when the opponent is known.
        if match.relayed:
            # A relay changes no result: this is a forfeit, as at any board. Its moves are kept.
            match_games.void(match.games.filter(game__status=Game.Status.PLAYING))
            match.live_number = None
            settling.settle(t, match)
        elif match.live_number is not None:
            others += match.bookings.values_list("player", flat=True)
            finish_first = queue and entry.player.is_active
            play.take_result(t, match, match_games.give_up(match, entry, finish_first=finish_first))
        elif queue and not match.results:
            fixtures.remove_matches([match.pk])
        else:
            settling.settle(t, match)
    return others


def rejoin(actor: Player | System, tournament: Tournament, player: Player) -> Entry:
    """Rounds paired meanwhile score nothing. A fixed schedule's walkovers are played after all."""
    rights.require_may_act_for(actor, tournament, player)
    with locked(tournament) as t:
        entry = rights.entry_of(t, player)
        if entry.is_active:
            return entry
        if _is_only_reinstated(actor, t, entry):
            entry.status = Entry.Status.WITHDRAWN
            entry.save(update_fields=["status"])
            log(t, actor, "reinstated", entry=entry)
            return entry
        bring_back(actor, t, entry)
        return entry


def bring_back(actor: Player | System, t: Tournament, entry: Entry) -> None:
    """The caller has checked that the actor may act for the entry, and holds the lock."""
    stage = _check_rejoin(actor, t, entry)
    if t.status in Tournament.LIVE and not t.teams and entry.pk not in stage.seeds:
        stage.seeds.append(entry.pk)
        stage.save(update_fields=["seeds"])
    entry.status, entry.left_stage, entry.missed_check_in = Entry.Status.ACTIVE, None, False
    entry.paused_until_ms = 0
    entry.save(update_fields=["status", "left_stage", "missed_check_in", "paused_until_ms"])
    log(t, actor, "rejoined", entry=entry)
    if t.started_at:
        programs.pin(t, [entry])
    if entry.team_id:
        field_again(t, stage, entry.team_id, [entry])
    elif stage.rules.has_fixed_schedule:
        _take_back_walkovers(t, stage, entry)
    if stage.status == Stage.Status.FINISHED:
        progress.advance(t, stage)
    jobs.serve_event(t.pk)


def field_again(t: Tournament, stage: Stage, team_id: int, entries: list[Entry]) -> None:
    """The team has more players from now on. `entries` are those who had left."""
    if stage.status == Stage.Status.WAITING:
        return
    team_fixtures.reseat_with_returners(t, stage, team_id)
    for entry in entries if stage.rules.has_fixed_schedule else ():
        _take_back_walkovers(t, stage, entry)
    progress.advance(t, stage)


def _is_only_reinstated(actor: Player | System, t: Tournament, entry: Entry) -> bool:
    """It may be too late to play on, but never to get one's place in the standings back."""
    if entry.status != Entry.Status.DISQUALIFIED or not rights.manages(actor, t):
        return False
    stage = t.stage()
    competitor = entry.team_id or entry.pk
    return t.status in Tournament.OVER or (stage.number > 1 and competitor not in stage.seeds)


def why_no_rejoin(actor: Player | System, t: Tournament, entry: Entry) -> Refusal | None:
    """Why a page should not offer to rejoin: it would be refused, or bring nothing to play."""
    if _is_only_reinstated(actor, t, entry):
        return None
    try:
        stage = _check_rejoin(actor, t, entry)
    except Refusal as refusal:
        return refusal
    if t.status == Tournament.Status.OPEN or t.teams or rights.manages(actor, t):
        return None
    if stage.rules.eliminates and not entry.bookings.exists():
        detail = _("No match is left to play. Only the organiser can take back a walkover.")
        return Refusal(409, "entries_closed", detail)
    last_stage = not t.stages.filter(number__gt=stage.number).exists()
    if stage.rules.pairs_by_round and last_stage and stage.rounds_paired == stage.rounds:
        return Refusal(409, "entries_closed", _("The last round is already paired."))
    return None


def _check_rejoin(actor: Player | System, t: Tournament, entry: Entry) -> Stage:
    """The stage that the entry would return to, unless it may not. Writes nothing."""
    manages = rights.manages(actor, t)
    if entry.status == Entry.Status.DISQUALIFIED and not manages:
        raise Refusal(403, "disqualified", _("Only the organiser can lift a disqualification."))
    rights.require_active_accounts([entry.player])
    require_able(t.variant.rules, [] if t.hosted else [entry.player])
    programs.require_program(t, entry)
    if entry.team:
        rights.require_not_over(t)
        if not entry.team.is_active:
            detail = _("{team} has left the event. The organiser can bring the team back.")
            raise Refusal(409, "withdrawn", detail.format(team=entry.team))
        return t.stage()
    stage = stage_to_return_to(t, entry) if manages else None
    if stage is None:
        rights.require_not_over(t)
        stage = t.stage()
    if not manages:
        rights.require_allowance(t, entry.player)
    if t.max_entries and t.entries.filter(status=Entry.Status.ACTIVE).count() >= t.max_entries:
        detail = ngettext(
            "This event takes {count} entrant.", "This event takes {count} entrants.", t.max_entries
        ).format(count=t.max_entries)
        raise Refusal(409, "tournament_full", detail)
    if t.status in Tournament.LIVE and entry.pk not in stage.seeds:
        # They were out when the stage began, so coming back is a late entry.
        allowed = stage.rules.takes_late_entries and (t.late_entry or rights.helps(actor, t))
        if stage.number > 1 or not (allowed or stage.rules.has_queue):
            detail = _("This stage began without {name}.").format(name=entry.player.name)
            raise Refusal(409, "entries_closed", detail)
    return stage


def stage_to_return_to(t: Tournament, entry: Entry | Team) -> Stage | None:
    """The last stage that someone was in, if it is finished and no later match has begun.

    A withdrawal may itself end a stage, or the event, and must still be open to being undone.
    """
    stage = t.stage(entry.left_stage)
    while stage.number > 1 and entry.pk not in stage.seeds:
        stage = t.stage(stage.number - 1)
    return stage if entry.pk in stage.seeds and can_run_again(stage) else None


def _take_back_walkovers(t: Tournament, stage: Stage, entry: Entry) -> None:
    walkovers = stage.matches.filter(walkover=True).values_list("pk", "lineup")
    theirs = [pk for pk, lineup in walkovers if entry.pk in lineup]
    for match in Match.objects.filter(pk__in=theirs):
        match.tournament, match.stage = t, stage
        fixtures.change_lineup(t, match, match.lineup)


def suspend_player(player: Player) -> None:
    """Take an inactive account out of every event that is not over. Harmless to repeat.

    Its entries stay, also before the start, so that the organiser can bring it back.
    """
    still_in = player.entries.filter(status=Entry.Status.ACTIVE, player__is_active=False).exclude(
        tournament__status__in=Tournament.OVER
    )
    for tournament_id in sorted(still_in.values_list("tournament", flat=True)):
        with locked(tournament_id) as t:
            for entry in still_in.filter(tournament=t):
                progress.mark_inactive(t, [entry])
                if t.status in Tournament.LIVE:
                    give_walkovers(t, [entry])
    _forfeit_as_reference(player)


def _forfeit_as_reference(player: Player) -> None:
    """Nobody is kept waiting for a reference whose account is no longer active."""
    gone = Entry.everyone.filter(player=player, is_reference=True, player__is_active=False)
    for entry in gone.filter(tournament__status__in=Tournament.LIVE).order_by("tournament"):
        with locked(entry.tournament_id) as t:
            if t.status in Tournament.LIVE:
                give_walkovers(t, [entry])


def forget_player(player: Player) -> None:
    """For a closed account: leave every event that is not over, and drop the names given there."""
    entered = Tournament.objects.filter(pk__in=player.entries.values("tournament"))
    for t in entered.exclude(status__in=Tournament.OVER):
        withdraw(SYSTEM, t, player, reason=ACCOUNT_CLOSED)
    _forfeit_as_reference(player)
    references.forget_reference(player)
    player.entries.update(alias="")
    player.teams_captained.update(captain=None)
    Enrolment.objects.filter(entry__player=player).delete()
    PastCategories.objects.filter(entry__player=player).delete()
