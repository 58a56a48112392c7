"""house-strong's answers by a deadline, and getting its machine code loaded."""

import gc
import os
import secrets
import subprocess
import sys
import threading
import time
from dataclasses import replace

from games.house import STRONGEST, Budget, choose_move, native, preparation
from games.house.engines.choice import WORTH_COMPILING
from games.house.engines.pattern import PatternEngine
from games.house.engines.window import WindowEngine
from games.rules import Game, Variant
from games.rules.diagram import set_up
from games.rules.values import COLOURS, Cell, Step
from games.workers.thinking import until

PROGRAMS = (PatternEngine.program, WindowEngine.program)
WARM_UP_SECONDS = 0.01


class Search:
    """Ask it on one thread only, as each thread has a transposition table of its own."""

    def __init__(self) -> None:
        self._seed = secrets.randbits(32)
        self._was_compiled = all(map(native.is_compiled, PROGRAMS))
        self._warm: set[Variant] = set()
        self._loader = threading.Thread(target=self._load, daemon=True)
        self._loader.start()

    def prepare(self, variant: Variant) -> bool:
        """Get ready for a new game. False while compiling, which no manager would wait for."""
        self._seed += 1
        self._loader.join(None if self._was_compiled else 0)
        if self._loader.is_alive():
            return False
        if variant not in self._warm:
            self._warm.add(variant)
            # A variant's first search also sets up its tables.
            centre = variant.height // 2, variant.width // 2
            self._step(Game.replay(variant, [centre]), time.monotonic() + WARM_UP_SECONDS)
        return True

    def move(self, game: Game, deadline: float) -> Cell:
        step = self._step(game, deadline)
        assert not isinstance(step, str)
        return step

    def swap2(self, game: Game, deadline: float) -> list[Cell]:
        """Take all the steps of this turn, and return their stones: none for taking Black."""
        placed = len(game.moves)
        if game.choices:
            game.take(choice := self._step(game, _halfway_to(deadline)))
            if choice in COLOURS:
                return [] if choice == COLOURS[0] else [self.move(game, deadline)]
        # Chance places all but the last stone, so that one has the time.
        while not game.choices:
            game.take(self.move(game, deadline))
        return [stone[1:] for stone in game.moves[placed:]]

    def _step(self, game: Game, deadline: float) -> Step:
        self._loader.join(max(0, deadline - time.monotonic()) / 2)
        budget = until(deadline)
        if self._loader.is_alive():
            # So few positions are searched interpreted. That is slow to stop, so it stops early.
            budget = Budget(WORTH_COMPILING - 1, until(_halfway_to(deadline)).seconds_left)
        return choose_move(STRONGEST, game, self._seed, budget)

    def _load(self) -> None:
        if not self._was_compiled:
            # The compiler outlives this process, since some managers start a new one for each game.
            subprocess.call(
                [sys.executable, "-P", "-m", preparation.__name__],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )
        for program in PROGRAMS:
            native.build(program).ready(None)
        # A collection that looked at all of numba's objects would make a move late.
        gc.freeze()


def deciding_overline(game: Game) -> Cell | None:
    """Where an overline wins caro too, which the search does not know: one to make, or to stop."""
    seat, variant = game.to_move, game.variant
    assert seat is not None
    if max(variant.width, variant.height) <= variant.k or game.board.winning_cell(seat):
        return None
    longer = replace(variant, k=variant.k + 1, rule="freestyle")
    board = set_up(longer, game.moves, seat).board
    return board.winning_cell(seat) or board.winning_cell(1 - seat)


def _halfway_to(deadline: float) -> float:
    return (time.monotonic() + deadline) / 2
