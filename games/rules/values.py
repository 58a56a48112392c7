"""The values that a game hands out."""

from dataclasses import dataclass
from typing import NamedTuple

Cell = tuple[int, int]


class Move(NamedTuple):
    """One stone, also where a turn has two."""

    seat: int
    row: int
    col: int


class DropOut(NamedTuple):
    """A seat that left the game when `stones` stones were on the board."""

    stones: int
    seat: int
    reason: str


class Outcome(NamedTuple):
    """How a game ended. `winner` is None in a draw; `line` is empty unless a line won."""

    winner: int | None
    reason: str
    line: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class MoveMade:
    move: Move


@dataclass(frozen=True, slots=True)
class GameEnded:
    outcome: Outcome


class IllegalMove(ValueError):
    """An action that the rules refuse. The game is as it was; `code` names the cause."""

    def __init__(self, code: str, detail: str) -> None:
        # Both go to `args`, so that the error survives pickling.
        super().__init__(code, detail)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])
