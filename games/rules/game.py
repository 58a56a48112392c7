"""One game: whose turn it is, who has left, and how it ended."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .board import Board
from .openings import Opening, opening_of
from .places import places_for
from .procedures.parts import Progress
from .values import (
    PASS,
    Action,
    Cell,
    DropOut,
    GameEnded,
    IllegalMove,
    Move,
    MoveMade,
    Outcome,
    Phase,
    Step,
)
from .variant import Variant
from .words import gettext, ngettext

DEFAULT_SYMBOLS = ("X", "O", "△", "□", "◇", "☆", "+", "#")
STONES_BEFORE_A_PASS = 6
# The kinds of step that put a stone on the board, and those that are a colour's move.
_PLACING = ("place", "select")
_MOVING = (*_PLACING, PASS)

Listener = Callable[[MoveMade | GameEnded], object]


class Game:
    """`to_move` is the seat on turn and `outcome` is None; once the game is over, the reverse."""

    def __new__(cls, variant: Variant, symbols: Sequence[str] | None = None) -> "Game":
        # Championship rules have a class of their own, so that they cost other games nothing.
        special = variant.has_choices or variant.fouls == "lose"
        return object.__new__(_ChampionshipGame if special else cls)

    def __init__(self, variant: Variant, symbols: Sequence[str] | None = None) -> None:
        self.variant = variant
        self.symbols = DEFAULT_SYMBOLS[: variant.seats] if symbols is None else tuple(symbols)
        if symbols is not None and not (
            len(self.symbols) == len({*self.symbols} - {""}) == variant.seats
        ):
            raise ValueError(f"Give {variant.seats} different symbols, one for each seat.")
        self.board = Board(variant)
        self.to_move: int | None = 0
        self.outcome: Outcome | None = None
        self._moves: list[Move] = []
        self._drop_outs: list[DropOut] = []
        self._listeners: list[Listener] = []
        self._seats = tuple(range(variant.seats))
        self._next_seat = [*range(1, variant.seats), 0]
        self._empty_cells = variant.width * variant.height
        self._one_stone = variant.stones_per_turn == 1
        # Fouls can cover the empty cells only once this few are left. Half the stones are Black's.
        rule = variant.win_rule
        self._few_cells = rule.has_fouls and (
            (self._empty_cells + 1) * rule.fouls_per_stone // (rule.fouls_per_stone + 2)
        )

    @classmethod
    def replay(
        cls,
        variant: Variant,
        moves: Iterable[Any],
        drop_outs: Iterable[tuple[int, int, str]] = (),
    ) -> "Game":
        """The game after these steps and (stones played, seat, reason) drop-outs."""
        game = cls(variant)
        pending = deque(drop_outs)
        if variant.has_choices:
            # It has two seats, so a drop-out is the last thing that happens.
            for step in moves:
                game.take(step)
        else:
            for stones, (row, col) in enumerate(moves):
                while pending and pending[0][0] <= stones:
                    game.drop_out(*pending.popleft()[1:])
                game.play(row, col)
        for _, seat, reason in pending:
            game.drop_out(seat, reason)
        return game

    def __reduce__(self) -> tuple[object, ...]:
        # A board refers to large shared tables, so a copy plays the game again instead.
        history = self.variant, self.steps, self.drop_outs
        return self.replay, history, {"symbols": self.symbols, "_listeners": [*self._listeners]}

    @property
    def moves(self) -> tuple[Move, ...]:
        """The stones on the board, in the order in which they were placed."""
        return tuple(self._moves)

    @property
    def move_list(self) -> list[Cell | None]:
        """The stones' cells in order, with None for each pass."""
        return [move[1:] for move in self._moves]

    @property
    def log(self) -> tuple[Action, ...]:
        return tuple(Action("place", move.seat, move.seat, move[1:]) for move in self._moves)

    @property
    def steps(self) -> tuple[Step, ...]:
        """All that the players have done, as `replay` takes it."""
        return tuple(move[1:] for move in self._moves)

    @property
    def starting_seats(self) -> tuple[int, ...]:
        """By seat, the seat in which its player began."""
        return self._seats

    @property
    def phase(self) -> Phase | None:
        """What the opening procedure asks for now; None once only ordinary moves remain."""
        return None

    @property
    def choices(self) -> tuple[str, ...]:
        """What `choose` takes now."""
        return () if self.outcome else choices_in(self.variant, self.phase, len(self._moves))

    @property
    def opening(self) -> Opening | None:
        return opening_of(self.variant, [move[1:] for move in self._moves[:3]])

    @property
    def drop_outs(self) -> tuple[DropOut, ...]:
        return tuple(self._drop_outs)

    @property
    def stones_left(self) -> int:
        """Stones still to be placed in this turn. A game's first turn has only one."""
        if self.to_move is None:
            return 0
        if not self._moves or self._moves[-1].seat == self.to_move:
            return 1
        return self.variant.stones_per_turn

    def legal_moves(self) -> list[Cell]:
        if self.to_move is None:
            return []
        return [*self.board._open] or self.board._open_cells(self.to_move)

    def forbidden(self) -> list[Cell]:
        """The empty cells that the win rule bars to the seat on turn."""
        return [] if self.to_move is None else self.board._forbidden(self.to_move)

    def places(self) -> list[int | None]:
        """Each seat's place; None for those still playing."""
        leavers = [leaver.seat for leaver in self._drop_outs]
        over = self.outcome is not None
        places = places_for(self.variant.seats, self.outcome and self.outcome.winner, leavers)
        return [place if over or seat in leavers else None for seat, place in enumerate(places)]

    def subscribe(self, listener: Listener) -> None:
        """Have `listener` called with each MoveMade and GameEnded, after the game has changed."""
        self._listeners.append(listener)

    def play(self, row: int | None, col: int) -> Move:
        """Place a stone for the seat on turn. Under gravity `row` may be None."""
        seat = self.to_move
        if seat is None:
            raise _game_over()
        board = self.board
        move = board._place(seat, board._landing_row(col) if row is None else row, col)
        if self._one_stone or self.stones_left == 1:
            self.to_move = self._next_seat[seat]
        self._moves.append(move)
        self._empty_cells -= 1
        if board._run is not None:
            self._end(Outcome(seat, "line", tuple(map(board._grid.cell, board._run))))
        elif not self._empty_cells:
            self._end(Outcome(None, "full_board"))
        elif self._empty_cells <= self._few_cells and board._is_shut_out(self._next_seat[seat]):
            self._end(Outcome(None, "no_legal_move"))
        if self._listeners:
            self._announce(MoveMade(move))
        return move

    def choose(self, choice: str) -> None:
        """Make one of `choices` for the seat on turn."""
        if self.to_move is None:
            raise _game_over()
        if choice not in self.choices:
            raise IllegalMove("invalid_choice", self._why_not(choice))

    def take(self, step: Sequence[int] | str | None) -> None:
        """Play a (row, col) or make a choice. None is a pass, as in `move_list`."""
        if step is None or isinstance(step, str):
            self.choose(PASS if step is None else step)
        else:
            self.play(*step)

    def undo(self) -> Move | None:
        """Take back the last step, even one that ended the game. Whoever has left stays out."""
        if len(self._drop_outs) == self.variant.seats - 1:
            raise _game_over()
        if not self._moves:
            raise IllegalMove("nothing_to_undo", "No stone has been placed.")
        move = self._moves.pop()
        self.board._remove(*move)
        self._empty_cells += 1
        self.outcome = None
        self.to_move = move.seat
        if self._drop_outs:
            stones = len(self._moves)
            self._drop_outs = [d._replace(stones=min(d.stones, stones)) for d in self._drop_outs]
            if move.seat not in self.seats_in():
                self.to_move = self._next_seat[move.seat]
        return move

    def drop_out(self, seat: int, reason: str) -> None:
        """Take a seat out of the game. Its stones stay, and the last seat left wins."""
        if self.to_move is None:
            raise _game_over()
        staying = self.seats_in()
        if seat not in staying:
            raise IllegalMove("not_a_player", gettext("That seat is not in the game."))
        staying.remove(seat)
        self._drop_outs.append(DropOut(len(self._moves), seat, reason))
        self._next_seat = [
            next((later for later in staying if later > current), staying[0])
            for current in range(self.variant.seats)
        ]
        if len(staying) == 1:
            self._end(Outcome(staying[0], reason))
        elif self.to_move == seat:
            self.to_move = self._next_seat[seat]
        self._announce()

    def seats_in(self) -> list[int]:
        gone = {leaver.seat for leaver in self._drop_outs}
        return [seat for seat in range(self.variant.seats) if seat not in gone]

    def _why_not(self, choice: str) -> str:
        if self.choices:
            # Translators: {choices} are the words that can be typed, which are English.
            message = gettext("That is not a choice now. Choose from: {choices}.")
            return message.format(choices=", ".join(self.choices))
        if choice != PASS:
            return gettext("There is nothing to choose now: a stone is due.")
        if self.variant.passing:
            return ngettext(
                "Nobody may pass until {count} stone is on the board.",
                "Nobody may pass until {count} stones are on the board.",
                STONES_BEFORE_A_PASS,
            ).format(count=STONES_BEFORE_A_PASS)
        return gettext("This variant has no passing.")

    def _end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.to_move = None

    def _announce(self, *events: MoveMade | GameEnded) -> None:
        if self.outcome is not None:
            events += (GameEnded(self.outcome),)
        for event in events:
            for listener in self._listeners:
                listener(event)


class _ChampionshipGame(Game):
    """A game with an opening procedure, passing or losing fouls. It has two seats."""

    def __init__(self, variant: Variant, symbols: Sequence[str] | None = None) -> None:
        super().__init__(variant, symbols)
        self._log: list[Action] = []
        # The procedure's progress before each step, and then as it is now.
        self._progress = [Progress(variant.procedure.parts if variant.procedure else ())]
        self._resume()

    @property
    def move_list(self) -> list[Cell | None]:
        moves = (step for kind, _, _, step in self._log if kind in _MOVING)
        return [None if isinstance(step, str) else step for step in moves]

    @property
    def log(self) -> tuple[Action, ...]:
        return tuple(self._log)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(action.step for action in self._log)

    @property
    def starting_seats(self) -> tuple[int, ...]:
        return (1, 0) if self._progress[-1].swapped else (0, 1)

    @property
    def phase(self) -> Phase | None:
        return None if self.outcome else self._phase

    def legal_moves(self) -> list[Cell]:
        return [*phase.cells] if (phase := self.phase) else super().legal_moves()

    def play(self, row: int | None, col: int) -> Move:
        if self.to_move is None:
            raise _game_over()
        board, phase = self.board, self._phase
        row = board._landing_row(col) if row is None else row
        if phase:
            board._admit_to_phase(phase, row, col)
        kind, colour = (phase.step, len(self._moves) % 2) if phase else ("place", self.to_move)
        if kind not in _PLACING:
            self._note(kind, colour, (row, col))
            return Move(colour, row, col)
        move = board._place(colour, row, col)
        self._moves.append(move)
        self._empty_cells -= 1
        self._note(kind, colour, move[1:])
        if board._fouled:
            self._end(Outcome(1 - colour, "foul"))
        elif board._run is not None:
            self._end(Outcome(colour, "line", tuple(map(board._grid.cell, board._run))))
        elif not self._empty_cells:
            self._end(Outcome(None, "full_board"))
        elif board._is_shut_out(1 - colour) and not self.choices:
            self._end(Outcome(None, "no_legal_move"))
        self._announce(MoveMade(move))
        return move

    def choose(self, choice: str) -> None:
        super().choose(choice)
        assert self.to_move is not None
        self._note(self._phase.step if self._phase else PASS, self.to_move, choice)
        if choice == PASS == self._log[-2].step:
            self._end(Outcome(None, "passes"))
            self._announce()

    def undo(self) -> Move | None:
        if self._drop_outs or not self._log:
            return super().undo()  # It raises the refusal for either case.
        kind, _, seat, step = self._log.pop()
        if kind in _PLACING:
            super().undo()
        self._progress.pop()
        self.outcome, self.board._fouled = None, False
        self._resume()
        return None if isinstance(step, str) else Move(seat, *step)

    def _note(self, kind: str, seat: int, step: Step) -> None:
        """Log a step of the player on turn, and go on to the next."""
        assert self.to_move is not None
        self._log.append(Action(kind, self.starting_seats[self.to_move], seat, step))
        progress = self._progress[-1]
        if progress.pending:
            progress = progress.pending[0].after(progress, step)
        self._progress.append(progress)
        self._resume()

    def _resume(self) -> None:
        """Work out who acts now, and in which phase."""
        progress = self._progress[-1]
        if progress.pending:
            part = progress.pending[0]
            self.to_move = part.by
            self._phase: Phase | None = part.phase(progress, self._moves, self.board._grid)
        else:
            moves = (action for action in reversed(self._log) if action.kind in _MOVING)
            self.to_move, self._phase = next((1 - last.seat for last in moves), 0), None


def choices_in(variant: Variant, phase: Phase | None, stones: int) -> tuple[str, ...]:
    """The choices of the player on turn, with this many stones on the board."""
    if phase:
        return phase.choices
    return (PASS,) if variant.passing and stones >= STONES_BEFORE_A_PASS else ()


def _game_over() -> IllegalMove:
    return IllegalMove("game_over", gettext("The game is over."))
