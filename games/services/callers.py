from collections.abc import Collection

from games import store
from players import presence


def identify_all(digests: Collection[str]) -> dict[str, int]:
    """The player behind each valid token that is used to play. A bot that plays is present."""
    callers = store.callers(digests)
    for caller in callers.values():
        if caller.kind == "bot":
            presence.note(caller.id, caller.present_until_ms)
    return {digest: caller.id for digest, caller in callers.items()}
