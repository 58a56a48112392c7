"""Subqueries that Django takes far longer to word than the database to answer."""

import sys
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

_MOST_KEPT = 2000


def kept_sql(build: Callable[..., list[QuerySet[Any, Any]]]) -> Callable[..., RawSQL]:
    """For `field__in=`: the union of the queries of one column that `build(*ids)` gives.

    Their text is kept, so it may depend on nothing but the arguments. Their answer is not, and a
    right that is taken away is gone at once.
    """

    @lru_cache(maxsize=_MOST_KEPT)
    @wraps(build)
    def worded(*ids: Hashable) -> RawSQL:
        first, *others = (each.order_by() for each in build(*ids))
        whole = first.union(*others, all=True) if others else first
        text, values = whole.query.sql_with_params()
        return RawSQL(sys.intern(text), values)

    return worded
