"""Go through many files: each game comes out replayed or refused, and nothing stops the run."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from games.records.reading import read_file
from games.records.record import Record, RecordError
from games.records.replay import Replayed, replay
from games.records.sources import Source
from games.rules import Variant

MAX_GAMES_PER_FILE = 200_000


@dataclass(frozen=True)
class Accepted:
    file: str
    replayed: Replayed
    # Equal for two records of one game.
    fingerprint: str


@dataclass(frozen=True)
class Refused:
    file: str
    error: str


@dataclass
class Progress:
    bytes_read: float = 0


class _Fingerprints:
    """The same players and moves are the same game.

    But deterministic bots do repeat a game within an event, so those that one file or archive
    lists under different ids are counted apart.
    """

    def __init__(self) -> None:
        self._package = ""
        self._ids: dict[bytes, dict[str, int]] = {}

    def of(self, record: Record, package: str) -> str:
        if package != self._package:
            self._package, self._ids = package, {}
        # Without moves, the result is all that there is to a game.
        play = record.moves or (record.id, record.result and record.result.winner)
        content = hashlib.sha256(json.dumps([record.names, play]).encode()).digest()[:16]
        ids = self._ids.setdefault(content, {})
        return f"{content.hex()}-{ids.setdefault(record.id, len(ids))}"


def check_sources(
    sources: Iterable[Source], variant: Variant, progress: Progress | None = None
) -> Iterator[Accepted | Refused]:
    fingerprints, progress = _Fingerprints(), progress or Progress()
    for source in sources:
        name, before = showable(source.name), progress.bytes_read
        try:
            for share_read, item in _replay_all(source, variant):
                progress.bytes_read = before + share_read * source.size
                if isinstance(item, str):
                    yield Refused(name, showable(item))
                else:
                    yield Accepted(name, item, fingerprints.of(item.record, source.package))
        except RecordError as error:
            yield Refused(name, str(error))
        progress.bytes_read = before + source.size


def _replay_all(source: Source, variant: Variant) -> Iterator[tuple[float, Replayed | str]]:
    data = source.read()
    if data is None:
        return
    for count, (place, record) in enumerate(read_file(source.name, data, variant)):
        if count == MAX_GAMES_PER_FILE:
            raise RecordError(f"only the first {count:,} games of a file are read; split it")
        try:
            if isinstance(record, RecordError):
                raise record
            yield place.share_read, replay(record, variant)
        except RecordError as error:
            yield place.share_read, f"{place.name}: {error}" if place.name else str(error)


def showable(text: str) -> str:
    """File names can hold terminal escapes, and bytes that are not text."""
    return "".join(char if char.isprintable() else "\ufffd" for char in text)
