"""A player who glances at the board, thinks of a few moves, and counts a short way ahead."""

from dataclasses import dataclass
from math import dist, prod
from random import Random

from games.house.budget import Budget
from games.house.engines.base import Engine
from games.house.engines.choice import engine_for
from games.house.engines.window import WindowEngine
from games.house.kernels import WON
from games.house.people.lines import Line, appeal, gifts, lines_in
from games.rules import Game
from games.rules.values import Cell

IDEAS = 10  # The moves that come to mind.
NEAR = 3  # A line is far if all its stones are further than this from the last two.
PLAUSIBLE = 1 / 3  # By eye, a move can be mistaken for one that appeals up to three times as much.
# A line that wins next turn stands out: it is overlooked only this share as often as another.
GLARING = 0.25
GLARING_UNDER_GRAVITY = 0.7  # There it lies amid a solid heap of stones.


@dataclass(frozen=True)
class Person:
    """The traits of a level. The fractions are chances, drawn afresh for each move."""

    counts: int  # Stones that it counts ahead, its own included. Forced replies are free.
    counts_drops: int  # The same under gravity.
    misses_diagonal: float  # To overlook a rival's line that is diagonal,
    misses_broken: float  # one with a gap in it,
    misses_far: float  # and one that is far from the last moves.
    follows_plan: float  # To think only of its own lines, short of a win that it must block.
    misjudges: float  # To pass over the best move for the next, and again for that one.
    nodes: int = 0  # If any, it counts with the compiled search, through this many positions.

    def move(self, game: Game, rng: Random, budget: Budget) -> Cell:
        variant, lines = game.variant, lines_in(game)
        own = [line for line in lines if line.seat == game.to_move]
        if any(line.lacking <= game.stones_left for line in own) and (win := _win(game)):
            return win
        absorbed = rng.random() < self.follows_plan
        seen, unaware = own, absorbed
        for line in (line for line in lines if line.seat != game.to_move):
            if not self._overlooks(line, game, absorbed, rng):
                seen.append(line)
            elif line.presses(variant.stones_per_turn):
                unaware = True
        depth = self.counts_drops if variant.gravity else self.counts
        pull = appeal(game, seen)
        if depth:
            pull |= dict.fromkeys(gifts(game, seen) & pull.keys(), 0.0)
        ideas = list(pull)
        rng.shuffle(ideas)
        ideas = sorted(ideas, key=pull.__getitem__, reverse=True)[:IDEAS]
        # A count would find the threat that the eye has missed, so an unaware player makes none.
        if depth and len(ideas) > 1 and not (unaware or budget.spent):
            engine = engine_for(game, budget) if self.nodes else WindowEngine(game)
            if cell := self._count(engine, ideas, depth, rng, budget):
                return cell
        plausible = [cell for cell in ideas if pull[cell] >= PLAUSIBLE * pull[ideas[0]]]
        return next((cell for cell in plausible if rng.random() >= self.misjudges), ideas[0])

    def _overlooks(self, line: Line, game: Game, absorbed: bool, rng: Random) -> bool:
        glaring = line.lacking <= game.variant.stones_per_turn
        if absorbed and not glaring:
            return True
        latest = [move[1:] for move in game.moves[-2:]]
        far = all(dist(stone, last) > NEAR for stone in line.stones for last in latest)
        risks = (
            self.misses_diagonal * line.diagonal,
            self.misses_broken * line.broken,
            self.misses_far * far,
        )
        chance = 1 - prod(1 - risk for risk in risks)
        if glaring:
            chance *= GLARING_UNDER_GRAVITY if game.variant.gravity else GLARING
        return rng.random() < chance

    def _count(
        self, engine: Engine, ideas: list[Cell], depth: int, rng: Random, budget: Budget
    ) -> Cell | None:
        """A move that it does not see to lose, if there is one."""
        moves, choice = list(ideas), None
        while moves and not budget.spent:
            score = engine.deepen(moves, budget, 0.8, range(1, depth + 1))
            if score <= -WON:
                break
            choice = moves.pop(0)
            if score >= WON or rng.random() >= self.misjudges:
                break
        return choice


def _win(game: Game) -> Cell | None:
    engine = WindowEngine(game)
    cell = engine.winning_cell(engine.seat)
    return cell if cell in game.legal_moves() else None
