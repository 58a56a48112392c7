"""Alerts for what waits: a match for Ready, an event for a check-in, a report for a captain."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.alerts import Alert, Button, Found, Urgency, source, time_of
from players.models import Player
from tournaments import store
from tournaments.models import Booking, Entry, Match, Report, TeamMatch, Tournament, Venue
from tournaments.queries.matches import MatchRow, next_matches
from tournaments.queries.teams.matches import TeamMatchRow, team_match_rows
from tournaments.queries.teams.squads import teams_near
from tournaments.services.teams import reports
from web.time import now
from web.wording import listed

# Check-in is open from the moment of entering, but is not urged days ahead.
_CHECK_IN_LEAD = timedelta(hours=12)


@source
def waiting_matches(request: HttpRequest) -> Found:
    me = request.user
    if not isinstance(me, Player):
        return Found()
    booked = Booking.objects.filter(player=me, match__venue=Venue.ONLINE)
    events = set(booked.values_list("entry__tournament", flat=True).distinct())
    alerts = [
        _ready(row, me)
        for row in (next_matches(me) if events else [])
        if (row.status, row.match.venue) == (Match.Status.READY, Venue.ONLINE)
        and row.match.tournament.status == Tournament.Status.RUNNING
    ]
    return Found(alerts, crowd_topics=set(map(store.event_topic, events)))


def _ready(row: MatchRow, me: Player) -> Alert:
    event, entries = row.match.tournament, [entry for entry in row.entries if entry]
    others = [entry for entry in entries if entry.player_id != me.pk]
    ready = any(entry.player_id == me.pk and entry.pk in row.ready for entry in entries)
    awaited = [entry for entry in others if entry.pk not in row.ready]
    until = _forfeit_ms(row)
    if ready:
        title, text, action = (
            _("You are ready"),
            pgettext("a button: I am no longer ready", "Not ready"),
            "unready",
        )
        note = _("The board will open here.")
    else:
        title = _("Your match waits") if awaited else _("Opponent is ready")
        text, action = pgettext("a button: I am ready", "Ready"), "ready"
        # The grace time starts a moment after the match could, and not while a player is busy.
        if until:
            note = _("Be ready by {time} or forfeit.").format(time=time_of(until))
        else:
            grace = f"{event.grace_seconds // 60}:{event.grace_seconds % 60:02}"
            # Translators: How long a match waits for a missing player, such as 5:00.
            note = _("The grace time is {time}.").format(time=grace)
    # Translators: {round} is a title such as "Round 2" or "Final".
    meeting = _("{round} against {opponents}").format(
        round=row.match.round_title, opponents=listed(entry.label for entry in others)
    )
    return Alert(
        key=f"match:{row.id}:{row.match.lineup}:{ready}:{bool(awaited)}:{bool(until)}",
        urgency=Urgency.ANSWER if ready else Urgency.DEADLINE,
        title=title,
        detail=f"{meeting} · {event.name}",
        note=note,
        button=Button(text, _forms_of(event), {"action": action, "match": row.id}),
        until_ms=until,
        event=event.pk,
        awaits_game=ready,
    )


def _forfeit_ms(row: MatchRow) -> int | None:
    """The earliest moment at which whoever is missing can be forfeited, if that is known."""
    match = row.match
    if match.grace_since_ms is not None:
        return match.grace_since_ms + match.tournament.grace_seconds * 1000 - match.grace_used_ms
    return int(row.due_at.timestamp() * 1000) if row.due_at and row.due_at > now() else None


@source
def check_ins(request: HttpRequest) -> Found:
    me = request.user
    if not isinstance(me, Player):
        return Found()
    soon = Q(starts_at=None) | Q(starts_at__lte=now() + _CHECK_IN_LEAD)
    missing = Q(entries__player=me, entries__status=Entry.Status.ACTIVE, entries__checked_in=False)
    events = list(Tournament.objects.filter(missing, soon, status="open", check_in=True))
    topics = {store.event_topic(event.pk) for event in events}
    return Found([_check_in(event, me) for event in events], crowd_topics=topics)


def _check_in(event: Tournament, me: Player) -> Alert:
    until = int(event.starts_at.timestamp() * 1000) if event.starts_at else None
    if until:
        note = _("Check in by {time} to play.").format(time=time_of(until))
    else:
        note = _("Check in before the start to play.")
    return Alert(
        key=f"check-in:{event.pk}",
        urgency=Urgency.DEADLINE,
        title=_("Check-in is open"),
        detail=event.name,
        note=note,
        button=Button(_("I am here"), _forms_of(event), {"action": "check-in", "player": me.name}),
        until_ms=until,
    )


@source
def waiting_reports(request: HttpRequest) -> Found:
    me = request.user
    # Every page asks, and most sites have no report at all.
    if not (isinstance(me, Player) and Report.objects.exists()):
        return Found()
    reported = TeamMatch.objects.filter(
        report__isnull=False,
        tournament__in=teams_near(me).values("tournament"),
        tournament__status__in=Tournament.LIVE,
    )
    rows = team_match_rows(reported.order_by("pk"))
    alerts = [alert for row in rows if row.open_boards and (alert := _report(row, me))]
    topics = {store.event_topic(row.match.tournament_id) for row in rows if row.led_by(me)}
    return Found(alerts, crowd_topics=topics)


def _report(row: TeamMatchRow, me: Player) -> Alert | None:
    report, event = row.report, row.match.stage.tournament
    if report is None:
        return None
    if report.disputed_at and report.by_id == me.pk:
        title, text = _("Your report is disputed"), _("See why")
    elif not report.disputed_at and reports.may_answer(me, row):
        title, text = _("A report waits for you"), _("Check it")
    else:
        return None
    teams = " – ".join(team.name for team in row.entries if team)
    return Alert(
        key=f"report:{report.pk}:{bool(report.disputed_at)}",
        urgency=Urgency.ANSWER,
        title=title,
        detail=f"{teams} · {event.name}",
        button=Button(text, reverse("tournament-team-match", args=[event.pk, row.id])),
        subject=f"team-{row.id}",
    )


def _forms_of(event: Tournament) -> str:
    return reverse("tournament-join", args=[event.pk])
