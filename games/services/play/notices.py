"""Telling a player that their offer was declined, or why they have another symbol."""

from collections.abc import Mapping, Sequence

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from games.models import Move
from games.models.notice import Notice
from games.queries import wording
from games.rules import DEFAULT_SYMBOLS
from games.storage.state import GameState

_DECLINED = {"draw": Notice.Kind.DRAW_DECLINED, "undo": Notice.Kind.UNDO_DECLINED}


def note_declined(game: GameState, offered: Mapping[str, list[int]], by: int) -> None:
    """`offered` stood until the seat `by` answered or moved. One's own offer is withdrawn."""
    for kind, agreed in offered.items():
        if kind not in game.offers and by not in agreed:
            _store(game, [(seat, by) for seat in agreed], _DECLINED[kind])


def forget_declined(game: GameState, kind: str) -> None:
    """A new offer replaces the answer to the last."""
    Notice.objects.filter(game=game.id, kind=_DECLINED[kind]).delete()


def note_symbols(game: GameState, wishes: Sequence[str]) -> None:
    """For a new game. A seat without a wish expects its usual symbol."""
    if game.variant.swaps:
        return
    holders = {seat.symbol: index for index, seat in enumerate(game.seats)}
    wanted = [wish or DEFAULT_SYMBOLS[seat] for seat, wish in enumerate(wishes)]
    taken = [(seat, holders.get(symbol, seat)) for seat, symbol in enumerate(wanted)]
    _store(game, [(seat, by) for seat, by in taken if by != seat], Notice.Kind.SYMBOL_TAKEN)


def _store(game: GameState, told: list[tuple[int, int]], kind: str) -> None:
    began, row = [seat.starting_seat for seat in game.seats], {"game_id": game.id, "seq": game.seq}
    Notice.objects.bulk_create(
        [Notice(seat=began[seat], by=began[by], kind=kind, **row) for seat, by in told],
        update_conflicts=True,
        unique_fields=["game", "seat", "kind"],
        update_fields=["by", "seq"],
    )


def notices_for(game: GameState, seats: Sequence[int]) -> list[str]:
    """The notices for these seats' players. Each is shown until its player next moves."""
    readers = [game.seats[seat].starting_seat for seat in seats]
    moved = Move.objects.filter(game=game.id, actor=OuterRef("seat"), seq__gte=OuterRef("seq"))
    current = Notice.objects.filter(~Exists(moved), game=game.id, seat__in=readers)
    return [_worded(game, notice, len(seats) > 1) for notice in current.order_by("seq", "pk")]


def _worded(game: GameState, notice: Notice, shared: bool) -> str:
    seat, by = game.seat_now(notice.seat), game.seat_now(notice.by)
    other = wording.label(game, by)
    if notice.kind == Notice.Kind.DRAW_DECLINED:
        return _("{name} declined the draw.").format(name=other)
    if notice.kind == Notice.Kind.UNDO_DECLINED:
        return _("{name} declined the undo.").format(name=other)
    if shared:
        # Translators: {taken} and {given} are symbols, such as X and O.
        message = _("{other} has {taken}, so {name} plays as {given}.")
    else:
        message = _("{other} has {taken}, so you play as {given}.")
    taken, given = game.seats[by].symbol, game.seats[seat].symbol
    return message.format(other=other, taken=taken, name=wording.label(game, seat), given=given)
