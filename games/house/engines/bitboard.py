"""Drives the bitboard kernels: Connect Four and its kin, solved wherever the budget allows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from games.house import weights
from games.house.bitboards.judgement import judge, weigh
from games.house.bitboards.position import (
    BITS,
    MOST_ROWS,
    USUAL_BOARD,
    Bitboards,
    safe_moves,
    threats,
)
from games.house.bitboards.search import search
from games.house.bitboards.solver import reaches
from games.house.budget import Budget
from games.house.engines.base import Engine, Proof, fill, install
from games.house.engines.solver import SHORT_WIN, Position, Solver, Unsettled, bits
from games.house.kernels import CELL_BITS, WON, Program
from games.rules import Variant
from games.rules.values import Cell

SOLVABLE = 28  # Empty cells. With no more than these, solving is quick enough to rely on.
HOPEFUL = 33  # With more than these, solving seldom succeeds in a short move.
GLANCE = range(1, 7)  # The depths of the search that puts the moves in order for the solver.
# Of a budget, the most that a glance takes. Of the rest, what solving takes if it may fail, and if
# it is likely to.
GLANCE_SHARE = 0.3
HOPEFUL_SHARE = 0.6
LONG_SHOT_SHARE = 0.2


class BitboardEngine(Engine):
    program = Program(Bitboards, (threats, safe_moves, weigh, judge, reaches, search))
    depths = range(1, BITS)

    @staticmethod
    def plays(variant: Variant) -> bool:
        rule = variant.win_rule
        return (
            (variant.gravity, variant.k, variant.seats, variant.stones_per_turn) == (True, 4, 2, 1)
            and rule.searchable
            and not (rule.exact_seats or rule.needs_open_end)
            and variant.width * (variant.height + 1) <= BITS
            and variant.height <= MOST_ROWS
        )

    @classmethod
    def configure(cls, state: Bitboards, variant: Variant) -> None:
        width, height = state.width, state.height = variant.width, variant.height
        bottom = sum(1 << col * (height + 1) for col in range(width))
        columns = [((1 << height) - 1) << col * (height + 1) for col in range(width)]
        off_centre = [abs(2 * col + 1 - width) // 2 for col in range(width)]

        def rows(numbers: range) -> int:
            return sum(bottom << row for row in numbers)

        def columns_at(distance: int) -> int:
            return sum(columns[col] for col in range(width) if off_centre[col] == distance)

        state.bottom, state.spare, state.board = bottom, bottom << height, sum(columns)
        state.top_rows = rows(range(height - 1, -1, -2))
        # A threat pays if its owner is on turn when its column, the last one open, reaches it.
        state.first_rows = rows(range((width - 1) * height % 2, height, 2))
        state.low_rows = rows(range(height // 2))
        state.centre, state.near_centre = columns_at(0), columns_at(1)
        fill(state.columns, columns)
        fill(state.centrality, [width - distance for distance in off_centre])
        state.usual = (width, height) == USUAL_BOARD
        install(state, weights.load("connect4-features") | weights.load("connect4"))

    def _set_up(self) -> None:
        state, stones, mirrored = self.state, [0, 0], [0, 0]
        for seat, row, col in self.game.moves:
            stones[seat] |= self._bit((row, col))
            mirrored[seat] |= self._bit((row, self.variant.width - 1 - col))
        # Two mirror images can both arise only if no stone faces one of the other colour.
        state.mirrored = not stones[0] & mirrored[1]
        state.empties -= len(self.game.moves)
        for table in (state.solved, state.estimates):
            _wipe(table)
        self.position = Position(stones[self.seat], sum(stones), int(state.empties))
        self.solver = Solver(state, self.run)

    def _bit(self, cell: Cell) -> int:
        (row, col), height = cell, self.variant.height
        return 1 << col * (height + 1) + height - 1 - row

    def _cell(self, move: int) -> Cell:
        col, above = divmod(move.bit_length() - 1, self.variant.height + 1)
        return self.variant.height - 1 - above, col

    def solved_at(self, depth: int) -> bool:
        return depth >= self.position.empties

    def _ranked(self, at: Position) -> dict[int, int]:
        """The moves worth a look, each with how good it looks: a win, or else all that are safe."""
        solver = self.solver
        if wins := solver.wins_at_once(at):
            return dict.fromkeys(bits(wins), 0)
        playable, danger = solver.playable(at), solver.danger(at)
        if not (safe := self.run(safe_moves, at.taken, danger)):
            return dict.fromkeys(bits(playable & danger or playable), 0)
        afters = {move: at.after(move) for move in bits(safe)}
        return {
            move: -self.run(judge, after.mine, after.taken, solver.danger(after), after.empties)
            for move, after in afters.items()
        }

    def _list_moves(self) -> int:
        ranked = self._ranked(self.position)
        for place, (move, rank) in enumerate(ranked.items()):
            self.state.moves[place] = rank << CELL_BITS | self.grid.index(*self._cell(move))
        return len(ranked)

    def _try(self, index: int, depth: int, alpha: int, beta: int) -> int:
        at, move = self.position, self._bit(self.grid.cell(index))
        if move & self.solver.wins_at_once(at):
            return score_of(at.empties)
        mine, taken, empties = after = at.after(move)
        if self.solver.wins_at_once(after):
            return score_of(-empties)
        danger = self.solver.danger(after)
        return -self.run(search, mine, taken, danger, empties, depth - 1, -beta, -alpha)

    def deepen(
        self, moves: list[Cell], budget: Budget, share: float, depths: range | None = None
    ) -> int:
        """Unless `depths` are given, solve if that can be done, and search with what is left."""
        if depths:
            return super().deepen(moves, budget, share, depths)
        with _portion(budget, share) as own:
            score = super().deepen(moves, own, GLANCE_SHARE, GLANCE)
            if (value := self._solve(moves, own)) is not None:
                return score_of(value)
            if own.spent or abs(score) >= WON:
                return score
            return super().deepen(moves, own, 1) or score

    def _solve(self, moves: list[Cell], budget: Budget) -> int | None:
        """Move the best of `moves` to the front. Returns its value, if that is found."""
        at, solver, value = self.position, self.solver, None
        order = [self._bit(cell) for cell in moves]
        best = order[0]
        with suppress(Unsettled), budget.spend(self.state, self._solving_share()):
            for choice in solver.choices(at, order):
                best, value = choice
            if value is not None and value <= 0:
                best = solver.trickiest(at, order, value)
        moves.sort(key=lambda cell: self._bit(cell) != best)
        return value

    def rate(self, moves: Sequence[Cell], budget: Budget, share: float) -> dict[Cell, int]:
        """Exact for the moves that can be solved, and else a search's estimate."""
        scores: dict[Cell, int] = {}
        solving = {cell: self.solver.choices(self.position, [self._bit(cell)]) for cell in moves}
        with _portion(budget, share) as own:
            with suppress(Unsettled), own.spend(self.state, self._solving_share()):
                for cell, choices in solving.items():
                    scores[cell] = score_of(next(choices).value)
                for cell, choices in solving.items():
                    for choice in choices:
                        scores[cell] = score_of(choice.value)
            if rest := [cell for cell in moves if cell not in scores]:
                scores |= super().rate(rest, own, 1)
        return {cell: scores[cell] for cell in moves}

    def _solving_share(self) -> float:
        if self.position.empties <= SOLVABLE:
            return 1
        return HOPEFUL_SHARE if self.position.empties <= HOPEFUL else LONG_SHOT_SHARE

    def prove(self, seat: int, budget: Budget, share: float, after: Cell | None = None) -> Proof:
        at, on_turn = self.position, seat == self.seat
        if after:
            at, on_turn = at.after(self._bit(after)), not on_turn
        proof, solver = Proof(None), self.solver
        with suppress(Unsettled), budget.spend(self.state, share):
            if not on_turn:
                lasts = solver.reaches(at, min(0, SHORT_WIN - at.empties))
                return Proof(not (lasts and solver.reaches(at, 0)))
            ranked = self._ranked(at)
            for win in solver.wins(at, sorted(ranked, key=ranked.__getitem__, reverse=True)):
                proof = Proof(True, self._cell(win.move))
            return Proof(bool(proof.wins), proof.move)
        return proof


def score_of(value: int) -> int:
    """The solver's value on the scale of the searches."""
    return 0 if value == 0 else value - 1 + WON if value > 0 else value + 1 - WON


def _wipe(table: Any) -> None:
    if isinstance(table, dict):
        table.clear()
    else:
        table.fill(0)


@contextmanager
def _portion(budget: Budget, share: float) -> Iterator[Budget]:
    """A share of the budget as a budget of its own, to be divided further."""
    nodes, left = int(budget.nodes * share), budget.seconds_left
    kept = left() * (1 - share) if left else 0
    portion = Budget(nodes, (lambda: left() - kept) if left else None)
    yield portion
    budget.nodes -= nodes - portion.nodes
