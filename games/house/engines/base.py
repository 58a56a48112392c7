"""What the searches share: a position in a kernel state, and iterative deepening over it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from random import Random
from typing import Any, ClassVar, NamedTuple

from games.house import native
from games.house.budget import Budget
from games.house.kernels import CELL, CELL_BITS, INFINITY, MAX_PLY, SIZE, TABLE_SLOTS, WON, Program
from games.house.weights import Weights
from games.rules import Game, Variant
from games.rules.grid import grid_of
from games.rules.values import Cell


class Proof(NamedTuple):
    """Whether a seat can force a win; None if that was not settled. `move` starts a win on turn."""

    wins: bool | None
    move: Cell | None = None


class Engine(ABC):
    """A search of one position. States are reused, so only a thread's newest engine is valid."""

    program: ClassVar[Program]
    depths: ClassVar[range]
    # Whether the table's entries stay true for a search that begins from another position.
    keeps_table: ClassVar[bool] = False

    def __init__(self, game: Game, compiled: bool = False, repeatable: bool = True) -> None:
        """Unless it must be `repeatable`, a search may use what the thread's earlier ones found."""
        assert game.to_move is not None
        self.game = game
        self.variant = game.variant
        self.seat = game.to_move
        self.grid = grid_of(game.variant.width, game.variant.height)
        self._kernels = native.build(self.program).kernels if compiled else {}
        self.state = state = _states.state_for(type(self), game.variant.plain, compiled)
        if not compiled:
            state.table.clear()
        if repeatable or not self.keeps_table:
            state.era += 1
        fill(state.cells, self.grid.blank)
        state.empties = len(self.grid.indexes)
        # Entries of earlier eras match no position, which is quicker than wiping them. The era
        # leaves a position's slot as it is, or the same search would lose other entries each time.
        state.hash = int(state.era) * TABLE_SLOTS
        self._set_up()
        state.horizon = max(0, state.empties - MAX_PLY)

    @classmethod
    @abstractmethod
    def configure(cls, state: Any, variant: Variant) -> None:
        """Write what depends on the variant alone into a new state."""

    @abstractmethod
    def _set_up(self) -> None:
        """Bring the state from an empty board to the game's position."""

    @abstractmethod
    def _list_moves(self) -> int:
        """Put the moves worth searching on the state's stack, and return how many there are."""

    @abstractmethod
    def _try(self, index: int, depth: int, alpha: int, beta: int) -> int:
        """The score of a move for the seat on turn."""

    @abstractmethod
    def prove(self, seat: int, budget: Budget, share: float, after: Cell | None = None) -> Proof:
        """Whether `seat` can force a win, here or after a move that does not end the game."""

    def solved_at(self, depth: int) -> bool:
        """Whether a search of this depth sees every ending."""
        return False

    def run(self, kernel: Callable[..., Any], *args: int) -> Any:
        return self._kernels.get(kernel, kernel)(self.state, *args)

    def candidates(self, rng: Random) -> list[Cell]:
        """Legal moves worth a look, the likeliest first. Chance orders those that look alike."""
        legal = self.game.legal_moves()
        listed = [int(self.state.moves[index]) for index in range(self._list_moves())]
        priority = {self.grid.cell(move & CELL): move >> CELL_BITS for move in listed}
        moves = [cell for cell in legal if cell in priority] or legal
        rng.shuffle(moves)
        return sorted(moves, key=lambda cell: (-priority.get(cell, 0), self._off_centre(cell)))

    def deepen(
        self, moves: list[Cell], budget: Budget, share: float, depths: range | None = None
    ) -> int:
        """Search ever deeper, moving the best of `moves` to the front. Returns its score."""
        state, score = self.state, 0
        with budget.spend(state, share):
            for depth in depths or self.depths:
                alpha = -INFINITY
                for rank, cell in enumerate(list(moves)):
                    index, value = self.grid.index(*cell), alpha
                    if rank == 0 or self._try(index, depth, alpha, alpha + 1) > alpha:
                        value = self._try(index, depth, alpha, INFINITY)
                    if state.nodes > state.limit:
                        return score
                    if value > alpha:
                        alpha = score = value
                        moves.remove(cell)
                        moves.insert(0, cell)
                if abs(score) >= WON or self.solved_at(depth):
                    break
        return score

    def rate(self, moves: Sequence[Cell], budget: Budget, share: float) -> dict[Cell, int]:
        """The score of every move, where `deepen` finds only the best one's.

        The shallowest search is always made, whatever the budget. A score swings with the seat
        that has the search's last move, so the two deepest finished searches are averaged.
        """

        def scores(depth: int) -> list[int]:
            return [self._try(self.grid.index(*cell), depth, -INFINITY, INFINITY) for cell in moves]

        with Budget().spend(self.state, 1):
            earlier = latest = scores(1)
        with budget.spend(self.state, share):
            for depth in self.depths[1:]:
                if self.state.limit < 0 or self.solved_at(depth - 1):
                    break
                deeper = scores(depth)
                if self.state.nodes > self.state.limit:
                    break
                earlier, latest = latest, deeper
        return {cell: (a + b) // 2 for cell, a, b in zip(moves, earlier, latest, strict=True)}

    def _off_centre(self, cell: Cell) -> int:
        row, col = cell
        return (2 * row + 1 - self.grid.height) ** 2 + (2 * col + 1 - self.grid.width) ** 2


def fill(field: Any, values: Any) -> None:
    """Write `values` to the start of a state's array."""
    if isinstance(field, dict):  # As long arrays are when interpreted.
        field.update(enumerate(values))
    else:
        field[: len(values)] = values


def install(state: Any, weights: Weights) -> None:
    for name, seats in weights.items():
        fill(getattr(state, name), seats[0] + seats[-1])


@cache
def _zobrist_keys() -> list[int]:
    rng = Random(0)
    return [rng.getrandbits(62) for _ in range(8 * SIZE)]


def _new_state(engine: type[Engine], variant: Variant, compiled: bool) -> Any:
    if compiled:
        from games.house.compiler import new_record

        state = new_record(engine.program)
    else:
        state = engine.program.state()
    grid = grid_of(variant.width, variant.height)
    state.k, state.era = variant.k, 1
    state.exact_seats, state.caro = variant.win_rule.exact_seats, variant.win_rule.needs_open_end
    state.first, state.last = grid.indexes[0], grid.indexes[-1] + 1
    fill(state.steps, grid.steps)
    fill(state.zobrist, _zobrist_keys())
    engine.configure(state, variant)
    return state


class _States(threading.local):
    """Each thread's states, with what they have learnt of the variants it played last."""

    def __init__(self) -> None:
        self.state_for = lru_cache(maxsize=4)(_new_state)


_states = _States()
