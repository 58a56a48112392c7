"""A game as a file holds it, whatever the format."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from games.rules import Variant
from games.rules.values import Cell, Step

NAMELESS = "Unknown"
UNFINISHED = "unfinished"
MAX_NAME_LENGTH = 60
MAX_EVENT_LENGTH = 120
MAX_ROUND_LENGTH = 40
MAX_GAME_LENGTH = 1_000_000

# Endings that a replay cannot show, so a record is believed when it states one.
STATED_REASONS = frozenset(
    {"resignation", "timeout", "abandoned", "agreement", "forfeit", "reported"}
    | {"crash", "illegal_move", "memory"}
)
# Endings that the moves themselves bring about.
BOARD_REASONS = ("line", "full_board", "no_legal_move", "foul", "passes")

_LINE = re.compile(r"[^\n]*\n?")


class RecordError(ValueError):
    """Why a file, or one game in it, cannot be read. The message is shown to the user.

    It is translated if moves or openings that a player pastes can cause it.
    """


def as_clause(error: Exception) -> str:
    """An error's sentence, to end a message that has a full stop of its own."""
    return str(error).rstrip(".。")


def game_too_long() -> RecordError:
    return RecordError(f"a game may take {MAX_GAME_LENGTH:,} characters at most")


@dataclass(frozen=True)
class Result:
    winner: int | None
    reason: str = "reported"
    # An organiser's ruling, which stands even where the moves end otherwise.
    is_ruling: bool = field(default=False, compare=False)
    # The file says that the moves themselves ended the game, such as by a line.
    on_the_board: bool = field(default=False, compare=False)


class Notes(NamedTuple):
    """What a file says of the opening procedure, beside the stones."""

    swaps: str = ""  # As in RIF's XML: for each early stone, "R" if a swap followed and "-" if not.
    offers: tuple[Cell, ...] = ()
    declared: int = 0  # The number of offers that were due, if the game ended before all were made.


class RuleClaim(NamedTuple):
    """What a file calls its rules, and those of ours that it can mean. Empty means any."""

    shown: str
    win_rules: tuple[str, ...]
    openings: tuple[str, ...]


@dataclass(frozen=True)
class GameRecord:
    """What a reader found, not yet checked against the rules; or what a writer is to write."""

    moves: tuple[Cell | None, ...]  # None is a pass.
    names: tuple[str, ...] = ()  # By seat, after any swap.
    result: Result | None = None
    versions: tuple[str, ...] = ()
    # (stones on the board at the time, seat, reason)
    drop_outs: tuple[tuple[int, int, str], ...] = ()
    places: tuple[int, ...] = ()
    opening_length: int = 0
    # What the file calls this game. It tells a repeated game from a second copy of one.
    id: str = ""
    event: str = ""
    event_year: int | None = None  # It tells this year's championship from last year's.
    round: str = ""
    played_at: datetime | None = None
    # Whatever else tells it from a game with the same moves: see games.records.identity.
    details: dict[str, str] = field(default_factory=dict, compare=False)
    first_mover_listed_second: bool = False

    # For writers. `steps` is empty in a variant without choices.
    steps: tuple[Step, ...] = ()
    labels: tuple[str, ...] = ()  # The names that pages show.
    used_ms: tuple[int, ...] = ()
    move_times_ms: tuple[int, ...] = ()  # For each step, since its turn began.
    ratings: tuple[tuple[float, float] | None, ...] = ()  # By seat, before and after the game.
    tournament: str = ""  # The id of an event of this site.

    # Claims that only some formats make.
    notes: Notes = field(default=Notes(), compare=False)
    is_our_export: bool = field(default=False, compare=False)
    # The file names cells as in h8, so it matters from which edge it counts rows.
    names_rows: bool = field(default=False, compare=False)
    size: tuple[int, int] | None = None
    variant: Variant | None = None
    rule: RuleClaim | None = field(default=None, compare=False)
    movers: tuple[int, ...] = ()
    # The file says that the side to move lost, for this reason, without saying which side it is.
    stopped_by: str | None = None
    # The file says that the game was no draw, without saying who won.
    has_winner: bool = False

    def upside_down(self, height: int) -> "GameRecord":
        moves = tuple(cell and (height - 1 - cell[0], cell[1]) for cell in self.moves)
        offers = tuple((height - 1 - row, col) for row, col in self.notes.offers)
        return replace(self, moves=moves, notes=self.notes._replace(offers=offers))


Written = tuple[GameRecord, Variant]


class Found(NamedTuple):
    """One game of a file. It is read only when asked for, so a bad one does not stop the rest."""

    read: Callable[[], GameRecord]
    place: str = ""  # such as "line 3"; empty in a format that holds one game
    share_read: float = 1


def lines_of(text: str) -> Iterator[tuple[int, str, float]]:
    """Each line that is not blank or a comment: its number, itself, and the share of text read."""
    for number, found in enumerate(_LINE.finditer(text), 1):
        line = found[0].strip()
        if len(line) > MAX_GAME_LENGTH:
            raise RecordError(f"line {number} is longer than {MAX_GAME_LENGTH:,} characters")
        # A spreadsheet writes an empty row as its separators.
        if line.strip(",;\t") and not line.startswith("#"):
            yield number, line, found.end() / len(text)


def small_number(text: str) -> int:
    """0 for anything else than a number below 10,000."""
    return int(text) if re.fullmatch("[0-9]{1,4}", text) else 0


def clean_name(text: str, length: int = MAX_NAME_LENGTH) -> str:
    """One line of printable text. The two joiners stay: Persian and emoji are spelt with them."""
    printable = unicodedata.normalize("NFC", text[:1000])
    if not printable.isprintable():
        printable = "".join(
            char if char.isprintable() or char in "\u200c\u200d" else " " for char in printable
        )
    return " ".join(printable.split())[:length].rstrip()


def exported_result(winner: int | None, reason: object, *, ours: bool) -> Result:
    """A result in our own words. `ours` says that the file is an export of this program.

    In such a file, only a ruling gives the reason `reported` or `forfeit` to a game that its moves
    ended. In any other file, the same words are just a claim.
    """
    return Result(
        winner,
        stated_reason(reason),
        is_ruling=ours and reason in ("reported", "forfeit"),
        on_the_board=reason in BOARD_REASONS,
    )


def stated_reason(text: object) -> str:
    reason = text.strip(" .").lower() if isinstance(text, str) else ""
    return reason if reason in STATED_REASONS else "reported"
