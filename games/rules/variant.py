"""What is played: the board, the winning line, the order of turns and how a game opens."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from .lines import WinRule
from .procedures.procedure import Procedure
from .procedures.registry import FREE, PROCEDURES
from .registry import WIN_RULES

MIN_SIDE = 3
MAX_SIDE = 52  # a to z, then A to Z: the most that SGF and our cell names can spell.
MAX_SEATS = 8
FOULS = ("refuse", "lose")  # What can follow from a forbidden move.


class InvalidVariant(ValueError):
    """Settings that make no playable game. The message gives the reason."""


@dataclass(frozen=True, slots=True)
class Variant:
    width: int
    height: int
    k: int
    rule: str = "freestyle"
    gravity: bool = False
    seats: int = 2
    stones_per_turn: int = 1
    opening: str = FREE
    passing: bool = False
    fouls: str = "refuse"

    def __post_init__(self) -> None:
        _require_range("width", self.width, MIN_SIDE, MAX_SIDE)
        _require_range("height", self.height, MIN_SIDE, MAX_SIDE)
        _require_range("k", self.k, 2, MAX_SIDE)
        _require_range("seats", self.seats, 2, MAX_SEATS)
        _require_range("stones_per_turn", self.stones_per_turn, 1, 2)
        _require_one_of("rule", self.rule, WIN_RULES)
        _require_one_of("opening", self.opening, (FREE, *PROCEDURES))
        _require_one_of("fouls", self.fouls, FOULS)
        for name in ("gravity", "passing"):
            if not isinstance(getattr(self, name), bool):
                raise InvalidVariant(f"{name} must be true or false.")
        if reason := self._conflict() or self._conflict_with_procedure():
            raise InvalidVariant(reason)

    @property
    def win_rule(self) -> type[WinRule]:
        return WIN_RULES[self.rule]

    @property
    def procedure(self) -> Procedure | None:
        return PROCEDURES.get(self.opening)

    @property
    def has_choices(self) -> bool:
        """Whether a player can be asked for more than a stone of their own colour."""
        return self.passing or self.opening != FREE

    @property
    def swaps(self) -> bool:
        """Whether the players can exchange colours."""
        return self.procedure is not None and self.procedure.swaps

    @property
    def plain(self) -> "Variant":
        """The same board and win rule, with no procedure, passing or losing fouls."""
        return replace(self, opening=FREE, passing=False, fouls="refuse")

    @property
    def names_openings(self) -> bool:
        """Whether the 26 openings of five in a row apply."""
        return self.k == 5 and self._has_centre and not self._unlike_gomoku("")

    @property
    def _has_centre(self) -> bool:
        return bool(self.width % 2 and self.height % 2)

    def _conflict(self) -> str | None:
        board = f"{self.width}x{self.height} board"
        if self.k > max(self.width, self.height):
            return f"A line of {self.k} does not fit on a {board}."
        if self.stones_per_turn >= self.k:
            return f"With {self.stones_per_turn} stones a turn, one turn makes a line of {self.k}."
        if self._most_stones_of_a_seat() < self.k:
            return f"With {self.seats} seats, a {board} is full before anyone has {self.k} stones."
        rule, title = self.win_rule, self.rule.capitalize()
        if rule.only_k not in (None, self.k):
            what = f"{title}'s forbidden moves are" if rule.has_fouls else f"{title} is"
            return f"{what} defined only for k = {rule.only_k}."
        if rule.has_fouls:
            return self._unlike_gomoku(title)
        if self.fouls != "refuse":
            return f"{title} has no forbidden moves, so no foul could lose."
        return self._unlike_gomoku("A game with passing") if self.passing else None

    def _conflict_with_procedure(self) -> str | None:
        if (procedure := self.procedure) is None:
            return None
        title, side = procedure.english_label, procedure.shortest_side
        if procedure.needs_centre and not self._has_centre:
            return f"{title} starts from the board's centre, so width and height must be odd."
        if min(self.width, self.height) < side:
            return f"{title} needs a board of at least {side}x{side}."
        if self.k <= (black_stones := (procedure.stones + 1) // 2):
            return f"{title} can place {black_stones} black stones, so k must be more than that."
        return self._unlike_gomoku(title)

    def _unlike_gomoku(self, title: str) -> str | None:
        """Why what has this title cannot be played, if it needs gomoku's turns."""
        if self.seats != 2:
            return f"{title} is played by two seats."
        if self.gravity:
            return f"{title} cannot be played with gravity."
        if self.stones_per_turn != 1:
            return f"{title} is played with one stone a turn."
        return None

    def _most_stones_of_a_seat(self) -> int:
        rounds, rest = divmod(self.width * self.height, self.seats * self.stones_per_turn)
        return rounds * self.stones_per_turn + min(self.stones_per_turn, max(rest - 1, rest > 0))


def _require_range(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InvalidVariant(f"{name} must be a whole number from {low} to {high}.")


def _require_one_of(name: str, value: object, known: Collection[str]) -> None:
    if not isinstance(value, str) or value not in known:
        raise InvalidVariant(f"{name} must be one of {', '.join(known)}.")


_TOURNAMENT_RENJU = Variant(15, 15, 5, "renju", passing=True, fouls="lose")

BUILT_IN: Mapping[str, Variant] = MappingProxyType(
    {
        "tictactoe": Variant(3, 3, 3),
        "gomoku": Variant(15, 15, 5),
        "gomoku-20": Variant(20, 20, 5),
        "standard": Variant(15, 15, 5, "exact"),
        "renju": Variant(15, 15, 5, "renju"),
        "caro": Variant(15, 15, 5, "caro"),
        "connect4": Variant(7, 6, 4, gravity=True),
        "connect6": Variant(19, 19, 6, stones_per_turn=2),
        "trio": Variant(6, 6, 4, seats=3),
        "swap2": Variant(15, 15, 5, "exact", opening="swap2"),
        "renju-soosyrv": replace(_TOURNAMENT_RENJU, opening="soosyrv8"),
        "renju-taraguchi": replace(_TOURNAMENT_RENJU, opening="taraguchi10"),
    }
)
