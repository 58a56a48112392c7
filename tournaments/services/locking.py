"""Writes to one event take turns."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from players.models import Player
from tournaments import store
from tournaments.models import Match, Tournament
from tournaments.services.rights import System, require_manager
from web.refusals import Refusal


@contextmanager
def locked(tournament: Tournament | str) -> Iterator[Tournament]:
    """A transaction that holds the event, and the event as it now is."""
    tournament_id = tournament if isinstance(tournament, str) else tournament.pk
    with transaction.atomic():
        if not store.lock(tournament_id):
            raise Refusal(404, "not_found", _("This event no longer exists."))
        fresh = Tournament.objects.select_related("variant").get(pk=tournament_id)
        yield fresh
    if not isinstance(tournament, str):
        for field in Tournament._meta.concrete_fields:
            setattr(tournament, field.attname, getattr(fresh, field.attname))


def managing(actor: Player | System, t: Tournament) -> AbstractContextManager[Tournament]:
    """As `locked`, for a change that only the event's organiser may make."""
    require_manager(actor, t)
    return locked(t)


def reload(t: Tournament, match_id: int) -> Match:
    match = store.load_match(match_id)
    if match is None:
        raise Refusal(404, "not_found", _("A correction or a new pairing has removed this match."))
    match.tournament = match.stage.tournament = t
    return match
