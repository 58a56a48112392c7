"""What the game page shows for an address: the game now, an earlier move, or a suggested line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import narration, rules
from games.drawing.board import Diagram, Stone, moves_of
from games.rules.procedures.registry import FREE
from games.rules.values import Step
from games.storage.state import GameState
from games.templatetags.boards import current_diagram
from web.paging import whole_number
from web.refusals import Refusal

_LONGEST_LINE = 200
_STONES_BEFORE_OFFERS = 4


def read_step(text: str, variant: rules.Variant) -> Step:
    """A cell, or a choice such as "white" or "3". Under gravity, a letter names its column."""
    text = text.strip()
    if variant.has_choices and text.isascii() and (text[1:].isalpha() or text.isdigit()):
        return text.lower()
    try:
        return rules.parse_cell(f"{text}1" if variant.gravity and text.isalpha() else text, variant)
    except rules.IllegalMove as error:
        raise Refusal(400, error.code, str(error)) from None
    except ValueError as error:
        raise Refusal(400, "invalid", str(error)) from None


@dataclass(frozen=True)
class Scene:
    """`shown` counts moves along the game, or along its branch; None is the game as it stands."""

    game: GameState
    shown: int | None = None
    branch_from: int = 0
    branch: tuple[Stone | None, ...] = ()
    hint: Step | None = None

    @classmethod
    def from_query(cls, game: GameState, query: Mapping[str, Any]) -> "Scene":
        played = len(game.moves)
        move = min(whole_number(query, "move", played), played)
        if query.get("line"):
            branch = _branch(game, move, query["line"])
            step = min(whole_number(query, "step", len(branch)), len(branch))
            return cls(game, move + step, move, branch)
        hint = read_step(query["hint"], game.variant) if query.get("hint") else None
        if isinstance(hint, str) and hint not in game.choices:
            hint = None
        return cls(game, move if move < played else None, hint=hint)

    @property
    def timeline(self) -> list[Stone | None]:
        played = moves_of(self.game.moves, self.game.board)
        return [*played[: self.branch_from], *self.branch] if self.branch else played

    @property
    def current_move(self) -> int | None:
        """The last of the game's own moves that is on the board; None for its latest."""
        return self.branch_from if self.branch else self.shown

    @property
    def diagram(self) -> Diagram:
        game = self.game
        if self.shown is None:
            hint = None if isinstance(self.hint, str) else self.hint
            return replace(current_diagram(game), hint=hint)
        symbols = [seat.symbol for seat in game.seats]
        diagram = Diagram(game.variant, symbols, self.timeline[: self.shown])
        if self.branch:
            return replace(diagram, suggested=self.shown - self.branch_from)
        if self.shown == _STONES_BEFORE_OFFERS and game.variant.procedure:
            return replace(diagram, offered=narration.offered_in(game.replay()))
        return diagram

    @property
    def caption(self) -> str:
        if self.branch:
            return _("Suggested line after move {number}").format(number=self.branch_from)
        if self.shown is None:
            return ""
        return _("Move {number} of {total}").format(number=self.shown, total=len(self.game.moves))

    @property
    def query(self) -> str:
        """The query string that shows this scene again."""
        return "" if self.shown is None else self._query(self.shown)

    def steps(self) -> dict[str, str]:
        """The query strings of the four replay links; empty where there is nowhere to go."""
        last = len(self.timeline)
        now = last if self.shown is None else self.shown
        targets = {"first": 0, "back": max(0, now - 1), "forward": min(last, now + 1), "last": last}
        return {step: "" if to == now else self._query(to) for step, to in targets.items()}

    def _query(self, count: int) -> str:
        if not self.branch or count < self.branch_from:
            return f"?move={count}"
        variant = self.game.variant
        line = ",".join(rules.cell_name(*m[:2], variant) if m else rules.PASS for m in self.branch)
        return f"?move={self.branch_from}&line={line}&step={count - self.branch_from}"


def _branch(game: GameState, move: int, line: str) -> tuple[Stone | None, ...]:
    names = line.split(",")
    if len(names) > _LONGEST_LINE:
        detail = ngettext(
            "A line has at most {count} move.", "A line has at most {count} moves.", _LONGEST_LINE
        )
        raise Refusal(400, "invalid", detail.format(count=_LONGEST_LINE))
    position = _position_at(game, move)
    try:
        for name in names:
            position.take(read_step(name, game.variant))
    except rules.IllegalMove as error:
        detail = _("That line cannot be played: {cause}").format(cause=error)
        raise Refusal(400, error.code, detail) from None
    return tuple(moves_of(position.move_list, position.board.rows())[move:])


def _position_at(game: GameState, move: int) -> rules.Game:
    """The game after this many moves. A line is a run of moves, so no procedure binds it."""
    # The drop-out that ended the game is not replayed, or no line could follow it.
    leavers = [
        (n, seat, why) for n, seat, why in game.drop_outs[: len(game.seats) - 2] if n <= move
    ]
    return rules.Game.replay(replace(game.variant, opening=FREE), game.moves[:move], leavers)
