"""Seeks: open challenges that pair themselves, and lapse soon after their maker has gone."""

from django.db import transaction

from games.models import Variant
from games.models.actor import Actor
from games.models.challenge import Challenge
from games.queries import lobby
from games.services import waiting
from games.services.lobby import challenges
from games.services.lobby.challenges import Terms
from games.services.play.start import can_follow, require_able
from players.models import Player
from players.opponents import may_meet
from web.time import now_ms

LIFETIME_MS = 120_000
_RENEWAL_MS = 10_000


@transaction.atomic
def seek(player: Player, terms: Terms) -> Challenge:
    """Join the oldest seek on the same terms, or post one. A repeat renews the one posted."""
    actor = Actor(player.pk)
    require_able(terms.variant.rules, [player])
    # Two who seek at the same moment must meet. SQLite's one writer already sees to that.
    Variant.objects.select_for_update(no_key=True).get(pk=terms.variant.pk)
    clock = terms.clock.as_json() if terms.clock else {"initial_ms": None, "move_ms": None}
    alike = lobby.open_seeks().filter(variant=terms.variant, rated=terms.rated, **clock)
    candidates = list(Challenge.objects.whole(alike.order_by("created_at")))
    for found in candidates:
        if any(party.seat == terms.side for party in found.parties_of(actor)):
            renew(found, actor)
            return found
    for found in candidates:
        if _suits(found, player, terms) and _is_still_open(found, actor):
            return challenges.accept(found.pk, actor, terms.side, terms.symbol)
    maker = challenges.party_for(actor, terms)
    return challenges.propose(actor, Challenge.Kind.SEEK, terms, [maker], LIFETIME_MS)


def renew(found: Challenge, actor: Actor) -> None:
    """The maker of a seek has looked at it, so they are still waiting."""
    until = now_ms() + LIFETIME_MS
    due = found.kind == Challenge.Kind.SEEK and found.expires_ms < until - _RENEWAL_MS
    if not (due and found.state == Challenge.Status.OPEN and found.maker.is_(actor)):
        return
    if Challenge.objects.open().filter(pk=found.pk).update(expires_ms=until):
        found.expires_ms = until


def _suits(found: Challenge, player: Player, terms: Terms) -> bool:
    parties = found.parties.all()
    if terms.side is not None and any(party.seat == terms.side for party in parties):
        return False
    if not may_meet([player, *(party.player for party in parties if not party.vacant)]):
        return False
    return not any(
        not other.is_active
        or other == player
        or not can_follow(terms.variant.rules, other)
        or (terms.rated and other.person_id == player.person_id)
        for other in (party.player for party in parties)
        if other
    )


def _is_still_open(found: Challenge, actor: Actor) -> bool:
    """Holds the row, so that the answer stays true."""
    waiting.hold(found.pk, actor)
    return Challenge.objects.open().filter(pk=found.pk).exists()
