"""Ways from one position to another. The explorer knows stones, but an address needs every step."""

from copy import copy

from django.utils.translation import gettext as _

from games import rules
from games.models import Variant
from games.rules.values import COLOURS, Cell, Step
from games.storage.state import GameState
from study import canonical
from study.models.explorer import IndexedGame
from study.queries.positions import Position
from study.storage.explorer import groups_at
from web.refusals import Refusal


def with_stone(position: Position, name: str) -> Position:
    """The position with the next stone on this cell, and any choices and offers that this needs."""
    game = copy(position.game)
    if game.outcome:
        raise Refusal(400, "game_over", _("The game is over."))
    try:
        cell = rules.parse_cell(name, game.variant)
    except ValueError as error:
        raise Refusal(400, "invalid_moves", str(error)) from None
    if not _reach(game, cell):
        # A choice that was made since the last stone may stand in the way.
        _undo_choices(game)
        if not _reach(game, cell):
            detail = _("The next stone cannot go on {cell}.").format(cell=name)
            raise Refusal(400, "forbidden_move", detail)
    return Position(position.variant, game)


def _reach(game: rules.Game, cell: Cell) -> bool:
    """Take steps until the next stone is on the cell. If none lead there, the game is as it was."""
    stones = len(game.moves)
    for step in _steps_towards(game, cell):
        try:
            game.take(step)
        except rules.IllegalMove:
            continue
        if len(game.moves) > stones or _reach(game, cell):
            return True
        game.undo()
    return False


def _steps_towards(game: rules.Game, cell: Cell) -> list[Step]:
    phase = game.phase
    if phase and phase.choices:
        # Who holds which colour makes no difference to the stones, so nobody swaps.
        swap = COLOURS[1 - (game.to_move or 0)]
        return [choice for choice in phase.choices if choice != swap]
    if phase and phase.step == "offer" and cell in phase.offered:
        return [*phase.cells[:1]]
    return [cell]


def back_from(position: Position) -> Position | None:
    """One step back and then to the last stone or pass, or to before any seat left."""
    if not position.steps:
        return None
    steps = _steps_before_leaving(position.game)
    game = rules.Game.replay(position.game.variant, steps)
    if len(steps) == len(position.steps):
        game.undo()
    _undo_choices(game)
    return Position(position.variant, game)


def _steps_before_leaving(game: rules.Game) -> tuple[Step, ...]:
    left = game.drop_outs[: game.variant.seats - 2]
    return game.steps[: left[0].stones] if left else game.steps


def _undo_choices(game: rules.Game) -> None:
    while game.log and game.log[-1].kind in ("choose", "declare", "offer"):
        game.undo()


def last_shared(state: GameState) -> Position:
    """The last position of an ended game that the explorer also has from another game."""
    variant = Variant.objects.get(pk=state.variant_id)
    played, game = state.replay(), rules.Game(state.variant)
    itself = IndexedGame.objects.filter(game=state.id).values_list("pk", flat=True).first()
    node, shared = canonical.Node(canonical.board_of(variant.pk, state.variant)), 0
    for step in _steps_before_leaving(played):
        game.take(step)
        if len(game.move_list) == canonical.DEPTH:
            break
        if len(game.move_list) > node.ply:
            node = node.after(canonical.number_of(game.move_list[-1], state.variant))
            if any(group.games > 1 or group.latest != itself for group in groups_at(node.key)):
                shared = len(game.steps)
    return Position(variant, rules.Game.replay(state.variant, played.steps[:shared]))
