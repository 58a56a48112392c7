"""Finding games by their id or their players. The cost does not grow with the number of games."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from games.models import Seat
from games.queries import access
from games.storage import store
from games.storage.state import GameState
from players import lookup
from players.models import Player

Sides = Sequence[Sequence[Player]]
"""For each name in a search, none to two of them, the players whom it may mean."""

# How far back each player's games are looked through.
LATEST_GAMES = 500
_PLAYERS_PER_NAME = 3
_MOST_WORDS = 4
_ID = re.compile(r"(?:\S*/games/)?([A-Za-z0-9]{8})(?:/\S*)?")
_VERSUS = re.compile(r"\s(?:vs?\.?|[-–—])\s", re.IGNORECASE)


def find_games(viewer: Any, text: str, sides: Sides, most: int) -> list[GameState]:
    """The game with that id, then the latest in which each side had a seat."""
    ids = [found[1]] if (found := _ID.fullmatch(text)) else []
    ids += _latest_between(sides)
    # Ordered here: asked for an order, the database might walk all games by their date.
    visible = set(access.visible_games(viewer).filter(pk__in=ids).values_list("pk", flat=True))
    shown = [pk for pk in dict.fromkeys(ids) if pk in visible][:most]
    return access.shown_to(viewer, store.load_many(shown))


def sides_named(text: str, players: Sequence[Player]) -> Sides:
    """`players` are those whom the whole text fits. If there are none, it may be two names."""
    if players:
        return [players[:_PLAYERS_PER_NAME]]
    for names in _readings(text):
        first = lookup.best_matches(names[0], _PLAYERS_PER_NAME)
        if first and (second := lookup.best_matches(names[1], _PLAYERS_PER_NAME)):
            return [first, second]
    return []


def _readings(text: str) -> Iterator[Sequence[str]]:
    """The ways to take the text for two names."""
    words = text.split()
    if len(parts := _VERSUS.split(text)) == 2:
        yield parts
    elif len(words) <= _MOST_WORDS:
        for cut in sorted(range(1, len(words)), key=lambda cut: abs(len(words) - 2 * cut)):
            yield " ".join(words[:cut]), " ".join(words[cut:])


def _latest_between(sides: Sides) -> list[str]:
    """Both sides' games are read, as a busy bot's latest may hold none with a person."""
    started: dict[str, Any] = {}
    for player in {player for side in sides for player in side}:
        seats = Seat.objects.filter(player=player).order_by("-started_at")
        started.update(seats.values_list("game", "started_at")[:LATEST_GAMES])
    games = sorted(started, key=started.__getitem__, reverse=True)
    if len(sides) < 2:
        return games
    seated = defaultdict(set)
    for game, player_id in Seat.objects.filter(game__in=games).values_list("game", "player"):
        seated[game].add(player_id)
    first, second = ({player.pk for player in side} for side in sides)
    return [
        game
        for game in games
        if seated[game] & first
        and seated[game] & second
        and len(seated[game] & (first | second)) > 1
    ]
