"""Whether a record is a second copy of a known game, or another game that looks like it.

Records with the same players and moves are copies of one game, unless they differ in a detail
that both of them give: an id, a date, the time spent on each move. Bots do repeat a game, and a
list of bare results has little but the date to tell its games apart.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import PurePosixPath

from games.records.record import GameRecord

Details = dict[str, str]


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def content_of(record: GameRecord) -> str:
    """The players and the play. Sites have stored this hash, so its recipe must never change."""
    play = record.moves or (record.id, record.result and record.result.winner)
    names = record.names[::-1] if record.first_mover_listed_second else record.names
    text = json.dumps([names, play], check_circular=False)  # The check is slow, with a list a move.
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class ResultList:
    """One file, as the only thing that tells its undated results from equal ones in other files.

    Such a result is stored with a mark: the length of the file's text, and a hash of it. A later
    file is the same list if it begins with that text, so a list may grow. Two short lists can be
    equal by chance, and so their mark includes the file's name.
    """

    SAMPLE = 20
    _ENOUGH_DIFFERENT = 3

    def __init__(
        self, name: str, text: str, sample: Iterable[GameRecord], equal_files: dict[str, list[str]]
    ) -> None:
        """`sample` is the first games. One import's files share `equal_files`."""
        self._name, self._text, self._sample = name, text.strip(), sample
        self._equal_files = equal_files
        self._marks: dict[int, tuple[str, str]] = {}
        self.seen = Counter[str]()

    @cached_property
    def mark(self) -> str:
        by_text, by_name = self.marks(len(self._text))
        is_long = len(set(map(content_of, self._sample))) >= self._ENOUGH_DIFFERENT
        return by_text if is_long else by_name

    def marks(self, length: int) -> tuple[str, str]:
        """The marks that the file could have got when it had this length."""
        if length not in self._marks:
            text = short_hash(self._text[:length])
            self._marks[length] = f"{length}:{text}", f"{length}:{short_hash([text, self._title])}"
        return self._marks[length]

    @cached_property
    def _title(self) -> str:
        """Its name without the folder, and a number if other folders have the very same file."""
        name = PurePosixPath(self._name).name
        paths = self._equal_files.setdefault(short_hash([name, self._text]), [])
        if self._name not in paths:
            paths.append(self._name)
        return f"{name} {paths.index(self._name)}"


def details_of(record: GameRecord, result_list: ResultList) -> Details:
    details = {"id": record.id, **record.details}
    # Our ids are unique, and an event of this site may be renamed between two exports.
    if not record.is_our_export:
        places = {"event": record.event, "round": record.round}
        details |= {name: short_hash(value) for name, value in places.items() if value}
    if any(record.versions):
        details["versions"] = short_hash(record.versions)
    if record.result and not any(details.values()):
        details["winner"] = str(record.result.winner)
    details = {name: value for name, value in details.items() if value}
    if not (record.moves or record.id):
        # One pair can have the same result twice in a day, so equal lines of a file are all games.
        key = content_of(record) + short_hash(details)
        result_list.seen[key] += 1
        details["result"] = f"{short_hash(details)}-{result_list.seen[key]}"
        if not ("day" in details or (record.event and record.round)):
            details["list"] = result_list.mark
    return details


def doubt_about(count: int) -> str:
    """The warning for new results that only their file tells from known ones."""
    return (
        f"Undated results that equal those of another file count as new games: {count:,} here. "
        "If this is a corrected copy of a list, take the earlier import back, or they count twice."
    )


@dataclass(eq=False)
class Known:
    """A stored game. In a dry run, a game that would be stored has no id."""

    game_id: str | None
    details: Details
    # When it was imported, if its record gave no date.
    arrived: datetime | None = None


class Lookalikes:
    """The known games with one content."""

    def __init__(self) -> None:
        self.next_number = 0
        # A bot may repeat a game very often, so the index is by details: first names, then values.
        self._games: dict[tuple[str, ...], dict[tuple[str, ...], list[Known]]] = {}
        self._list_lengths: set[int] = set()
        self._listed_results: set[str] = set()

    def add(self, game: Known, number: int) -> None:
        self.next_number = max(self.next_number, number + 1)
        names, values = _split(game.details)
        self._games.setdefault(names, {}).setdefault(values, []).append(game)
        if "list" in game.details:
            self._list_lengths.add(int(game.details["list"].partition(":")[0]))
            self._listed_results.add(game.details["result"])

    def in_other_list(self, details: Details) -> bool:
        """For a new result: whether its file alone tells it from a known one."""
        return "list" in details and details["result"] in self._listed_results

    def find(
        self, details: Details, result_list: ResultList, played_at: datetime | None
    ) -> Known | None:
        """The game that agrees in most details and differs in none."""
        if "list" in details:
            for length in sorted(self._list_lengths):
                for mark in result_list.marks(length):
                    game = self._find(details | {"list": mark}, played_at)
                    if game and "list" in game.details:
                        return game
        return self._find(details, played_at)

    def _find(self, details: Details, played_at: datetime | None) -> Known | None:
        for names in sorted(self._games, key=lambda names: -len(details.keys() & names)):
            groups = self._games[names]
            if details.keys() >= set(names):
                agreeing = iter(groups.get(tuple(details[name] for name in names), ()))
            else:
                agreeing = (
                    game
                    for values, games in groups.items()
                    if all(details.get(n, v) == v for n, v in zip(names, values, strict=True))
                    for game in games
                )
            for game in agreeing:
                # A game cannot be imported before it is played. The margin is for time zones.
                if not (game.arrived and played_at and played_at > game.arrived + timedelta(1)):
                    return game
        return None

    def learn(self, game: Known, details: Details) -> bool:
        """Keep what a copy adds, so that a lookalike with other details is then a new game."""
        if game.details.keys() >= details.keys():
            return False
        names, values = _split(game.details)
        self._games[names][values].remove(game)
        game.details = game.details | details
        self.add(game, 0)
        return True


def _split(details: Details) -> tuple[tuple[str, ...], tuple[str, ...]]:
    names = tuple(sorted(details))
    return names, tuple(details[name] for name in names)
