"""The words of the Gomocup protocol, for managers and engines alike."""

import re

from inarow_bot._position import Cell, Position

# The protocol's rule is a sum of flags. The site's caro needs exactly five, so it is 8 + 1.
RULE_CODES = {"freestyle": 0, "exact": 1, "renju": 4, "caro": 9}
# Many engines read every number as a 32-bit integer. In C++ a larger one also fails the input
# stream, so the engine hears nothing more. As `time_left`, this value means "no limit".
LARGEST_NUMBER = 2**31 - 1
POINT = r"(-?\d{1,9})\s*,\s*(-?\d{1,9})"
# Some engines copy the specification's comment too, and answer "OK - everything is good".
OK = re.compile(r"OK\b", re.IGNORECASE)
# By the stones under SWAP2BOARD, what a reply of so many points chooses. SWAP has none.
CHOICES: dict[int, dict[int, str | None]] = {
    0: {3: None},
    3: {0: "black", 1: "white", 2: "add"},
    5: {0: "black", 1: "white"},
}


def start_command(width: int, height: int) -> str:
    return f"START {width}" if width == height else f"RECTSTART {width},{height}"


def swap2_points(line: str) -> list[Cell] | None:
    """The points of a reply to SWAP2BOARD, so none for SWAP. None if the line is no such reply."""
    if re.fullmatch(rf"SWAP|{POINT}(\s+{POINT})*", line, re.IGNORECASE):
        return [(int(row), int(col)) for col, row in re.findall(POINT, line)]
    return None


def stone_lines(position: Position, owners: bool) -> list[str]:
    """In playing order, as some engines disregard the owner and alternate colours by line."""
    own = str(position.seat)
    return [
        f"{col},{row},{1 if position.board[row][col] == own else 2}" if owners else f"{col},{row}"
        for row, col in position.moves
    ]


def is_complaint(line: str) -> bool:
    return line.upper().startswith(("ERROR", "UNKNOWN"))
