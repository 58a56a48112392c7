"""What looking for a row's account comes to, and the hashes by which a row is known again."""

import hashlib
import json
from typing import NamedTuple

from players.models import Player
from players.rosters.names import name_key
from players.rosters.rows import Person

_MOST_CANDIDATES = 10


class Finding(NamedTuple):
    """One of three: the row's `account`; a `doubt` among `candidates`; or neither, a newcomer."""

    account: Player | None = None
    doubt: str = ""
    candidates: tuple[Player, ...] = ()
    note: str = ""


def row_digest(person: Person) -> str:
    return _digest(name_key(person.name), person.email, person.account.lower(), person.id)


def id_digest(person: Person) -> str:
    return _digest(person.id) if person.id else ""


def _digest(*values: str) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]


def ask(why: str, candidates: list[Player]) -> Finding:
    open_ones = [one for one in candidates if one.is_active]
    return Finding(doubt=why, candidates=tuple(open_ones[:_MOST_CANDIDATES]))
