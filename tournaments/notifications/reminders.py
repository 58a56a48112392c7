"""An event or a round that is about to start or to fall due."""

from datetime import datetime

from players import visibility
from players.models import Notification
from players.notifications.kinds import Level, Text, kind
from tournaments.models import Tournament
from tournaments.notifications import opponents_in, visible_event, when
from tournaments.queries.agenda import Appointment, agenda_of
from tournaments.services.scheduling.reminders import covers, next_moment


@kind("reminder", "A round or fixture of mine is near", default=Level.MAIL)
def _reminder(notification: Notification) -> Text | None:
    t, values = visible_event(notification.subject), notification.values
    if t is None:
        return None
    agenda = visibility.once_per_viewer(agenda_of, t, notification.player_id)
    appointment = next((each for each in agenda if each.key == values["key"]), None)
    if appointment is None:
        return None
    moment = next_moment(appointment)
    moot = not (moment and covers(values, appointment, moment))
    at = moment if moment and not moot else datetime.fromisoformat(values["at"])
    detail = "\n".join(_lines(t, appointment, at))
    paused = t.status == Tournament.Status.PAUSED
    return Text(f"Reminder: {t.name}", detail, t.get_absolute_url(), moot or paused)


def _lines(t: Tournament, appointment: Appointment, moment: datetime) -> list[str]:
    if appointment.round is None:
        return [f"The event starts on {when(moment, t)}."]
    title, match, lines = appointment.title, appointment.match, []
    if appointment.starts_at and moment <= appointment.starts_at:
        lines.append(f"{title} starts on {when(appointment.starts_at, t)}.")
    if appointment.due_at:
        lines.append(f"{title} is due by {when(appointment.due_at, t)}.")
    if match and (opponents := opponents_in(match.lineup)):
        lines.append(f"You play {opponents}.")
    return lines
