"""The house's searches against the wall clock, in child processes. No Django: children load it."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from games.house import LEVELS, STRONGEST, Budget, choose_move, preparation
from games.house.engines.choice import TINY
from games.house.levels import reflex_move
from games.house.opinion import Opinion, opinion
from games.house.review import Remark, estimates, review
from games.rules import Game
from games.rules.values import Step
from web.child import ChildFailed, run_in_child, warm_up

# The levels that think have child processes of their own, which keep the compiled search loaded.
STRONG_LANE = "strong"
HUNG_SECONDS = 30
LOWEST_PRIORITY = 19

logger = logging.getLogger("inarow.house")


class Question(NamedTuple):
    level: str
    position: Game
    seed: str

    @property
    def lane(self) -> str:
        cells = self.position.variant.width * self.position.variant.height
        return STRONG_LANE if needs_search(self.level, cells) else "house"


def needs_search(level: str, cells: int) -> bool:
    """Whether the level's moves on such a board take long, and need the compiled search."""
    return LEVELS[level].thinks and cells > TINY


def _search(question: Question, seconds: float) -> Callable[[], Step]:
    """The call that searches in a child. Its `seconds` are counted from when this returns."""
    lane, timeout = question.lane, seconds + HUNG_SECONDS
    # A new child takes a second or two to load the search, which must not cut its thinking.
    if lane == STRONG_LANE:
        with suppress(ChildFailed):  # The search that follows meets the same fault, and handles it.
            warm_up(preparation.load, timeout=HUNG_SECONDS, lane=lane)
    budget = until(time.monotonic() + seconds)
    return partial(run_in_child, choose_move, *question, budget, timeout=timeout, lane=lane)


def _seconds_until(deadline: float) -> float:
    return deadline - time.monotonic()


def until(deadline: float) -> Budget:
    """A budget that ends at this `time.monotonic()`, which all processes of a machine share."""
    return Budget(seconds_left=partial(_seconds_until, deadline))


def think(question: Question, seconds: float, latest: float, waiters: Executor) -> Step:
    """Think for `seconds`, and answer within `latest` of starting whatever the child does.

    A late child is left to finish, on one of the `waiters`: it is most likely just starting up,
    and killing it would make the next one late too.
    """
    if not LEVELS[question.level].by_chance and latest > 0:
        with suppress(RuntimeError):  # The waiters take no more work once the process is exiting.
            answer = waiters.submit(_search(question, seconds))
            try:
                return answer.result(latest)
            except TimeoutError:
                answer.cancel()
            except Exception:
                logger.exception("The search of %s failed.", question.level)
    return reflex_move(*question)


def hint(question: Question, seconds: float) -> Step:
    return _search(question, seconds)()


def review_game(question: Question, opening_length: int, seconds: float) -> list[Remark]:
    seconds_left = until(time.monotonic() + seconds).seconds_left
    work = partial(review, seconds_left=seconds_left, opening_length=opening_length)
    return run_in_child(work, question.position, timeout=seconds + HUNG_SECONDS, lane="review")


def estimate_game(position: Game, values: list[str], seconds: float) -> list[float | None]:
    work = partial(estimates, seconds_left=until(time.monotonic() + seconds).seconds_left)
    return run_in_child(work, position, values, timeout=seconds + HUNG_SECONDS, lane="review")


def form_opinion(position: Game, seconds: float) -> Opinion:
    timeout = seconds + HUNG_SECONDS
    if not needs_search(STRONGEST, position.variant.width * position.variant.height):
        # This costs about as much as a page. At the lowest priority, busy cores would stretch it
        # to many seconds.
        return run_in_child(opinion, position, timeout=timeout, lane="small opinion")
    # A new child loads the search before it gives way to all other work. Otherwise, on a busy
    # machine, each would be taken for hung before it had loaded, and so would the next.
    warm_up(preparation.load, timeout=timeout, lane="opinion")
    work = partial(opinion, seconds_left=until(time.monotonic() + seconds).seconds_left)
    return run_in_child(work, position, timeout=timeout, lane="opinion", niceness=LOWEST_PRIORITY)
