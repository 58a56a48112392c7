"""What can be proved of a single position, and the lines of play that show it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from games.house.budget import Budget
from games.house.engines.choice import engine_for, nodes_for_proof
from games.house.strong import strong_move
from games.rules import Game
from games.rules.values import PASS, Cell, Step

LONGEST_LINE = 60
ALTERNATIVES = 8


class Verdict(NamedTuple):
    """The seat that is proved to win, or that the position is proved a draw, or neither."""

    winner: int | None = None
    drawn: bool = False

    def value_for(self, seat: int) -> str:
        if self.winner is None:
            return "draw" if self.drawn else "unknown"
        return "win" if self.winner == seat else "loss"


UNKNOWN = Verdict()


@dataclass(frozen=True)
class Analyst:
    """Spends up to `nodes` on a proof. Each method leaves the game as it found it."""

    nodes: int
    seconds_left: Callable[[], float] | None = None

    def budget(self, times: float = 1) -> Budget:
        return Budget(int(times * self.nodes), self.seconds_left)

    def proof_budget(self, game: Game, times: float = 1) -> Budget:
        return Budget(nodes_for_proof(game, int(times * self.nodes)), self.seconds_left)

    def assess(self, game: Game) -> Verdict:
        if game.outcome:
            return Verdict(game.outcome.winner, drawn=game.outcome.winner is None)
        engine = engine_for(game, self.proof_budget(game))
        seats = game.seats_in()
        settled = len(seats) == 2  # With more seats, a game that nobody can force is no sure draw.
        if PASS in game.choices and game.steps[-1] == PASS:
            seats = [engine.seat]  # It can draw by passing too, so the other seat has no win.
        for seat in sorted(seats, key=lambda seat: seat != game.to_move):
            wins = engine.prove(seat, self.proof_budget(game), 1).wins
            if wins:
                return Verdict(seat)
            settled = settled and wins is False
        return Verdict(drawn=settled)

    def winning_move(self, game: Game) -> Cell | None:
        budget = self.proof_budget(game, 4)
        engine = engine_for(game, budget)
        return engine.prove(engine.seat, budget, 1).move

    def safer_move(self, game: Game, played: Step, drawn: bool) -> Cell | None:
        """Another move: one proved to keep a `drawn` position drawn, or one not proved to lose."""
        seat = game.to_move
        if seat is None or not game.legal_moves():
            return None
        best = strong_move(game, Random(0), self.proof_budget(game))
        listed = engine_for(game, self.budget()).candidates(Random(0))
        others = [move for move in dict.fromkeys([best, *listed]) if move != played]
        for move in others if drawn else others[:ALTERNATIVES]:
            game.play(*move)
            value = self.assess(game).value_for(seat)
            game.undo()
            if value != "loss" and not (drawn and value == "unknown"):
                return move
        return None

    def play_out(self, game: Game, first: Step, verdict: Verdict) -> list[Cell]:
        """The play after `first`, for as long as it can be shown to keep this verdict."""
        line: list[Cell] = []
        game.take(first)
        while game.legal_moves() and len(line) < LONGEST_LINE and verdict != UNKNOWN:
            if game.to_move == verdict.winner:
                move = self.winning_move(game)
            else:
                move = strong_move(game, Random(0), self.proof_budget(game, 0.25))
            if move is None:
                break
            game.play(*move)
            if verdict.drawn and not self.assess(game).drawn:
                game.undo()
                break
            line.append(move)
        for _ in range(len(line) + 1):
            game.undo()
        return line
