"""How much a house player may think."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from games.house.kernels import State

UNLIMITED = 1 << 60


@dataclass
class Budget:
    """A number of positions to visit, which is repeatable, and a time, which is not.

    `seconds_left` tells how much time remains. The search stops at whichever runs out first.
    """

    nodes: int = UNLIMITED
    seconds_left: Callable[[], float] | None = None

    @property
    def spent(self) -> bool:
        return self.nodes <= 0 or (self.seconds_left is not None and self.seconds_left() <= 0)

    @property
    def by_time_alone(self) -> bool:
        return self.seconds_left is not None and self.nodes > UNLIMITED // 2

    @contextmanager
    def spend(self, state: State, share: float) -> Iterator[None]:
        """Let searches on `state` use up to this share of what is left."""
        state.nodes = 0
        state.limit = -1 if self.spent else int(self.nodes * share)
        timer = None
        if self.seconds_left is not None:
            # Compiled kernels release the GIL, so the timer can stop them too.
            timer = threading.Timer(self.seconds_left() * share, setattr, (state, "limit", -1))
            timer.daemon = True
            timer.start()
        try:
            yield
        finally:
            if timer is not None:
                timer.cancel()
                timer.join()
            self.nodes -= int(state.nodes)
