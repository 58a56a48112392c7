"""Giving one account's ended games to another, as if that one had played them."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal

from games.models import Game, Seat
from games.services.play import evidence
from games.storage import store
from games.storage.locking import lock_in_order
from players.models import Player

games_reassigned = Signal()  # game_ids; sent in the transaction that changes their players


class Terms(NamedTuple):
    """What `start_game` was told about a game."""

    organiser_id: int | None
    comparison: bool = False


# Higher apps add functions here. Each gives the terms of the games of some events, by event.
terms_finders: list[Callable[[Collection[str]], dict[str, Terms]]] = []


def games_between(kept: Player, duplicate: Player) -> QuerySet[Game]:
    """Those in which one of the two, or a bot of theirs, met the other or a bot of theirs."""
    met = Seat.objects.filter(player__in=_with_bots(kept)).values("game")
    both = Seat.objects.filter(player__in=_with_bots(duplicate), game__in=met)
    return Game.objects.filter(pk__in=both.values("game"))


def _with_bots(person: Player) -> list[int]:
    theirs = Player.objects.filter(Q(pk=person.pk) | Q(owner=person))
    return list(theirs.values_list("pk", flat=True))


def own_games(kept: Player, duplicate: Player) -> dict[str, str]:
    """The games between the two that can never be rated once they are one, and the reason."""
    between = games_between(kept, duplicate).exclude(always_unrated=Game.Unrated.HINT)
    rows = list(between.values_list("pk", "event", "created_by", "created_by__is_organiser"))
    events = {event for _, event, *_ in rows}
    terms = {event: each for find in terms_finders for event, each in find(events).items()}
    both = {kept.pk, duplicate.pk}
    in_person = set(
        between.filter(seats__player=kept)
        .filter(seats__player=duplicate)
        .values_list("pk", flat=True)
    )
    reasons = {}
    for game_id, event, creator, by_an_organiser in rows:
        organiser_id, comparison = terms.get(event) or Terms(creator if by_an_organiser else None)
        # An organiser's own accounts may meet each other, but no account may meet itself.
        if game_id in in_person or organiser_id not in both:
            reason = Game.Unrated.OWN_DUEL if comparison else Game.Unrated.SAME_PERSON
            reasons[game_id] = reason.value
    return reasons


@transaction.atomic
def reassign(game_ids: Sequence[str], kept: Player, duplicate: Player, own: dict[str, str]) -> None:
    """`own` is what `own_games` gave. Harmless to repeat."""
    games = lock_in_order(Game.objects.filter(pk__in=game_ids))
    # A correction that has read one of these games now fails its compare-and-swap, and reads again.
    games.update(revision=F("revision") + 1)
    Seat.objects.filter(game__in=game_ids, player=duplicate).update(player=kept)
    affected = games.filter(Q(digest__isnull=False) | Q(pk__in=own.keys() & set(game_ids)))
    evidence.judge_reseated(store.load_many(affected.values_list("pk", flat=True)), own)
    games_reassigned.send(Game, game_ids=game_ids)
