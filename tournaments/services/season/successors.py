"""The next event of a repeat: a copy of the latest, with all its times moved on."""

from datetime import date, datetime

from tournaments.models import Occurrence, Repeat, Round, Tournament
from tournaments.recurrence import on_the_clock
from tournaments.services import rights, timetable
from tournaments.services.event_log import log
from tournaments.services.planning import setup
from tournaments.services.season import series


def make_successor(repeat: Repeat, latest: Occurrence, day: date) -> Tournament:
    source, zone = latest.tournament, latest.tournament.zone
    organiser = source.organiser
    rights.require_active_accounts([organiser])
    start = repeat.rule.start_on(day, zone)
    old_start = source.starts_at or source.started_at or repeat.rule.start_on(latest.day, zone)

    def wall(moment: datetime) -> datetime:
        return moment.astimezone(zone).replace(tzinfo=None)

    def moved(moment: datetime | None) -> datetime | None:
        return moment and on_the_clock(wall(start) + (wall(moment) - wall(old_start)), zone)

    def after_start(moment: datetime | None) -> datetime | None:
        return moved(moment) if moment and moment > old_start else None

    suffix = f", {day.day} {day:%b %Y}"
    name = repeat.name[: 100 - len(suffix)] + suffix
    t = setup.copy_tournament(organiser, source, name=name, with_entries=repeat.with_entries)
    # Unlike a copy, it keeps the invitation code, which the regulars already have.
    t.code = source.code
    t.starts_at = start
    t.ends_at = after_start(source.ends_at) if t.stage().rules.takes_an_end else None
    if t.hosting and (deadline := moved(source.deadline)):
        t.hosting |= {"deadline": min(deadline, start).isoformat()}
    t.save()
    timed = Round.objects.filter(stage__tournament=source).exclude(starts_at=None, due_at=None)
    for old in timed.select_related("stage"):
        timetable.set_round_times(
            organiser,
            t,
            old.number,
            stage=old.stage.number,
            starts_at=after_start(old.starts_at),
            due_at=after_start(old.due_at),
        )
    for full in series.follow(source, t):
        log(t, rights.SYSTEM, "series_full", reason=full.name)
    return t
