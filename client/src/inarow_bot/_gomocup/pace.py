"""How far an engine runs over its limit, so that it can be told a smaller one.

An engine that counts processor time, as Wine does, takes twice its limit on half a core.
"""

import time

# Engines overshoot their limit, and a lost request needs time to be sent again.
SHARE_OF_THINK_TIME = 0.7
MOST_OVERRUN = 20
# Any reply may take this much longer, which would be a large overrun of a small limit.
DELAY_SECONDS = 0.01
# After each move that keeps to its limit, this power of the overrun is still allowed for.
MEMORY = 0.9
# The limit is divided by this power of the overrun, as a larger one also varies more.
CAUTION = 1.25
# A reply within this share of the limit was forced, and says nothing about the engine's clock.
FORCED = 0.25


class Pace:
    def __init__(self) -> None:
        self.overrun = 1.0
        self._request: tuple[float, float] | None = None  # When it was sent, and its limit.

    def limit_for(self, seconds: float, begins: float) -> float:
        """What to tell the engine, for a request at `begins` to be answered in about `seconds`."""
        # The protocol's 0 means "move at once", but some engines read it as "keep your default".
        limit = max(0.001, seconds / self.overrun**CAUTION)
        self._request = begins, limit
        return limit

    def answered(self) -> None:
        """The engine has finished with the last request."""
        if self._request:
            begins, limit = self._request
            if (took := time.monotonic() - begins) > limit * FORCED:
                ratio = (took - DELAY_SECONDS) / limit
                self.overrun = min(max(ratio, self.overrun**MEMORY), MOST_OVERRUN)
        self.forget()

    def forget(self) -> None:
        """Learn nothing from the last request."""
        self._request = None
