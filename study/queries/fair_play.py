"""Whether help with a position could be help in a game that is being played.

A person is held to their own games and their bots'. A visitor may be any player who has signed
out, and so is held to every public game of a person. Nobody is held to a private game that they
do not play in, as the refusal would tell them of it. docs/analysis.md states the limits.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy

from games import rules
from games.models import Game, Seat
from games.storage.state import GameState
from players.models import Player
from study.likeness import Likeness
from web.refusals import Refusal

# Any number of games pass through the same first stones, which a visitor must be free to study.
VISITORS_STONES = 4

_OWN = gettext_lazy(
    "There is no help with this position until your own game, or your bot's, is over."
)
_ANYONES = gettext_lazy(
    "This position is from a game that is being played. Sign in to get help with it."
)


def why_no_help(viewer: Any, position: rules.Game) -> Refusal | None:
    """`viewer` is a request's user, signed in or not."""
    games = Game.objects.filter(Q(unrated_reason="") | ~Q(event=""), status=Game.Status.PLAYING)
    # The site makes the moves of the house and of hosted bots, so nobody can help those.
    seats = Seat.objects.filter(game=OuterRef("pk"), controller=Player.Controller.CLIENT)
    if viewer.is_authenticated:
        seats = seats.filter(Q(player=viewer.person_id) | Q(player__owner=viewer.person_id))
        fewest, detail = 0, _OWN
    else:
        games, seats = games.filter(audience=""), seats.filter(player__kind=Player.Kind.HUMAN)
        fewest, detail = VISITORS_STONES, _ANYONES
    if len(position.moves) < fewest:
        return None
    variant = position.variant
    likeness = Likeness(position.board.rows(), variant.gravity, variant.seats)
    running = games.filter(Exists(seats)).values_list("board", "variant__k", "variant__gravity")
    for board, k, gravity in running:
        # A game under another slug, win rule, procedure or board size may hold the same problem.
        if (k, gravity) == (variant.k, variant.gravity) and likeness.to(board, fewest):
            return Refusal(403, "fair_play", detail)
    return None


def require_fair_play(viewer: Any, position: rules.Game) -> None:
    if refusal := why_no_help(viewer, position):
        raise refusal


def refuse_review_of_a_copy(game: GameState, viewer: Any, **_: Any) -> None:
    """A player could copy their game's moves into a casual one, end that, and have it reviewed."""
    if game.unrated_reason and not game.event:
        require_fair_play(viewer, game.replay())
