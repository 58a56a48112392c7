"""Leaving an event, and coming back."""

from django.db.models import Q, QuerySet

from games.models import Viewer
from players.models import Player
from players.refusals import Refusal
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.services import fixtures, jobs, legs, play, progress, rights, settling
from tournaments.services.journal import log
from tournaments.services.locking import locked


def withdraw(
    actor: Player | None,
    tournament: Tournament,
    player: Player,
    *,
    disqualify: bool = False,
    reason: str = "",
) -> None:
    """Take a player out and give every walkover that follows. Harmless to repeat once started."""
    rights.require_voice(actor, tournament, player)
    if disqualify:
        rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        entry = rights.entry_of(t, player)
        status = Entry.Status.DISQUALIFIED if disqualify else Entry.Status.WITHDRAWN
        if entry.status in (status, Entry.Status.DISQUALIFIED):
            return
        if not (disqualify and t.status == Tournament.Status.FINISHED):
            rights.require_not_over(t)
        if t.status == Tournament.Status.OPEN and not disqualify:
            _strike(t, t.entries.filter(pk=entry.pk))
            return
        entry.status, entry.left_stage = status, entry.left_stage or t.current_stage
        entry.save(update_fields=["status", "left_stage"])
        text = "Disqualified." if disqualify else "Withdrew."
        log(t, actor, status, text, entry=entry, reason=reason)
        if t.status in Tournament.LIVE:
            _give_walkovers(t, entry)


def remove_everyone(actor: Player | None, tournament: Tournament) -> None:
    """Empty the list before the start. Whoever was disqualified stays barred."""
    rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        rights.require_open(t)
        _strike(t, t.entries.filter(status=Entry.Status.ACTIVE))


def _strike(t: Tournament, entries: QuerySet[Entry]) -> None:
    """Before the start an entry leaves no trace, nor any sight of a private event."""
    struck = set().union(*entries.values_list("player", "player__owner"))
    entries.delete()
    if t.audience:
        still = {None, t.organiser_id}.union(*t.entries.values_list("player", "player__owner"))
        Viewer.objects.filter(audience=t.audience, player__in=struck - still).delete()


def _give_walkovers(t: Tournament, entry: Entry) -> None:
    stage = t.stage()
    legs.hold_running(t)
    entry.absences.filter(stage=stage, round__gt=stage.rounds_paired).delete()
    others: list[int] = []
    ladder = stage.format == Stage.Format.LADDER
    for match in Match.objects.filter(bookings__entry=entry).order_by("step"):
        match.tournament, match.stage = t, stage
        if None in match.lineup:
            continue  # It is settled when the opponent is known.
        if match.live_number is not None:
            others += match.bookings.values_list("player", flat=True)
            play.take_result(t, match, legs.give_up(match, entry, finish_first=ladder))
        elif ladder and not match.results:
            fixtures.remove_matches([match.pk])
        else:
            settling.settle(t, match)
    progress.advance(t, stage)
    jobs.serve_event(t.pk)
    if others:
        jobs.serve_players(others)


def rejoin(actor: Player | None, tournament: Tournament, player: Player) -> Entry:
    """Swiss rounds missed score nothing; a round robin's walkovers are played after all."""
    rights.require_voice(actor, tournament, player)
    with locked(tournament) as t:
        entry = rights.entry_of(t, player)
        if entry.is_active:
            return entry
        stage = t.stage()
        if entry.status == Entry.Status.DISQUALIFIED:
            if not rights.manages(actor, t):
                raise Refusal(
                    403, "disqualified", "Only the organiser can lift a disqualification."
                )
            if t.status in Tournament.OVER or (stage.number > 1 and entry.pk not in stage.seeds):
                # Too late to play on, but not to get one's place in the standings back.
                entry.status = Entry.Status.WITHDRAWN
                entry.save(update_fields=["status"])
                log(t, actor, "reinstated", "The disqualification was lifted.", entry=entry)
                return entry
        left = _stage_to_return_to(t, entry) if rights.manages(actor, t) else None
        if left is None:
            rights.require_not_over(t)
        else:
            stage = left
        if not rights.manages(actor, t):
            rights.require_allowance(t, player)
        if t.max_entries and t.entries.filter(status=Entry.Status.ACTIVE).count() >= t.max_entries:
            raise Refusal(409, "tournament_full", f"This event takes {t.max_entries} entrants.")
        if t.status in Tournament.LIVE and entry.pk not in stage.seeds:
            _admit_late(actor, t, stage, entry)
        entry.status, entry.left_stage = Entry.Status.ACTIVE, None
        entry.save(update_fields=["status", "left_stage"])
        log(t, actor, "rejoined", "Rejoined.", entry=entry)
        if stage.format == Stage.Format.ROUND_ROBIN:
            _take_back_walkovers(t, stage, entry)
        if left is not None:
            progress.advance(t, left)
        jobs.serve_event(t.pk)
        return entry


def _stage_to_return_to(t: Tournament, entry: Entry) -> Stage | None:
    """The last stage that someone was in, if it is finished and no later match has begun.

    A withdrawal may itself end a stage, or the event, and must still be open to being undone.
    """
    stage = t.stage(entry.left_stage)
    while stage.number > 1 and entry.pk not in stage.seeds:
        stage = t.stage(stage.number - 1)
    if t.status == Tournament.Status.CANCELLED or stage.status != Stage.Status.FINISHED:
        return None
    if stage.is_open_ended or entry.pk not in stage.seeds:
        return None
    begun = Q(live_number__isnull=False) | (~Q(results=[]) & Q(walkover=False))
    return None if t.matches.filter(begun, stage__number__gt=stage.number).exists() else stage


def _admit_late(actor: Player | None, t: Tournament, stage: Stage, entry: Entry) -> None:
    """For someone who missed the check-in, and so has no seed."""
    allowed = stage.is_swiss and (t.late_entry or rights.manages(actor, t))
    if stage.number > 1 or not (allowed or stage.format == Stage.Format.LADDER):
        raise Refusal(409, "entries_closed", f"This stage began without {entry.player.name}.")
    stage.seeds.append(entry.pk)
    stage.save(update_fields=["seeds"])


def _take_back_walkovers(t: Tournament, stage: Stage, entry: Entry) -> None:
    walkovers = stage.matches.filter(walkover=True).values_list("pk", "lineup")
    theirs = [pk for pk, lineup in walkovers if entry.pk in lineup]
    for match in Match.objects.filter(pk__in=theirs):
        match.tournament, match.stage = t, stage
        fixtures.change_lineup(t, match, match.lineup)


def forget_player(player: Player) -> None:
    """For a closed account: leave every event that is not over, and drop the names given there."""
    for t in Tournament.objects.filter(entries__player=player).exclude(status__in=Tournament.OVER):
        withdraw(None, t, player, reason="The account was closed.")
    player.entries.update(alias="")
