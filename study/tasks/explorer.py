import threading

from study.services import explorer
from web.jobs import periodic

_PERIOD = 3
_one_at_a_time = threading.Lock()


@periodic(_PERIOD, runs_on="slow")
def index_games() -> None:
    """A long backlog, as after an upgrade or an import, gets half of the time at most."""
    if _one_at_a_time.acquire(blocking=False):
        try:
            explorer.index_backlog(seconds=_PERIOD / 2)
        finally:
            _one_at_a_time.release()
