"""The entry point: make ratings and statistics agree with the current outcome of some games."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import Signal

from games.models import Game
from ratings.models import Competitor
from ratings.queries.facts import Identity, known_competitors, read_facts
from ratings.services import ledger, summaries
from ratings.services.pools import lock_pool

# For whatever else follows ended games. Every ending, correction, import and merge comes by here.
games_reconciled = Signal()  # games, as Facts; sent in the transaction, which holds their pools


@transaction.atomic(savepoint=False)
def reconcile(game_ids: Sequence[str], **_: Any) -> None:
    """Harmless to repeat. New games are rated in the order given."""
    variants = Game.objects.filter(pk__in=game_ids).values_list("variant", flat=True)
    pools = [lock_pool(variant_id) for variant_id in sorted(set(variants))]
    # Read after locking. Otherwise a handler could overwrite a correction with what it read before.
    games = read_facts(game_ids, register)
    for pool in pools:
        its_games = [game for game in games if game.variant_id == pool.pk]
        ledger.enter_games(pool, its_games)
        summaries.count_games(pool, its_games)
    games_reconciled.send(Game, games=games)


def register(identities: Collection[Identity]) -> dict[Identity, int]:
    """The competitor of each account id or imported name, who is made if need be."""
    known = known_competitors(identities)
    # In one order everywhere, so that two transactions never wait for each other's rows.
    new = sorted((each for each in identities if each not in known), key=repr)
    rows = (Competitor(**{"player_id" if isinstance(n, int) else "imported_name": n}) for n in new)
    Competitor.objects.bulk_create(rows, ignore_conflicts=True)
    return known | known_competitors(new)
