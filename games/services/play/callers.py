from collections.abc import Collection
from typing import NamedTuple

from games.storage import store
from players import presence


class Token(NamedTuple):
    """A token as one request used it."""

    digest: str
    practice: bool = False


def identify_all(tokens: Collection[Token]) -> dict[str, int]:
    """By digest, the player behind each valid token. One not practising is marked present."""
    callers = store.callers({token.digest for token in tokens})
    for digest, caller in callers.items():
        if Token(digest) in tokens:
            presence.note(caller.id, caller.present_until_ms)
    return {digest: caller.id for digest, caller in callers.items()}
