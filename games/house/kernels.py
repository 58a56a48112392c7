"""The inner loops of the search are kernels: plain Python that numba can also compile.

A kernel takes a `State` and integers, and calls only other kernels. Interpreted, a state is an
object with lists; compiled, it is one numpy record with the same fields, passed as a bare pointer.
Either way a kernel computes the same, so a seed and a node budget always give the same move.
Compiled code checks no index, and a negative one does not count from the end.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

CELL_BITS = 12
SIZE = 1 << CELL_BITS  # Room for the largest board with its walls.
CELL = SIZE - 1
STACK = 1 << 17
TABLE_SLOTS = 1 << 20
MAX_PLY = 120

# A win scores WON plus the cells it leaves empty. Sooner is then better, and a position's score
# does not depend on the path to it.
WON = 1 << 24
INFINITY = 2 * WON

KERNELS: set[Callable[..., Any]] = set()
SELDOM: set[Callable[..., Any]] = set()


def kernel(func: F) -> F:
    KERNELS.add(func)
    return func


def seldom(func: F) -> F:
    """A kernel that is rarely called. Its code is kept out of its callers, so they stay small."""
    SELDOM.add(func)
    return kernel(func)


class Array(NamedTuple):
    dtype: str
    length: int

    def interpreted(self) -> Any:
        return defaultdict(int) if self.length > 8 * SIZE else [0] * self.length


def array(dtype: str, length: int) -> Any:
    """Declare a field of a state that holds integers, all 0 at first."""
    return Array(dtype, length)


class State:
    """What every search keeps. Cells are indexes into the rules' `Grid`; 0 means no cell."""

    k: int
    first: int  # The board's cells lie in range(first, last).
    last: int
    empties: int
    horizon: int  # The search goes no deeper than this many empty cells.
    mover: int
    hash: int
    era: int  # Rises whenever the table is to be forgotten.
    nodes: int
    limit: int  # A search unwinds, and its result means nothing, once nodes > limit.
    found: int  # The first move of the proof last found.
    steps = array("i8", 4)
    cells = array("i1", SIZE)
    zobrist = array("i8", 8 * SIZE)
    moves = array("i8", STACK)  # A stack of move lists, each move as priority << CELL_BITS | cell.
    table = array("i8", 2 * TABLE_SLOTS)

    def __init__(self) -> None:
        for name, field in self.fields().items():
            setattr(self, name, field.interpreted() if field else 0)

    @classmethod
    def fields(cls) -> dict[str, Array | None]:
        """Each field's layout; None for a single integer."""
        fields: dict[str, Array | None] = {}
        for base in reversed(cls.__mro__[:-1]):
            fields |= dict.fromkeys(base.__annotations__)
            fields |= {name: spec for name, spec in vars(base).items() if isinstance(spec, Array)}
        return fields


@dataclass(frozen=True)
class Program:
    """A kind of state and the kernels that are called on it from outside."""

    state: type[State]
    entries: tuple[Callable[..., Any], ...]


@kernel
def take_best(s: State, start: int, end: int) -> int:
    """Swap the most promising of moves[start:end] to `start` and return its cell."""
    best = start
    move = s.moves[start]
    for index in range(start + 1, end):
        if s.moves[index] > move:
            best = index
            move = s.moves[index]
    s.moves[best] = s.moves[start]
    s.moves[start] = move
    return move & CELL


@kernel
def promote(s: State, start: int, end: int, cell: int) -> None:
    """Put `cell` ahead of all else in moves[start:end], if it is there."""
    if cell:
        for index in range(start, end):
            if s.moves[index] & CELL == cell:
                s.moves[index] += 1 << 50
                return
