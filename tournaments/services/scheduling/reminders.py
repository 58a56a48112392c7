"""Reminding people of an event or a round that is about to start or to fall due."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from players.models import Player
from players.notifications import telling
from tournaments.models import Round, Tournament
from tournaments.queries import agenda
from tournaments.services.scheduling.isolation import contained
from web.time import now

LEAD = timedelta(hours=24)
# The rounds of one day or evening get one reminder between them.
_ONE_SITTING = timedelta(hours=12)
# The site puts rounds back by as long as it was down, which is not worth a second reminder.
_SMALL_DELAY = timedelta(minutes=30)


def remind() -> None:
    soon = (now(), now() + LEAD)
    going = Tournament.objects.filter(status__in=["open", "running"])
    near = agenda.timed_rounds().filter(Q(starts_at__range=soon) | Q(due_at__range=soon))
    rounds = defaultdict(list)
    for round in near.filter(stage__tournament__in=going):
        rounds[round.stage.tournament_id].append(round)
    for t in going.filter(Q(pk__in=rounds) | Q(status="open", starts_at__range=soon)):
        with contained(t.pk):
            _remind_entrants(t, rounds[t.pk])


def _remind_entrants(t: Tournament, rounds: list[Round]) -> None:
    people = agenda.attendees(t, Player.objects.filter(kind=Player.Kind.HUMAN))
    earlier = defaultdict(list)
    for player_id, values in telling.about("reminder", t.pk).values_list("player", "values"):
        earlier[player_id].append(values)
    told = []
    for appointment in agenda.appointments(t, people, rounds):
        player_id, moment = appointment.who.player_id, next_moment(appointment)
        if moment is None or moment > now() + LEAD:
            continue
        if not any(covers(values, appointment, moment) for values in earlier[player_id]):
            values = {"key": appointment.key, "at": moment.isoformat()}
            earlier[player_id].append(values)
            occasion = f"{appointment.key} {values['at']}"
            told.append(telling.Told(player_id, t.pk, occasion, values, deadline=moment))
    telling.tell("reminder", told)


def next_moment(appointment: agenda.Appointment) -> datetime | None:
    """Its start, and after that its due time. None if there is nothing left to remind of."""
    if appointment.off or appointment.begun:
        return None
    moments = (appointment.starts_at, appointment.due_at)
    return next((moment for moment in moments if moment and moment > now()), None)


def covers(values: Mapping[str, Any], appointment: agenda.Appointment, moment: datetime) -> bool:
    """Whether the reminder with these values does for this moment too."""
    told = datetime.fromisoformat(values["at"])
    moved = values["key"] == appointment.key and told != appointment.starts_at
    return told <= moment < told + (_SMALL_DELAY if moved else _ONE_SITTING)
