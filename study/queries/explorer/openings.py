"""Which games the explorer counts, and all that it takes from one."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from games.models import Game, Seat, Variant
from games.storage import store
from players.models import Player
from study import canonical
from study.models.explorer import IndexedGame, Source
from study.storage.explorer import Row


class Opening(NamedTuple):
    """The columns of an IndexedGame, and its variant's board."""

    board: canonical.Board
    source: int
    firsts: int
    moves: list[int]

    def visits(self, number: int) -> list[Row]:
        passages = canonical.passages(self.board, self.moves)
        rest = self.source, self.firsts, number
        return [passage + rest for passage in passages]

    def differs(self, other: "Opening | None") -> bool:
        return other is None or self[1:] != other[1:]


def counted(games: QuerySet[Any], path: str = "") -> QuerySet[Any]:
    """Those that the site's statistics count too. `path` leads to the game, as "game__" does."""
    wanted = {"audience": "", "status": Game.Status.FINISHED, "counts": Game.Counts.SITE}
    # As an exclusion, so that the database looks the games up by id and not by status.
    return games.exclude(~Q(**{path + field: value for field, value in wanted.items()}))


def openings_now(game_ids: Collection[str]) -> dict[str, Opening]:
    """Of those games that belong in the index, what it should hold."""
    columns = ("pk", "variant", "source", "moves", "drop_outs")
    games = list(counted(Game.objects.filter(pk__in=game_ids)).values_list(*columns))
    firsts, with_bots = dict.fromkeys(game_ids, 0), set()
    seats = Seat.objects.filter(game__in=game_ids).order_by()
    for game_id, seat, place, kind in seats.values_list("game", "index", "place", "player__kind"):
        firsts[game_id] |= (place == 1) << seat
        if kind in (Player.Kind.BOT, Player.Kind.HOUSE):
            with_bots.add(game_id)
    boards, found = _boards({game[1] for game in games}), {}
    for game_id, variant_id, origin, cells, drop_outs in games:
        board = boards[variant_id]
        moves = _first_moves(board, cells, drop_outs)
        if not moves or not firsts[game_id] or _colours_in_doubt(game_id, origin, board):
            continue
        played_by = Source.BOTS if game_id in with_bots else Source.PEOPLE
        source = Source.IMPORTED if origin == Game.Source.IMPORTED else played_by
        found[game_id] = Opening(board, source.value, firsts[game_id], moves)
    return found


def openings_indexed(game_ids: Collection[str]) -> dict[str, tuple[int, Opening]]:
    """Of those games that are in the index, their number and what it holds."""
    stored = IndexedGame.objects.filter(game__in=game_ids)
    rows = list(stored.values_list("game", "game__variant", "pk", "source", "firsts", "moves"))
    boards = _boards({row[1] for row in rows})
    return {
        game_id: (number, Opening(boards[variant_id], source, firsts, moves))
        for game_id, variant_id, number, source, firsts, moves in rows
    }


def _boards(variant_ids: Collection[int]) -> dict[int, canonical.Board]:
    variants = Variant.objects.filter(pk__in=variant_ids)
    return {variant.pk: canonical.board_of(variant.pk, variant.rules) for variant in variants}


def _first_moves(board: canonical.Board, cells: list[Any], drop_outs: list[Any]) -> list[int]:
    """Once a seat has left, the turns go in another order, so the rest is no opening."""
    if drop_outs and board.variant.seats > 2:
        cells = cells[: drop_outs[0][0]]
    try:
        return [canonical.number_of(cell, board.variant) for cell in cells[: canonical.DEPTH + 1]]
    except (TypeError, ValueError):
        return []  # games.audit reports a damaged game. Here it must not hold up the others.


def _colours_in_doubt(game_id: str, origin: str, board: canonical.Board) -> bool:
    """Whether an arbiter's moves stop within the procedure, so that a swap may have followed."""
    game = board.variant.swaps and origin == Game.Source.REPORTED and store.load(game_id)
    return bool(game and game.replay().phase)
