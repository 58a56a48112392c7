"""Drives the pattern search, for gomoku and its kin."""

from itertools import product

from games.house.budget import Budget
from games.house.engines.base import Engine, Proof, fill, install
from games.house.kernels import CELL, INFINITY, SIZE, WON, Program
from games.house.patterns.moves import find
from games.house.patterns.ordering import prioritise, situation
from games.house.patterns.position import clear, lift, pass_turn, place
from games.house.patterns.search import PLY, list_candidates, search, search_root
from games.house.patterns.state import FIVE, OPEN_FOUR, REACH, Patterns
from games.house.patterns.threats import forces_win, wins_by_fours
from games.house.weights import Weights, family_of, load
from games.rules import Variant
from games.rules.values import Cell

MAX_EFFORT = 60
ASPIRATION = 40  # A depth's score is first sought within this of the last depth's.


def _reach(variant: Variant) -> int:
    """How far from a cell the stones lie that decide whether it wins."""
    return variant.k if variant.win_rule.exact_seats else variant.k - 1


def _relation(rows: int, cols: int) -> int:
    """How a cell lies from a stone up to four cells away, as a number below `RELATIONS`.

    1 to 4 is the distance along a row or column, 5 to 8 along a diagonal, and 9 to 11 on no line.
    That leaves 0 for all that is further off.
    """
    near, far = sorted((abs(rows), abs(cols)))
    if near in (0, far):
        return far + (4 if near else 0)
    return 7 + far


class PatternEngine(Engine):
    program = Program(
        Patterns,
        (
            *(clear, place, lift, pass_turn, find, list_candidates, prioritise, situation),
            *(search, search_root, wins_by_fours, forces_win),
        ),
    )
    keeps_table = True
    depths = range(1, 60)

    @staticmethod
    def plays(variant: Variant) -> bool:
        alternating = variant.seats == 2 and variant.stones_per_turn == 1
        known = variant.win_rule.searchable and variant.k > 2 and _reach(variant) <= REACH
        return alternating and known and not variant.gravity

    @classmethod
    def configure(cls, state: Patterns, variant: Variant) -> None:
        state.reach = _reach(variant)
        state.renju = variant.win_rule.has_fouls
        install(state, cls.weights(variant))
        for rows, cols in product(range(-4, 5), repeat=2):
            state.relations[SIZE + rows * state.steps[1] + cols] = _relation(rows, cols)

    @staticmethod
    def weights(variant: Variant) -> Weights:
        return load(family_of(variant))

    def _set_up(self) -> None:
        self.run(clear)
        for seat, row, col in self.game.moves:
            self._turn_to(seat)
            self.run(place, self.grid.index(row, col))
        self._turn_to(self.seat)

    def _turn_to(self, seat: int) -> None:
        if self.state.mover != seat:
            self.run(pass_turn)

    def _list_moves(self) -> int:
        index = self.run(find, self.seat, FIVE)
        if not index and not self.run(find, 1 - self.seat, FIVE):
            index = self.run(find, self.seat, OPEN_FOUR)
        if index:
            self.state.moves[0] = index
            return 1
        end = self.run(list_candidates, 0)
        self.run(prioritise, 0, end)
        return end

    def deepen(
        self, moves: list[Cell], budget: Budget, share: float, depths: range | None = None
    ) -> int:
        state, score = self.state, 0
        fill(state.moves, [self.grid.index(*cell) for cell in moves])
        with budget.spend(state, share):
            for depth in depths or self.depths:
                score = self._score_at(depth, score, len(moves))
                if state.nodes > state.limit or abs(score) >= WON:
                    break
        moves[:] = [self.grid.cell(int(state.moves[rank]) & CELL) for rank in range(len(moves))]
        return score

    def _score_at(self, depth: int, guess: int, count: int) -> int:
        """Narrow bounds around `guess` cut more off. They widen for as long as they miss."""
        state = self.state
        below = above = ASPIRATION if depth > 3 else 2 * INFINITY
        while True:
            alpha, beta = max(guess - below, -INFINITY), min(guess + above, INFINITY)
            score = self.run(search_root, depth * PLY, alpha, beta, count)
            if state.nodes > state.limit:
                return score if score > alpha else guess
            if score <= alpha:
                below = 2 * (guess - score) if score > -WON else 2 * INFINITY
            elif beta <= score < WON:
                above = 2 * (score - guess)
            else:
                return score

    def _try(self, index: int, depth: int, alpha: int, beta: int) -> int:
        self.run(place, index)
        score = -self.run(search, (depth - 1) * PLY, -beta, -alpha, 0)
        self.run(lift, index)
        return score

    def prove(self, seat: int, budget: Budget, share: float, after: Cell | None = None) -> Proof:
        state, proof = self.state, Proof(None)
        if after:
            self.run(place, self.grid.index(*after))
        # Proofs keep other things in the table than play does, so each has its own entries.
        salt = state.zobrist[seat]
        state.hash ^= salt
        with budget.spend(state, share):
            for effort in range(MAX_EFFORT):
                if self.run(forces_win, seat, effort, 0, 0):
                    on_turn = state.mover == seat
                    proof = Proof(True, self.grid.cell(int(state.found)) if on_turn else None)
                if proof.wins or state.nodes > state.limit:
                    break
        state.hash ^= salt
        if after:
            self.run(lift, self.grid.index(*after))
        return proof
