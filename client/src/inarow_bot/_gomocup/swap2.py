"""Swap2 through SWAP2BOARD. One reply of the engine can stand for three of the site's steps."""

import logging
import time
from dataclasses import replace

from inarow_bot._gomocup.pool import Pool
from inarow_bot._gomocup.protocol import CHOICES
from inarow_bot._gomocup.session import OPTIONAL_SECONDS, SAMPLE_SECONDS, sample_position
from inarow_bot._position import Cell, Position, Step, Variant
from inarow_bot._process import EngineError

log = logging.getLogger("inarow_bot.engine")


class Swap2:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._speaks: bool | None = None
        self._wants_owners = False
        # By game, the stones on the board and then those that the engine has already named.
        self._plans: dict[str, tuple[Cell, ...]] = {}

    def try_out(self, variant: Variant, deadline: float = float("inf")) -> bool:
        """Whether this is Swap2 and the engine speaks it, which a sample position shows."""
        if variant.opening != "swap2":
            return False
        if self._speaks is None:
            sample = replace(sample_position(variant, stones=3), deadline=deadline)
            points = self._ask(sample, SAMPLE_SECONDS)
            if points is not None and len(points) not in CHOICES[3]:
                # Rapfi drops each stone that is not written as under BOARD, with its owner.
                self._wants_owners = True
                points = self._ask(sample, SAMPLE_SECONDS)
            if points is not None or sample.time_left:  # A wait that the clock cut shows nothing.
                self._speaks = points is not None and len(points) in CHOICES[3]
                if not self._speaks:
                    log.warning("The engine lacks SWAP2BOARD, so the bridge opens Swap2 for it.")
        return bool(self._speaks)

    def step(self, position: Position) -> Step | None:
        """The engine's step, or None if it has none to give."""
        moves, think_until = position.moves, time.monotonic() + position.think_time
        if position.step == "place" and moves:
            return self.planned(position)
        # Some of the time is kept back, for the default to answer in if the engine does not.
        deadline = time.monotonic() + position.time_left * 2 / 3
        if not self.try_out(position.variant, deadline):
            return None
        seconds = min(think_until, deadline) - time.monotonic()
        points = self._ask(replace(position, deadline=deadline), seconds)
        if points is None or not reply_fits(points, position):
            log.warning("Game %s: no usable reply to SWAP2BOARD: %s", position.game_id, points)
            return None
        if points:
            self._plans[position.game_id] = (*moves, *points)
        return CHOICES[len(moves)][len(points)] or self.planned(position)

    def planned(self, position: Position) -> Cell | None:
        """The next stone, if the engine has named it already."""
        plan, placed = self._plans.pop(position.game_id, ()), len(position.moves)
        if len(plan) <= placed or plan[:placed] != position.moves:
            return None
        if len(plan) > placed + 1:
            self._plans[position.game_id] = plan
        return plan[placed]

    def _ask(self, position: Position, seconds: float) -> list[Cell] | None:
        try:
            session = self._pool.borrow(position)
        except EngineError as error:
            log.warning("%s", error)
            return None
        think_until, points = time.monotonic() + seconds, None
        # An engine that adds two stones may search once to decide that, and again to find them.
        until = min(position.deadline, think_until + seconds + 2 * OPTIONAL_SECONDS)
        try:
            points = session.swap2(position, think_until, until, self._wants_owners)
        except EngineError as error:
            log.warning("%s", error)
        if points is None:
            self._pool.recover(session, position.variant)
        else:
            self._pool.give_back(session)
        return points


def reply_fits(points: list[Cell], position: Position) -> bool:
    """Whether these are as many as the protocol allows here, and all on different empty cells."""
    rows, cols = range(position.variant.height), range(position.variant.width)
    empty = {(r, c) for r, c in points if r in rows and c in cols and position.board[r][c] == "."}
    return len(empty) == len(points) and len(points) in CHOICES[len(position.moves)]
