from contextlib import suppress
from itertools import islice
from time import monotonic

from study.services.puzzles import attempts, mining
from web.child import ChildTimeout
from web.jobs import periodic

# A sweep begins no game after this long, and one game takes about as long again at most.
_MINING_SECONDS = 2
_MOST_GAMES = 20


@periodic(60, runs_on="slow")
def mine_puzzles() -> None:
    enough = monotonic() + _MINING_SECONDS
    with suppress(ChildTimeout):
        for _ in islice(mining.mine(), _MOST_GAMES):
            if monotonic() > enough:
                break


@periodic(3600, runs_on="slow")
def forget_old_guests() -> None:
    attempts.forget_old_guests()
