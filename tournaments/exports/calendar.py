"""A person's events, rounds and fixtures as an iCalendar feed (RFC 5545)."""

import re
import uuid
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _
from icalendar import Calendar, Event

from players import visibility
from players.models import Player
from players.services import languages
from tournaments import times
from tournaments.models import Entry, Tournament
from tournaments.queries.agenda import Appointment, agenda_of, timed_rounds
from web.time import now
from web.wording import listed

KEPT_FOR = timedelta(days=180)
MOST_EVENTS = 100
_REFRESH = timedelta(hours=1)
# A longer round is a time within which to play, and would cover the calendar for days.
_LONGEST_SITTING = timedelta(hours=24)
# RFC 5545, section 3.3.11, allows none but a tab or a line break, and a name needs neither.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


def calendar_of(player: Player) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//inarow//Rounds//EN")
    calendar.add("version", "2.0")
    for name in ("name", "x-wr-calname"):  # RFC 7986's, and the one that most programs read
        calendar.add(name, _text(f"{settings.SITE_NAME}: {player.label}"))
    calendar.add("refresh-interval", _REFRESH, parameters={"VALUE": "DURATION"})
    # A calendar program names no language, or its server's.
    with visibility.seen_by(lambda: player), translation.override(languages.of_letters(player)):
        for t in _timed_events(player):
            agenda = agenda_of(t, player.pk)
            lineups = [each.match.lineup for each in agenda if each.match]
            others = Entry.everyone.exclude(player=player).select_related("player")
            opponents = others.in_bulk({pk for lineup in lineups for pk in lineup if pk})
            # A first round that starts with the event stands for both.
            starts = {each.starts_at for each in agenda if each.round}
            for each in agenda:
                if each.round or each.starts_at not in starts:
                    calendar.add_component(_component(t, each, opponents))
    return calendar.to_ical()


def _timed_events(player: Player) -> QuerySet[Tournament]:
    own = Q(pk__in=player.entries.values("tournament"))
    own |= Q(pk__in=player.teams_captained.values("tournament"))
    with_rounds = Exists(timed_rounds().filter(stage__tournament=OuterRef("pk")))
    events = Tournament.objects.filter(own, Q(starts_at__isnull=False) | with_rounds)
    return events.exclude(finished_at__lt=now() - KEPT_FOR).order_by("-created_at")[:MOST_EVENTS]


def _component(t: Tournament, appointment: Appointment, opponents: dict[int, Entry]) -> Event:
    start, end = appointment.starts_at, appointment.due_at
    lines = [_("Starts on {time}.").format(time=times.show(start, t.zone))] if start else []
    lines += [_("Due by {time}.").format(time=times.show(end, t.zone))] if end else []
    if appointment.round is None:
        end = t.ends_at
    is_long = bool(start and end and end - start > _LONGEST_SITTING)
    is_deadline = appointment.round is not None and (start is None or is_long)
    summary = _summary(t, appointment, opponents)
    if is_deadline:
        # Translators: A calendar's entry at the time by which a round has to be played.
        summary = _("Due: {summary}").format(summary=summary)
    url = settings.SITE_URL + t.get_absolute_url()
    event = Event()
    # Siblings' feeds may meet in one calendar, so each person's has its own ids.
    name = f"inarow:{t.pk}:{appointment.key}:{appointment.who.player_id}"
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, name)))
    event.add("dtstamp", now())
    event.add("sequence", t.revision)  # Every change to the event raises it.
    event.add("summary", _text(summary))
    event.add("description", "\n".join([*lines, url]))
    event.add("url", url)
    event.add("dtstart", end if is_deadline else start)
    if start and end and end > start and not is_long:
        event.add("dtend", end)
    event.add("status", "CANCELLED" if appointment.off else "CONFIRMED")
    return event


def _summary(t: Tournament, appointment: Appointment, opponents: dict[int, Entry]) -> str:
    lineup = appointment.match.lineup if appointment.match else []
    if names := [opponents[pk].label for pk in lineup if pk in opponents]:
        meeting = _("{round} against {opponents}")
        return f"{t.name}: {meeting.format(round=appointment.title, opponents=listed(names))}"
    return f"{t.name}: {appointment.title}" if appointment.round else t.name


def _text(text: str) -> str:
    # icalendar takes a backslash before N for a line break. An invisible joiner keeps them apart.
    return _CONTROLS.sub(" ", text).replace("\\N", "\\\u2060N")
