"""Pointing every row that refers to one account, or to one entry, at another."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet

from web.chunks import chunks

_ROWS_AT_ONCE = 500


def rows_referring_to(
    target: Model, but_for: Sequence[QuerySet[Any]] = ()
) -> Iterator[tuple[str, QuerySet[Any]]]:
    """(field, rows) for each foreign key to the target's model, in many-to-many tables too."""
    for relation in target._meta.get_fields(include_hidden=True):
        if relation.auto_created and (relation.one_to_many or relation.one_to_one):
            key: Any = relation.remote_field
            rows = key.model._base_manager.filter(**{key.name: target}).order_by()
            for spared in but_for:
                if spared.model is key.model:
                    rows = rows.exclude(pk__in=spared.values("pk"))
            yield key.name, rows


def repoint(old: Model, new: Model, but_for: Sequence[QuerySet[Any]] = ()) -> Iterator[None]:
    """Move the rows, and yield after each short transaction. One that `new` has too is deleted."""
    for field, rows in rows_referring_to(old, but_for):
        # Some of these columns have no index, so they are searched before the write lock is taken.
        for ids in chunks(list(rows.values_list("pk", flat=True)), _ROWS_AT_ONCE):
            if not _updated(rows.filter(pk__in=ids), field, new):
                with transaction.atomic():
                    for one in (rows.filter(pk=pk) for pk in ids):
                        if not _updated(one, field, new):
                            one.delete()
            yield


def _updated(rows: QuerySet[Any], field: str, new: Model) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{field: new})
    except IntegrityError:
        return False
    return True
