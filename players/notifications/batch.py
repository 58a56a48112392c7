"""Wording many notifications with a few queries for each kind, however many rows it has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from operator import attrgetter
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from players.models import Notification
from players.notifications.kinds import KINDS, Text

T = TypeVar("T")
M = TypeVar("M", bound=Model)

# The notifications of the kind that is being worded, and what has been loaded for them.
_batch: ContextVar[tuple[list[Notification], dict[Any, Any]]] = ContextVar("batch")


def worded(notifications: Iterable[Notification]) -> list[tuple[Notification, Text]]:
    """For the active viewer, in the same order. One whose subject is gone is left out."""
    rows, by_kind = list(notifications), defaultdict(list)
    texts: dict[Notification, Text | None] = {}
    for each in rows:
        by_kind[each.kind].append(each)
    for name, alike in by_kind.items():
        token = _batch.set((alike, {}))
        try:
            texts |= {each: KINDS[name].word(each) for each in alike}
        finally:
            _batch.reset(token)
    return [(each, text) for each in rows if (text := texts[each])]


def for_all(load: Callable[[Sequence[Notification]], T], key: Any = None) -> T:
    """`load` is called once, with all the notifications of the kind that is being worded."""
    alike, loaded = _batch.get()
    if (key := key or load) not in loaded:
        loaded[key] = load(alike)
    return loaded[key]


def fetch(
    notification: Notification,
    rows: QuerySet[M],
    id_of: Callable[[Notification], Any] = attrgetter("subject"),
) -> M | None:
    """The one of `rows` that it names. A kind must always pass the same `rows` of a model."""

    def load(alike: Sequence[Notification]) -> dict[str, M]:
        return {str(pk): row for pk, row in rows.in_bulk(set(map(id_of, alike)) - {None}).items()}

    return for_all(load, rows.model).get(str(id_of(notification)))
