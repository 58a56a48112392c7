"""Making the searches that wait, on the queue `analysis`, which has no other work."""

import logging
from typing import Any

from games import rules
from games.house import preparation
from games.house.opinion import Opinion
from games.workers import thinking
from study.models.search import Search
from study.queries.positions import replay
from web.time import now_ms

# A search is bounded by positions. This limit is for a machine that has no core to spare for it.
LONGEST_SECONDS = 8
KEPT_MS = 600_000
# A failure, or an answer that was cut short, is kept only until its askers have seen it.
BRIEFLY_KEPT_MS = 10_000

logger = logging.getLogger("inarow.house")


def make_next_search() -> bool:
    """False if none waits, or if this process cannot search yet."""
    if preparation.compiling.is_set():
        return False
    waiting = Search.objects.filter(status=Search.Status.WAITING, kept_until_ms__gt=now_ms())
    search = waiting.order_by("turn", "asked_at").first()
    if search is None:
        return False
    lease_ms = now_ms() + 1000 * (LONGEST_SECONDS + thinking.HUNG_SECONDS)
    if waiting.filter(pk=search.pk).update(status=Search.Status.RUNNING, kept_until_ms=lease_ms):
        _search(search)
    return True


def _search(search: Search) -> None:
    try:
        game = replay(search.steps, rules.Variant(**search.rules))
        opinion = thinking.form_opinion(game, LONGEST_SECONDS)
    except Exception:
        logger.exception("The search of a position for the analysis board failed.")
        status, answer, kept_ms = Search.Status.FAILED, None, BRIEFLY_KEPT_MS
    else:
        status, answer = Search.Status.READY, as_json(opinion)
        kept_ms = BRIEFLY_KEPT_MS if opinion.hurried else KEPT_MS
    running = Search.objects.filter(pk=search.pk, status=Search.Status.RUNNING)
    running.update(status=status, opinion=answer, asker="", kept_until_ms=now_ms() + kept_ms)


def as_json(opinion: Opinion) -> dict[str, Any]:
    best = [
        {
            "cell": None if isinstance(step, str) else step,
            "choice": step if isinstance(step, str) else None,
            "value": value,
            "estimate": estimate,
        }
        for step, value, estimate in opinion.best
    ]
    line = [{"seat": seat, "cell": (row, col)} for seat, row, col in opinion.line]
    return opinion._asdict() | {"best": best, "line": line}


def forget_lapsed_searches() -> None:
    lapsed = Search.objects.filter(kept_until_ms__lte=now_ms())
    if lapsed.exists():  # A delete would take SQLite's write lock even with nothing to delete.
        lapsed.delete()
