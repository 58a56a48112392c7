"""Seeding an event from a rating list."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from players.models import Player
from players.models.player import AFFILIATION
from players.services import managed_accounts
from ratings.models.lists import ListRow, Publication, RatingList
from ratings.queries import lists
from ratings.services.lists.matching import Who, pair_up
from tournaments.models import Entry, Tournament
from tournaments.services import rights
from tournaments.services.locking import locked
from web.refusals import Refusal


class Seeded(NamedTuple):
    publication: Publication
    rated: int
    # The entrants who are not on the list. They keep whatever seeded them before.
    missing: list[Entry]


def lists_for(actor: Player) -> QuerySet[Any]:
    """Being on a private list gives no right to show its ratings in an event."""
    own = RatingList.objects.managed_by(actor)
    return lists.lists_for(actor).filter(Q(public=True) | Q(pk__in=own)).exclude(latest=None)


def seed_from(actor: Player, tournament: Tournament, list_id: str) -> Seeded:
    """Give each entrant their rating in the list's latest publication, and details they lack."""
    rights.require_manager(actor, tournament)
    if not lists_for(actor).filter(pk=list_id).exists():
        detail = "There is no such rating list, or it has not been published yet."
        raise Refusal(400, "unknown_rating_list", detail, field="rating_list")
    publication = lists.find_publication(actor, list_id, lists.LATEST)
    rows = lists.rows_of(actor, publication).filter(Q(hidden_junior=None)).select_related("member")
    listed = {row: Who(row.name, row.federation_id, row.member.player_id) for row in rows}
    with locked(tournament) as t:
        rights.require_open(t)
        entrants = {
            entry: Who(entry.plain_label, entry.player.federation_id, entry.player_id)
            for entry in t.entries.select_related("player").order_by("pk")
        }
        found = pair_up(entrants, listed)
        for entry, (row, _) in found.items():
            entry.rating = row.rating
        Entry.objects.bulk_update(list(found), ["rating"], batch_size=500)
        _fill_affiliations(actor, found)
    return Seeded(publication, len(found), [entry for entry in entrants if entry not in found])


def _fill_affiliations(actor: Player, found: dict[Entry, tuple[ListRow, str]]) -> None:
    """Anyone can take a name, so a name is enough only for an account that the actor manages."""
    managed = set(managed_accounts.managed_by(actor).values_list("pk", flat=True))
    lacking = {
        entry.player: {f: getattr(row, f) for f in AFFILIATION if not getattr(entry.player, f)}
        for entry, (row, matched_by) in found.items()
        if matched_by != "name" or entry.player_id in managed
    }
    managed_accounts.fill_affiliations(managed_accounts.affiliations_to_fill(actor, lacking))
