"""Games that begin on the pages: those on one device, and rematches."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from games.models import Variant
from games.models.actor import Actor
from games.models.challenge import Challenge, Party
from games.queries import lobby
from games.queries.access import SHARED_DEVICE
from games.rules import DEFAULT_SYMBOLS
from games.services.lobby import challenges
from games.services.lobby.challenges import SYMBOL_LENGTH, Terms
from games.services.play import notices
from games.services.play.change import seats_held
from games.services.play.start import Participant, start_game
from games.storage.state import GameState
from players.models import Player
from players.services.names import clean_line
from web.refusals import Refusal
from web.time import now_ms

_REMATCH_MS = 300_000


@transaction.atomic
def share_device(actor: Actor, terms: Terms, names: Sequence[str], symbols: Sequence[str]) -> str:
    """The browser holds every seat, and alone can see the game and the names typed for it."""
    blanks = [""] * terms.variant.seats
    wishes = zip(range(terms.variant.seats), [*names, *blanks], [*symbols, *blanks], strict=False)
    participants = [
        Participant(
            guest_key=actor.guest_key,
            label=clean_line(name, field="name", limit=40) or f"Player {seat + 1}",
            symbol=clean_line(symbol, field="symbol", limit=SYMBOL_LENGTH),
        )
        for seat, name, symbol in wishes
    ]
    game = start_game(terms.variant, participants, clock=terms.clock, audience=SHARED_DEVICE)
    notices.note_symbols(game, [participant.symbol for participant in participants])
    return game.id


def may_rematch(game: GameState) -> bool:
    reachable = all(seat.name or seat.guest_key for seat in game.seats)
    return reachable and not (game.playing or game.event) and game.source == "played"


def rematch(game: GameState, actor: Actor) -> Challenge:
    """Offer the same game with the seats moved on by one, or accept the standing offer."""
    asker = seats_held(game, actor)[0]
    if not may_rematch(game):
        detail = _("A rematch follows a finished game outside a tournament, with the same players.")
        raise Refusal(409, "rematch_not_possible", detail)
    standing = lobby.rematch_of(game.id)
    if standing is None:
        try:
            return _offer_rematch(game, actor, asker)
        except IntegrityError:  # another player asked at the same moment
            standing = lobby.rematch_of(game.id)
            if standing is None:
                raise
    return challenges.accept(standing.pk, actor)


@transaction.atomic
def _offer_rematch(game: GameState, actor: Actor, asker: int) -> Challenge:
    lapsed = Challenge.objects.filter(rematch_of=game.id, status="open", expires_ms__lte=now_ms())
    lapsed.update(status=Challenge.Status.EXPIRED)
    players = Player.objects.in_bulk([seat.player_id for seat in game.seats if seat.player_id])
    held, parties = game.seats_of(actor), []
    for index, seat in sorted(enumerate(game.seats), key=lambda pair: pair[0] != asker):
        player = players.get(seat.player_id)
        parties.append(
            Party(
                player=player,
                guest_key=seat.guest_key,
                guest_label="" if player else seat.label,
                invited=True,
                joined=index in held or bool(player and challenges.speaks_for(actor, player)),
                seat=(seat.starting_seat - 1) % len(game.seats),
                # The usual symbols go with the seat, a chosen one with its player.
                symbol="" if seat.symbol == DEFAULT_SYMBOLS[index] else seat.symbol,
            )
        )
    terms = Terms(Variant.objects.get(pk=game.variant_id), game.clock, not game.always_unrated)
    return challenges.propose(actor, Challenge.Kind.CHALLENGE, terms, parties, _REMATCH_MS, game.id)
