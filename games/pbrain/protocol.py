"""The engine's side of the Gomocup protocol. Its points are `x,y`: the column, then the row."""

import re
import time
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from importlib import metadata
from typing import NamedTuple

from inarow_bot._gomocup.protocol import CHOICES, POINT, RULE_CODES

from games.house.engines.choice import empty_cells
from games.pbrain.clock import Clock
from games.pbrain.search import Search, deciding_overline
from games.rules import Game, InvalidVariant, Move, Variant
from games.rules.diagram import set_up
from games.rules.lines import BLACK, WHITE
from games.rules.values import Cell
from games.rules.variant import MAX_SIDE

K = 5
CARO_WITH_OVERLINES = 8
# A rule is a sum of flags, and "exactly five" adds nothing to renju.
RULES = {code: name for name, code in RULE_CODES.items()} | {
    RULE_CODES["renju"] + RULE_CODES["exact"]: "renju",
    CARO_WITH_OVERLINES: "caro",
}
OWN, OPPONENTS = "1", "2"
COMPILING = (
    "MESSAGE Compiling the search, once on this machine. For a minute or so the moves are weaker."
)


class Line(NamedTuple):
    text: str
    arrived: float  # By `time.monotonic()`.


class Refused(Exception):
    """A command that cannot be carried out, and has changed nothing."""


class Brain:
    """Each command's method takes the rest of its line, and returns the reply."""

    def __init__(self, lines: Iterator[Line], say: Callable[[str], None], search: Search) -> None:
        self._lines, self._say, self._search = lines, say, search
        self._clock = Clock()
        self._rule = RULE_CODES["freestyle"]
        self._size: tuple[int, int] | None = None
        self._stones: dict[Cell, int] = {}  # The colour on each cell, in the order given.
        self._to_move = BLACK
        self._asked = self._answered = 0.0

    def run(self) -> None:
        """Answer until END, or until the input ends."""
        commands: dict[str, Callable[[str], str | None]] = {
            "ABOUT": self._about,
            "INFO": self._info,
            "START": self._start,
            "RECTSTART": self._rectstart,
            "RESTART": self._restart,
            "TAKEBACK": self._takeback,
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": self._board,
            "SWAP2BOARD": self._swap2board,
        }
        try:
            while True:
                word, _, rest = self._read().partition(" ")
                command = commands.get(word.upper())
                try:
                    reply = command(rest.strip()) if command else f"UNKNOWN command {word:.40}"
                except (Refused, InvalidVariant) as error:
                    reply = f"ERROR {error}"
                if reply:
                    self._say(reply)
        except EOFError:
            return

    def _about(self, _: str) -> str:
        return f'name="inarow", version="{metadata.version("inarow")}", author="inarow"'

    def _info(self, text: str) -> str | None:
        key, _, value = text.lower().partition(" ")
        if key != "rule" and key not in Clock.KEYS:
            return None
        if not re.fullmatch(r"\s*-?[0-9]+", value):
            return f"MESSAGE Ignored INFO {key}: {value!a:.40} is not a whole number."
        if key == "rule":
            self._rule = int(value)
        else:
            self._clock.tell(key, int(value))
        return None

    def _start(self, text: str) -> str:
        if not re.fullmatch(r"-?[0-9]{1,9}", text):
            raise Refused("START takes the board's size, as in START 15.")
        return self._new_game(int(text), int(text))

    def _rectstart(self, text: str) -> str:
        if not (size := re.fullmatch(POINT, text)):
            raise Refused("RECTSTART takes the width and the height, as in RECTSTART 20,15.")
        return self._new_game(int(size[1]), int(size[2]))

    def _restart(self, _: str) -> str:
        return self._new_game(*self._started())

    def _takeback(self, text: str) -> str:
        cell = self._cell(text)
        if self._stones.pop(cell, None) is None:
            raise Refused(f"There is no stone on {_points([cell])}.")
        self._to_move = 1 - self._to_move if self._stones else BLACK
        return "OK"

    def _begin(self, _: str) -> str:
        if self._stones:
            raise Refused("BEGIN needs an empty board. Send RESTART first.")
        return self._move({}, BLACK)

    def _turn(self, text: str) -> str:
        cell = self._empty_cell(text, self._stones)
        return self._move(self._stones | {cell: self._to_move}, 1 - self._to_move)

    def _board(self, _: str) -> str:
        owners = self._read_stones()
        if not set(owners.values()) <= {OWN, OPPONENTS}:
            raise Refused("Under BOARD a stone is x,y,1 (the engine's) or x,y,2 (the opponent's).")
        own = _own_colour(list(owners.values()))
        return self._move({at: own if who == OWN else 1 - own for at, who in owners.items()}, own)

    def _swap2board(self, _: str) -> str:
        cells = list(self._read_stones())
        if len(cells) not in CHOICES:
            raise Refused(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(cells)}.")
        steps = [*cells[:3], "add", *cells[3:]] if cells[3:] else cells
        game = Game.replay(replace(self._variant(), opening="swap2"), steps)
        points = self._search.swap2(game, self._deadline(game))
        self._stones = {cell: number % 2 for number, cell in enumerate(cells + points)}
        self._to_move = len(self._stones) % 2
        return self._answer(_points(points) or "SWAP")

    def _new_game(self, width: int, height: int) -> str:
        variant = Variant(width, height, K, RULES.get(self._rule, "freestyle"))
        self._size, self._stones, self._to_move = (width, height), {}, BLACK
        self._clock.start_game()
        if not self._search.prepare(variant):
            self._say(COMPILING)
        return "OK"

    def _move(self, stones: dict[Cell, int], own: int) -> str:
        game = set_up(self._variant(), [Move(seat, *at) for at, seat in stones.items()], own)
        if game.outcome:
            why = "a line has won" if game.outcome.line else "the board is full"
            raise Refused(f"The game is over: {why}.")
        if not game.legal_moves():
            cell = game.forbidden()[0]  # The protocol has no pass, and no way to resign.
        elif self._rule == CARO_WITH_OVERLINES and (overline := deciding_overline(game)):
            cell = overline
        else:
            cell = self._search.move(game, self._deadline(game))
        self._stones, self._to_move = stones | {cell: own}, 1 - own
        return self._answer(_points([cell]))

    def _deadline(self, game: Game) -> float:
        seconds = self._clock.think_ms(empty_cells(game)) / 1000
        # A manager that does not wait for OK may have asked during the loading, which the protocol
        # does not count against the turn. It may count it all the same, so up to half is given up.
        self._asked = max(self._asked, self._answered, time.monotonic() - seconds / 2)
        return self._asked + seconds

    def _answer(self, reply: str) -> str:
        self._answered = time.monotonic()
        self._clock.charge((self._answered - self._asked) * 1000)
        return reply

    def _started(self) -> tuple[int, int]:
        if self._size is None:
            raise Refused("There is no board yet. Send START first.")
        return self._size

    def _variant(self) -> Variant:
        if self._rule not in RULES:
            known = ", ".join(map(str, sorted(RULES)))
            raise Refused(f"Rule {self._rule!s:.40} is not supported. These are: {known}.")
        return Variant(*self._started(), K, RULES[self._rule])

    def _read(self) -> str:
        line = next(self._lines, None)
        if line is None or line.text.upper().partition(" ")[0] == "END":
            raise EOFError
        self._asked = line.arrived
        return line.text

    def _read_stones(self) -> dict[Cell, str]:
        """Each stone up to DONE, with its owner if given. A bad line is refused only after DONE."""
        block: list[str] = []
        while (line := self._read()).upper() != "DONE":
            if len(block) <= MAX_SIDE**2:  # Among that many, one is on a taken point.
                block.append(line)
        owners: dict[Cell, str] = {}
        for line in block:
            point, _, owner = line.rpartition(",") if line.count(",") == 2 else (line, "", "")
            owners[self._empty_cell(point.strip(), owners)] = owner.strip()
        return owners

    def _cell(self, text: str) -> Cell:
        width, height = self._started()
        if not (point := re.fullmatch(POINT, text)):
            raise Refused(f"{text!a:.40} is not a point. Write x,y.")
        row, col = int(point[2]), int(point[1])
        if not (0 <= row < height and 0 <= col < width):
            raise Refused(f"{col},{row} is off the {width}x{height} board.")
        return row, col

    def _empty_cell(self, text: str, taken: Container[Cell]) -> Cell:
        if (cell := self._cell(text)) in taken:
            raise Refused(f"{_points([cell])} is taken.")
        return cell


def _own_colour(owners: list[str]) -> int:
    """The engine is on turn, so the numbers of stones tell its colour, whatever their order.

    Where no game without passes has those numbers, the first stone is taken to be Black's.
    """
    behind = owners.count(OPPONENTS) - owners.count(OWN)
    black = behind == 0 if behind in (0, 1) else owners[0] == OWN
    return BLACK if black else WHITE


def _points(cells: Iterable[Cell]) -> str:
    return " ".join(f"{col},{row}" for row, col in cells)
