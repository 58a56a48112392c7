"""Events that recur. The next one is made when the last one's time has come, so one is open."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F

from players.models import Club, Player
from players.notifications.telling import Told, tell
from tournaments.log_wording import NEVER_STARTED
from tournaments.models import Occurrence, Repeat, Tournament
from tournaments.recurrence import PERIODS
from tournaments.services import rights
from tournaments.services.advancing import lifecycle
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.planning import handover
from tournaments.services.scheduling.isolation import contained
from tournaments.services.season.successors import make_successor
from tournaments.services.validation import check_fields, invalid
from web.refusals import Refusal, or_404
from web.time import now

SKIPPABLE_DAYS = 60
"""How many of the coming events can be skipped ahead of time."""
MOST_UNATTENDED = 8
"""A weekly repeat outlasts a school's summer holiday."""


class Date(NamedTuple):
    day: date
    starts_at: datetime | None
    skipped: bool
    tournament: Tournament | None


def repeat_of(t: Tournament) -> Repeat | None:
    return Repeat.objects.filter(occurrences__tournament=t).first()


def with_later_ones(actor: Player, t: Tournament) -> list[str]:
    """The ids of the event and of those that its repeat has made since, and the actor manages.

    A new event joins the latest one's series, so a series that lacked that one would never grow.
    """
    own = Occurrence.objects.filter(tournament=t)
    later = Tournament.objects.managed_by(actor).filter(
        occurrence__repeat__in=own.values("repeat"), occurrence__day__gt=own.values("day")[:1]
    )
    return [t.pk, *later.exclude(status=Tournament.Status.CANCELLED).values_list("pk", flat=True)]


def require_repeat(actor: Player, t: Tournament) -> Repeat:
    """It is run by whoever manages its latest event, so it goes with that event's handover."""
    rights.require_manager(actor, t)
    repeat = or_404(repeat_of(t), "This event does not repeat.", "no_repeat")
    rights.require_manager(actor, _source(repeat))
    return repeat


def _source(repeat: Repeat) -> Tournament:
    return or_404(repeat.latest(), "This repeat has no event left.", "no_repeat").tournament


def coming(repeat: Repeat, most: int) -> list[Date]:
    """The events that are made but have not begun, then the next `most` days of the rule."""
    zone, rule = _source(repeat).zone, repeat.rule
    made = repeat.occurrences.filter(
        day__gte=now().astimezone(zone).date(), tournament__started_at=None
    )
    dates = [
        Date(each.day, t.starts_at, t.status == Tournament.Status.CANCELLED, t)
        for each in made.select_related("tournament").order_by("day")
        for t in [each.tournament]
    ]
    ahead = islice(rule.days_ahead(repeat.last_day, now(), zone), most if repeat.due_at else 0)
    return dates + [Date(day, rule.start_on(day, zone), day in rule.skipped, None) for day in ahead]


def set_repeat(actor: Player, tournament: Tournament, *, every: str, **fields: Any) -> Repeat:
    """Begin, change or resume the repeat. What is left out stays as it is.

    The other fields are `name`, `first_day`, `time`, `until` and `with_entries`.
    """
    rights.require_manager(actor, tournament)
    rights.require_trusted(actor, tournament)
    if every not in PERIODS:
        raise invalid("every", f"every must be one of: {', '.join(PERIODS)}.")
    for name in ("first_day", "until"):
        if (day := fields.get(name)) and not 2000 <= day.year <= 2200:
            raise invalid(name, "Give a date between the years 2000 and 2200.")
    with handover.holding(tournament.club):
        if repeat_of(tournament) is None:
            with locked(tournament) as t:
                if repeat_of(t) is None:
                    _begin(t, fields)
        with _managing(actor, tournament) as repeat:
            _change(repeat, every, fields)
            _make_next_if_due(repeat)
    return repeat


def proposed(t: Tournament) -> Repeat:
    """An unsaved weekly repeat. It lacks a day and a time if the event has no start."""
    # Nobody can enter a private event by themselves.
    repeat = Repeat(name=t.name, every="week", with_entries=bool(t.audience))
    if start := t.starts_at or t.started_at:
        local = start.astimezone(t.zone)
        repeat.first_day, repeat.time = local.date(), local.time()
    return repeat


def _begin(t: Tournament, fields: dict[str, Any]) -> None:
    if t.stage().rules.is_comparison:
        raise Refusal(409, "cannot_repeat", "A comparison of two bots does not repeat.")
    repeat = proposed(t)
    for name in ("first_day", "time"):
        if getattr(repeat, name) is None:
            if name not in fields:
                detail = (
                    "This event has no start. Give it one, or give the repeat a day and a time."
                )
                raise invalid(name, detail)
            setattr(repeat, name, fields[name])
    repeat.last_day = repeat.first_day
    repeat.save()
    Occurrence.objects.create(tournament=t, repeat=repeat, day=repeat.first_day)


def _change(repeat: Repeat, every: str, fields: dict[str, Any]) -> None:
    source = _source(repeat)
    if every != repeat.every:
        repeat.every, repeat.first_day = every, repeat.last_day
    for name, value in fields.items():
        setattr(repeat, name, value)
    repeat.time = repeat.time.replace(second=0, microsecond=0, tzinfo=None)
    check_fields(repeat)
    if repeat.due_at is None:
        if repeat.rule.next_day(repeat.last_day, now(), source.zone) is None:
            raise invalid("until", "No further event would fall by that date. Give a later one.")
        waits = source.status == Tournament.Status.OPEN
        start = source.starts_at or repeat.rule.start_on(repeat.last_day, source.zone)
        repeat.due_at = start if waits else now()
    repeat.unattended = 0
    repeat.save()


def stop_repeat(actor: Player, tournament: Tournament) -> None:
    """Make no more. An event that has been made stays."""
    with _managing(actor, tournament) as repeat:
        _end(repeat)


def skip(actor: Player, tournament: Tournament, day: date) -> None:
    """Leave one day out. If its event has been made, that is cancelled and the next one made."""
    with _managing(actor, tournament) as repeat:
        if made := repeat.occurrences.filter(day=day).first():
            with locked(made.tournament) as t:
                if t.status == Tournament.Status.CANCELLED:
                    return
                rights.require_open(t)
                lifecycle.cancel(actor, t)
            if repeat.due_at and day == repeat.last_day:
                repeat.due_at = now()
                _make_next_if_due(repeat)
        elif day not in repeat.rule.skipped:
            if day not in (each.day for each in coming(repeat, SKIPPABLE_DAYS)):
                raise invalid("day", f"None of the next {SKIPPABLE_DAYS} events falls on {day}.")
            repeat.skipped = sorted([*repeat.skipped, day.isoformat()])
            repeat.save()


def unskip(actor: Player, tournament: Tournament, day: date) -> None:
    with _managing(actor, tournament) as repeat:
        if day <= repeat.last_day:
            detail = "The repeat has gone past that day. Copy an event to hold one then."
            raise Refusal(409, "too_late", detail)
        repeat.skipped = [each for each in repeat.skipped if each != day.isoformat()]
        repeat.save()


def make_what_is_due() -> None:
    for pk in Repeat.objects.filter(due_at__lte=now()).values_list("pk", flat=True):
        with contained(f"repeat {pk}"), transaction.atomic():
            if repeat := _lock(pk):
                _make_next_or_end(repeat)


def _make_next_or_end(repeat: Repeat) -> None:
    if repeat.due_at is None or repeat.due_at > now():
        return
    _close_the_one_before(repeat)
    if repeat.unattended >= MOST_UNATTENDED:
        _give_up(repeat, "repeat_unattended", events=repeat.unattended)
        return
    try:
        with transaction.atomic():
            _make_next_if_due(repeat)
    except Refusal as refusal:  # It would be refused at every sweep.
        _give_up(repeat, "repeat_failed", reason=refusal.detail)


def _close_the_one_before(repeat: Repeat) -> None:
    """The event that is due now has not had its chance yet, so the one before it is judged."""
    before = repeat.occurrences.filter(day__lt=repeat.last_day).order_by("-day").first()
    if before is None:
        return
    with locked(before.tournament_id) as t:
        if t.status == Tournament.Status.CANCELLED:
            return
        played = t.matches.filter(games__isnull=False).exists()
        repeat.unattended = 0 if played else repeat.unattended + 1
        # A start that fails clears `starts_at`. With check-ins, results may yet come from paper.
        missed = t.status == Tournament.Status.OPEN and not t.starts_at
        if missed and not t.entries.filter(checked_in=True).exists():
            lifecycle.cancel(rights.SYSTEM, t, reason=NEVER_STARTED)


def _give_up(repeat: Repeat, why: str, **values: Any) -> None:
    with locked(_source(repeat)) as t:
        log(t, rights.SYSTEM, why, **values)
        # The organiser's account may be what is wrong.
        people = {t.organiser_id, t.club.secretary().pk} if t.club else {t.organiser_id}
        tell("repeat_ended", [Told(pk, t.pk, t.revision, {"why": why, **values}) for pk in people])
    _end(repeat)


def _lock(pk: int) -> Repeat | None:
    """Read it under its lock: a second worker waits here, and then finds it no longer due."""
    # Cancelling an event and making the next needs its club too, whose lock always comes first.
    for club in Club.objects.filter(events__occurrence__repeat=pk).distinct().order_by("pk"):
        club.hold()
    Repeat.objects.filter(pk=pk).update(due_at=F("due_at"))
    return Repeat.objects.filter(pk=pk).first()


@contextmanager
def _managing(actor: Player, t: Tournament) -> Iterator[Repeat]:
    with transaction.atomic():
        yield or_404(_lock(require_repeat(actor, t).pk), "This event does not repeat.", "no_repeat")


def _end(repeat: Repeat) -> None:
    repeat.due_at = None
    repeat.save()


def _make_next_if_due(repeat: Repeat) -> None:
    """Days that passed while the site was down get no event, as nobody could have entered it."""
    if repeat.due_at is None or repeat.due_at > now():
        return
    if (latest := repeat.latest()) is None:
        repeat.delete()
        return
    source, rule = latest.tournament, repeat.rule
    # An event that would begin within the minute could not be entered either.
    if (day := rule.next_day(repeat.last_day, now() + timedelta(minutes=1), source.zone)) is None:
        _end(repeat)
        return
    t = make_successor(repeat, latest, day)
    Occurrence.objects.create(tournament=t, repeat=repeat, day=day)
    repeat.last_day, repeat.due_at = day, t.starts_at
    repeat.skipped = [each for each in repeat.skipped if each > day.isoformat()]
    repeat.save()
