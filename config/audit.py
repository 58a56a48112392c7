"""For `inarow verify`: find rows that a finished merge has left with the account that went."""

from collections.abc import Iterator

from config.account_data.merging.running import left_behind
from players.models import Merge
from players.services.references import rows_referring_to


def differences() -> Iterator[str]:
    for merge in Merge.objects.filter(status=Merge.Status.DONE).select_related("kept", "duplicate"):
        for field, rows in rows_referring_to(merge.duplicate, left_behind(merge)):
            if rows.exists():
                yield f"merge of {merge}: {rows.model._meta.label}.{field} has not moved"
