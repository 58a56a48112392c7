"""The house's searches against the wall clock, in child processes. No Django: children load it."""

import logging
import time
from concurrent.futures import Executor
from contextlib import suppress
from typing import NamedTuple

from games.child import run_in_child
from games.house import Budget, choose_move
from games.house.levels import reflex_move
from games.house.review import Remark, review
from games.rules import Game, Variant
from games.rules.values import Cell

STRONG_LANE = "strong"  # Apart, so that strong finds a child that has its kernels loaded.
HUNG_SECONDS = 30

logger = logging.getLogger("inarow.house")


class Question(NamedTuple):
    level: str
    seed: str
    variant: Variant
    moves: list[list[int]]
    drop_outs: list[tuple[int, int, str]]

    def position(self) -> Game:
        return Game.replay(self.variant, self.moves, self.drop_outs)


def until(deadline: float) -> Budget:
    """A budget that ends at this `time.monotonic()`, which all processes of a machine share."""
    return Budget(seconds_left=lambda: deadline - time.monotonic())


def think(question: Question, seconds: float, latest: float, waiters: Executor) -> Cell:
    """Think for `seconds`, and answer within `latest` seconds whatever happens to the child.

    A late child is left to finish, on one of the `waiters`: it is most likely just starting up,
    and killing it would make the next one late too.
    """
    if question.level == "house-random" or latest <= 0:
        return reflex_move(question.level, question.position(), question.seed)
    deadline = time.monotonic() + seconds
    lane = STRONG_LANE if question.level == "house-strong" else "house"
    with suppress(RuntimeError):  # The waiters take no more work once the process is exiting.
        answer = waiters.submit(
            run_in_child, _search, question, deadline, timeout=seconds + HUNG_SECONDS, lane=lane
        )
        try:
            return answer.result(latest)
        except TimeoutError:
            answer.cancel()
        except Exception:
            logger.exception("The search of %s failed.", question.level)
    return reflex_move(question.level, question.position(), question.seed)


def _search(question: Question, deadline: float) -> Cell:
    return choose_move(question.level, question.position(), question.seed, until(deadline))


def hint(question: Question, seconds: float) -> Cell:
    timeout = seconds + HUNG_SECONDS
    return run_in_child(_search_for, question, seconds, timeout=timeout, lane=STRONG_LANE)


def _search_for(question: Question, seconds: float) -> Cell:
    return _search(question, time.monotonic() + seconds)


def review_game(question: Question, opening_length: int, seconds: float) -> list[Remark]:
    timeout = seconds + HUNG_SECONDS
    return run_in_child(_review, question, opening_length, seconds, timeout=timeout, lane="review")


def _review(question: Question, opening_length: int, seconds: float) -> list[Remark]:
    seconds_left = until(time.monotonic() + seconds).seconds_left
    game = question.variant, question.moves, question.drop_outs
    return review(*game, seconds_left=seconds_left, opening_length=opening_length)
