"""Which games a person may see, and under which names."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.models import Game, Seat, Viewer
from games.models.actor import Actor
from games.models.labels import guest_label
from games.storage import store
from games.storage.state import GameState, SeatState
from players import visibility
from players.models import Player
from players.services import closing
from web.refusals import Refusal

# The audience of a game on one device. Only the browser that holds its seats may see it.
SHARED_DEVICE = "shared-device"


def no_such_game() -> Refusal:
    """Also the answer for a private game, whose existence is private too."""
    return Refusal(404, "not_found", _("There is no such game. Check its id."))


def may_see(audience: str, player_id: int | None) -> bool:
    if audience in ("", SHARED_DEVICE):
        return not audience
    return player_id is not None and (
        Viewer.objects.filter(audience=audience, player=player_id).exists()
        or Player.objects.filter(pk=player_id, is_superuser=True).exists()
    )


def visible(viewer: Any, field: str = "audience") -> Q:
    """A filter on an audience field, such as "game__audience", for a player or a visitor."""
    if getattr(viewer, "is_superuser", False):
        return ~Q(**{field: SHARED_DEVICE})
    public = Q(**{field: ""})
    if not getattr(viewer, "is_authenticated", False):
        return public
    return public | Q(**{f"{field}__in": Viewer.objects.filter(player=viewer).values("audience")})


def visible_games(viewer: Any) -> QuerySet[Game]:
    return Game.objects.filter(visible(viewer))


def get_game(game_id: str, viewer: Any, guest_key: str = "") -> GameState:
    game, player_id = store.load(game_id), getattr(viewer, "pk", None)
    if game is None:
        raise no_such_game()
    seated = game.seats_of(Actor(player_id, guest_key))
    if not (seated or may_see(game.audience, player_id)):
        raise no_such_game()
    return seen_from_seat(game, player_id) if seated else shown_to(viewer, [game])[0]


def shown_to(viewer: Any, games: list[GameState]) -> list[GameState]:
    """The games with a pseudonym for each account that is hidden from the viewer."""
    hidden = unlisted_in(games)
    if hidden and viewer.is_authenticated:
        known = Player.objects.filter(visibility.known_to(viewer), pk__in=hidden)
        hidden -= set(known.values_list("pk", flat=True))
    return [
        disguised(game, hidden & _juniors_in(game) if viewer.pk in _players_of([game]) else hidden)
        for game in games
    ]


def seen_from_seat(game: GameState, player_id: int | None) -> GameState:
    """The players of a game know each other, but to play a junior is not to learn their name."""
    juniors = _juniors_in(game)
    return disguised(game, juniors - _known(player_id, juniors)) if juniors else game


def unlisted_in(games: Iterable[GameState]) -> set[int]:
    unlisted = Player.objects.filter(listed=False, pk__in=_players_of(games))
    return set(unlisted.values_list("pk", flat=True))


def acquainted(game: GameState, actor: Actor) -> frozenset[int]:
    """The game's players whom this viewer may see even if they are, or become, unlisted."""
    players = _players_of([game])
    met = players - _juniors_in(game) if game.seats_of(actor) else set()
    return frozenset(met | _known(actor.player_id, players - met))


def _known(viewer_id: int | None, player_ids: set[int]) -> set[int]:
    if viewer_id is None or player_ids <= {viewer_id}:
        return player_ids & {viewer_id}
    known = visibility.known_to(Player.objects.get(pk=viewer_id))
    return set(Player.objects.filter(known, pk__in=player_ids).values_list("pk", flat=True))


def disguised(game: GameState, hidden: Collection[int]) -> GameState:
    def shown(seat: SeatState) -> SeatState:
        if seat.player_id is None or seat.player_id not in hidden:
            return replace(seat, name=seat.own[0], label=seat.own[1]) if seat.own else seat
        label = seat.alias or visibility.pseudonymous_label(seat.player_id)
        return replace(seat, name=None, label=label, version="")

    changes = hidden or _juniors_in(game)
    return replace(game, seats=list(map(shown, game.seats))) if changes else game


def shown_label(seat: Seat) -> str:
    """The name that a stored seat was played under, unless its account is hidden."""
    player = seat.player
    if player and player.is_hidden:
        return player.shown_label
    return seat_label(
        seat.label, is_guest=bool(seat.guest_key), kind=player.kind if player else None
    )


def seat_label(stored: str, *, is_guest: bool, kind: str | None) -> str:
    """A seat's label in the reader's language, if the site made it. `kind` is its account's."""
    if kind is None:
        return guest_label(stored) if is_guest else stored  # An imported name stays.
    # games/house/levels.py marks the house's names.
    return _(stored) if kind == Player.Kind.HOUSE or stored == closing.LABEL else stored


def _juniors_in(game: GameState) -> set[int]:
    return {seat.player_id for seat in game.seats if seat.alias and seat.player_id}


def _players_of(games: Iterable[GameState]) -> set[int]:
    return {seat.player_id for game in games for seat in game.seats if seat.player_id}
