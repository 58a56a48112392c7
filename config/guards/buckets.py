"""Token buckets, kept by each web process for itself: it is that process that they protect."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

# The caller that was heard from longest ago is forgotten first, and so starts with a full bucket.
MOST_CALLERS = 50_000


class Buckets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._levels: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, key: Hashable, size: int, refill_seconds: float, now: float) -> float:
        """Take one token and return 0, or return the seconds until there is one."""
        rate = size / refill_seconds
        with self._lock:
            level, then = self._levels.pop(key, (size, now))
            level = min(size, level + max(0, now - then) * rate)
            self._levels[key] = (level - 1 if level >= 1 else level, now)
            if len(self._levels) > MOST_CALLERS:
                self._levels.popitem(last=False)
        return max(0, 1 - level) / rate
