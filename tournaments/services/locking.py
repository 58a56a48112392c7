"""Writes to one event take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from players.refusals import Refusal
from tournaments.models import Match, Tournament


def lock(tournament_id: str) -> None:
    """Hold the event's row until the transaction ends. An update does so on either database."""
    if not Tournament.objects.filter(pk=tournament_id).update(revision=F("revision") + 1):
        raise Refusal(404, "not_found", "This event no longer exists.")


@contextmanager
def locked(tournament: Tournament | str) -> Iterator[Tournament]:
    """A transaction that holds the event, and the event as it now is."""
    tournament_id = tournament if isinstance(tournament, str) else tournament.pk
    with transaction.atomic():
        lock(tournament_id)
        fresh = Tournament.objects.select_related("variant").get(pk=tournament_id)
        yield fresh
    if not isinstance(tournament, str):
        for field in Tournament._meta.concrete_fields:
            setattr(tournament, field.attname, getattr(fresh, field.attname))


def reload(t: Tournament, match_id: int) -> Match:
    match = Match.objects.select_related("stage").filter(pk=match_id).first()
    if match is None:
        raise Refusal(404, "not_found", "A correction or a new pairing has removed this match.")
    match.tournament = match.stage.tournament = t
    return match
