from games import store
from players import presence
from players.authentication import digest_of, unknown_token


def identify(authorization: str) -> int:
    """The player behind a token that is used to play. A bot that plays is present."""
    caller = store.caller(digest_of(authorization))
    if caller is None:
        raise unknown_token()
    if caller.kind == "bot":
        presence.touch(caller.id, caller.present_until_ms)
    return caller.id
