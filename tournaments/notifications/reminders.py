"""An event or a round that is about to start or to fall due."""

from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players import visibility
from players.models import Notification
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Tournament
from tournaments.notifications import event_of, labelled, opponents_among, when
from tournaments.queries.agenda import Appointment, agenda_of
from tournaments.services.scheduling.reminders import covers, next_moment
from web.time import now

_WORDED_IN_FULL_FOR = timedelta(days=1)


@kind("reminder", gettext_lazy("A round or fixture of mine is near"), default=Level.MAIL)
def _reminder(notification: Notification) -> Text | None:
    t, values = event_of(notification), notification.values
    if t is None:
        return None
    title, page = _("Reminder: {event}").format(event=t.name), t.get_absolute_url()
    at = datetime.fromisoformat(values["at"])
    # An agenda takes several queries, and most reminders in a list are long past.
    if t.status in Tournament.OVER or at < now() - _WORDED_IN_FULL_FOR:
        return Text(title, _("It was for {time}.").format(time=when(at, t)), page, moot=True)
    agenda = visibility.once_per_viewer(agenda_of, t, notification.player_id)
    appointment = next((each for each in agenda if each.key == values["key"]), None)
    if appointment is None:
        return None
    moment = next_moment(appointment)
    moot = not (moment and covers(values, appointment, moment))
    at = moment if moment and not moot else at
    detail = "\n".join(_lines(t, appointment, at))
    paused = t.status == Tournament.Status.PAUSED
    return Text(title, detail, page, moot or paused)


def _lines(t: Tournament, appointment: Appointment, moment: datetime) -> list[str]:
    if appointment.round is None:
        check_in = [_("You must be checked in by then.")] if t.check_in else []
        return [_("The event starts on {time}.").format(time=when(moment, t)), *check_in]
    title, match, lines = appointment.title, appointment.match, []
    if appointment.starts_at and moment <= appointment.starts_at:
        # Translators: {round} is a title such as "Round 2" or "Final".
        starts = _("{round} starts on {time}.")
        lines.append(starts.format(round=title, time=when(appointment.starts_at, t)))
    if appointment.due_at:
        due = _("{round} is due by {time}.")
        lines.append(due.format(round=title, time=when(appointment.due_at, t)))
    if match and (opponents := opponents_among(labelled(match.lineup).values())):
        lines.append(_("You play {opponents}.").format(opponents=opponents))
    return lines
