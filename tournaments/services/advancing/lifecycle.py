"""Starting, pausing and ending an event."""

from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from players.models import Player
from players.notifications.telling import Told, tell
from ratings.models import Rating
from ratings.queries.lists import club_ratings
from tournaments.models import Booking, Entry, Match, Round, Stage, Tournament
from tournaments.queries.advice import check_field
from tournaments.queries.forecast import Forecast
from tournaments.queries.submissions import lacks_program
from tournaments.services import jobs, references, rights, timetable
from tournaments.services.advancing import countdown, fixtures, play, progress
from tournaments.services.event_log import log
from tournaments.services.locking import managing
from tournaments.services.matchplay import match_games, programs
from tournaments.services.rights import System
from tournaments.services.validation import formats_with, why_refused
from web.refusals import Refusal
from web.time import now, now_ms

_UNRATED = 1500


def start(actor: Player | System, tournament: Tournament) -> None:
    """Harmless to repeat."""
    with managing(actor, tournament) as t:
        if t.status == Tournament.Status.CANCELLED:
            rights.require_not_over(t)
        if t.status == Tournament.Status.OPEN:
            begin(actor, t, pair=True)


def begin(actor: Player | System, t: Tournament, *, pair: bool) -> None:
    """Start an open event whose lock the caller holds."""
    _check_start(t)
    stage = t.stage(1)
    active = t.entries.filter(status=Entry.Status.ACTIVE)
    progress.mark_inactive(t, active.filter(player__is_active=False).select_related("player"))
    if t.check_in:
        missing = active.filter(checked_in=False)
        people = missing.filter(player__kind=Player.Kind.HUMAN).values_list("player", "pk")
        tell("left_out", [Told(player, entry) for player, entry in people])
        missing.update(status=Entry.Status.WITHDRAWN, left_stage=1, missed_check_in=True)
    t.status, t.started_at = Tournament.Status.RUNNING, now()
    programs.pin_at_start(t)
    seeds = _seed(t)
    t.save(update_fields=["status", "started_at"])
    countdown.start(t, stage)
    log(t, actor, "started", entrants=len(seeds))
    with progress.storing(Forecast(t, pair=pair)) as forecast:
        forecast.begin(stage, seeds)


def starters(t: Tournament) -> QuerySet[Any]:
    """The competitors who would play if the event started now."""
    playing = starting_players(t)
    return t.entered_teams.filter(pk__in=playing.values("team")) if t.teams else playing


def starting_players(t: Tournament) -> QuerySet[Entry]:
    playing = t.entries.filter(status=Entry.Status.ACTIVE, player__is_active=True)
    if t.hosted:
        playing = playing.exclude(lacks_program(t))
    return playing.filter(checked_in=True) if t.check_in else playing


def why_no_start(t: Tournament) -> str:
    """Why an open event would refuse to start now; empty if it would start."""
    return why_refused(_check_start, t)


def _check_start(t: Tournament) -> None:
    if fault := timetable.deadline_before(t, now()):
        raise Refusal(409, "overdue", fault)
    references.check_references(t)
    check_field(t, list(t.stages.all()), starters(t).count(), starting=True)


def _seed(t: Tournament) -> list[int]:
    """Those the organiser seeded, then the others by rating, then by order of entry."""
    entries = t.entries.filter(status=Entry.Status.ACTIVE)
    ratings = dict(
        Rating.objects.current()
        .filter(pool__variant=t.variant, competitor__player__in=entries.values("player"))
        .values_list("competitor__player", "rating")
    )
    if t.club:
        ratings |= club_ratings(t.club)
    order = [
        (seed is None, seed, -(ratings.get(player, _UNRATED) if rating is None else rating), pk)
        for pk, player, seed, rating in entries.values_list("pk", "player", "seed", "rating")
    ]
    if t.teams:
        return _seed_teams(t, {pk: -weakness for _, _, weakness, pk in order})
    return [key[-1] for key in sorted(order)]


def _seed_teams(t: Tournament, ratings: dict[int, float]) -> list[int]:
    """By the sum of their first line-up's ratings. A team with nobody to field is left out."""
    order = []
    for team in t.entered_teams.filter(status=Entry.Status.ACTIVE).prefetch_related("members"):
        if playing := [ratings[entry.pk] for entry in team.players if entry.pk in ratings]:
            strength = sum(playing[: t.team_rules.boards])
            order.append((team.seed is None, team.seed, -strength, team.pk))
        else:
            team.status, team.left_stage = Entry.Status.WITHDRAWN, 1
            team.save(update_fields=["status", "left_stage"])
    return [key[-1] for key in sorted(order)]


def pause(actor: Player | System, tournament: Tournament) -> None:
    """Stop the clocks and the grace time, and start nothing new."""
    with managing(actor, tournament) as t:
        if _switch(actor, t, Tournament.Status.PAUSED, "paused"):
            countdown.stop(t)
            match_games.pause(t)
            t.matches.filter(grace_since_ms__isnull=False).update(
                grace_used_ms=F("grace_used_ms") + now_ms() - F("grace_since_ms"),
                grace_since_ms=None,
            )


def resume(actor: Player | System, tournament: Tournament) -> None:
    with managing(actor, tournament) as t:
        if _switch(actor, t, Tournament.Status.RUNNING, "resumed"):
            countdown.go_on(t)
            match_games.resume(t)
            jobs.serve_event(t.pk)


def _switch(actor: Player | System, t: Tournament, status: str, kind: str) -> bool:
    rights.require_not_over(t)
    if t.status == Tournament.Status.OPEN:
        raise Refusal(409, "not_started", "This event has not started.")
    if t.status == status:
        return False
    t.status = status
    t.save(update_fields=["status"])
    log(t, actor, kind)
    return True


def cancel(actor: Player | System, tournament: Tournament, *, reason: str = "") -> None:
    """End the event for good. Running games are aborted; finished ones stay, and stay rated."""
    with managing(actor, tournament) as t:
        if t.status == Tournament.Status.CANCELLED:
            return
        rights.require_not_over(t)
        t.status, t.finished_at = Tournament.Status.CANCELLED, now()
        t.save(update_fields=["status", "finished_at"])
        log(t, actor, "cancelled", reason=reason)
        _call_off_matches(t)
        Round.objects.filter(stage__tournament=t).update(requested=False, held=False)


def finish(actor: Player | System, tournament: Tournament) -> None:
    """End an event that has no last round. Matches still under way do not count."""
    with managing(actor, tournament) as t:
        if t.status == Tournament.Status.FINISHED:
            return
        require_open_ended(t)
        stage, paused = t.stage(), t.status == Tournament.Status.PAUSED
        with progress.storing(Forecast(t), by=actor) as forecast:
            forecast.finish(stage)
        if stage.rules.is_timed:
            countdown.run_out(t)
            play.close_at_the_time(t, stage)
        # A timed event's games are played out, unless their players have left for a pause.
        if paused or not stage.rules.is_timed:
            _call_off_matches(t)
            unplayed = stage.matches.filter(status=Match.Status.WAITING, results=[])
            fixtures.remove_matches([match.pk for match in unplayed])


def require_open_ended(t: Tournament) -> None:
    rights.require_not_over(t)
    stage = t.stage()
    if not stage.rules.open_ended or stage.status != Stage.Status.RUNNING:
        detail = _(
            "Only a running event with no last round ({formats}) is ended by "
            "hand. Other events finish with their last result, or can be cancelled."
        )
        raise Refusal(409, "not_open_ended", detail.format(formats=formats_with("open_ended")))


def _call_off_matches(t: Tournament) -> None:
    for match_game in match_games.call_off(t):
        match_game.match.tournament = t
        play.take_result(t, match_game.match, match_game)
    Match.objects.filter(
        stage__in=t.stages.all(), status__in=[Match.Status.READY, Match.Status.PLAYING]
    ).update(status=Match.Status.WAITING, live_number=None, grace_since_ms=None)
    Booking.objects.filter(entry__tournament=t).delete()
