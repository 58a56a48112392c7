"""The conversation with one engine process, which holds one position at a time."""

import logging
import re
import time
from collections.abc import Mapping, Sequence

from inarow_bot._gomocup.process import EngineError, Process
from inarow_bot._position import Cell, Position, Variant

log = logging.getLogger("inarow_bot.engine")

# The server's caro is exactly five, which is bit 1 beside caro's own bit 8.
RULE_CODES = {"freestyle": 0, "exact": 1, "renju": 4, "caro": 9}
UNLIMITED_MS = 2**31 - 1
START_SECONDS = 30
OPTIONAL_SECONDS = 1
# How long a reply may trail an ERROR that belonged to an earlier command.
STRAY_ERROR_SECONDS = 0.5
# An engine may print its move just before it starts to listen again.
PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.03, 0.25
# Engines overshoot their limit, and a lost request needs time to be sent again.
SHARE_OF_THINK_TIME = 0.7
POINT = r"(-?\d{1,9})\s*,\s*(-?\d{1,9})"


class Session:
    def __init__(self, command: Sequence[str], settings: Mapping[str, str]) -> None:
        self.process = Process(command)
        self.game_id = ""
        self.trusted = True
        """False once a reply may still be on its way that would be taken for the next one."""
        self.size: tuple[int, int] | None = None
        self.complaint = ""
        self.pause = PAUSE_SECONDS
        self.patience = 1.2
        self._settings = settings
        self._stones: tuple[Cell, ...] = ()
        self._restarts: bool | None = None
        self._listens_at = 0.0

    def about(self) -> dict[str, str]:
        self._send("ABOUT")
        line = self.process.read(time.monotonic() + OPTIONAL_SECONDS) or ""
        return {key.lower(): value for key, value in re.findall(r'(\w+)\s*=\s*"([^"]*)"', line)}

    def clear(self, width: int, height: int, until: float) -> bool:
        """Give the engine an empty board, and say whether it took one of that size."""
        if self.size == (width, height):
            if not self._stones:
                return True
            if self._restarts is not False:
                soon = time.monotonic() + OPTIONAL_SECONDS
                self._restarts = self._agrees("RESTART", until if self._restarts else soon)
                if self._restarts:
                    self.game_id, self._stones = "", ()
                    return True
        if width != height:
            until = min(until, time.monotonic() + 2 * OPTIONAL_SECONDS)
        self.game_id, self._stones, self.size = "", (), None
        if self._agrees(_start_command(width, height), until):
            self.size = (width, height)
        return self.size is not None

    def move(self, position: Position, think_until: float) -> Cell:
        """The engine's reply, not yet checked. Raises EngineError at the position's deadline."""
        variant, moves = position.variant, position.moves
        if self._follows(position):
            request = [f"TURN {moves[-1][1]},{moves[-1][0]}"]
        elif self.clear(variant.width, variant.height, position.deadline):
            request = self._whole_position(position)
        else:
            raise EngineError(f"The engine took no new board: {self.complaint}")
        allowed = self._request(position, think_until, request)
        overdue = time.monotonic() + allowed * self.patience + 0.05
        cell = self._read_move(min(overdue, position.deadline), lost_if_quoted=request)
        if cell is None:
            cell = self._ask_again(position, think_until)
        self._listens_at = time.monotonic() + self.pause
        self.game_id, self._stones = position.game_id, (*moves, cell)
        return cell

    def _follows(self, position: Position) -> bool:
        return self.game_id == position.game_id and position.moves[:-1] == self._stones

    def _whole_position(self, position: Position) -> list[str]:
        info = {"rule": RULE_CODES[position.variant.rule], "game_type": 1, **self._settings}
        lines = [f"INFO {key} {value}" for key, value in info.items()]
        if not position.moves:
            return [*lines, "BEGIN"]
        # In playing order: some engines disregard the owner and alternate colours by line.
        own = str(position.seat)
        stones = [f"{c},{r},{1 if position.board[r][c] == own else 2}" for r, c in position.moves]
        return [*lines, "BOARD", *stones, "DONE"]

    def _request(self, position: Position, think_until: float, request: list[str]) -> float:
        self._wait_until_it_listens()
        self.process.discard_unread()
        allowed = max(0, think_until - time.monotonic()) * SHARE_OF_THINK_TIME
        self.process.send(*_limits(position, allowed), *request)
        return allowed

    def _ask_again(self, position: Position, think_until: float) -> Cell:
        """The request was lost or the engine is slow. Either way the next move answers it."""
        if not position.time_left:
            raise EngineError("The engine gave no move in time.")
        log.info("Game %s: no reply yet; sending the position again.", position.game_id)
        variant = position.variant
        time.sleep(self.pause)
        reset = "RESTART" if self._restarts else _start_command(variant.width, variant.height)
        self.process.send(reset)
        while (line := self.process.read(position.deadline)) is not None:
            if line.upper() == "OK":
                self.pause = min(self.pause * 3, LONGEST_PAUSE_SECONDS)
                spare = min(position.time_left / 2, position.think_time)
                until = max(think_until, time.monotonic() + spare)
                self._request(position, until, self._whole_position(position))
                if cell := self._read_move(position.deadline):
                    return cell
            elif point := re.fullmatch(rf"(?:SUGGEST\s+)?{POINT}", line, re.IGNORECASE):
                # Only slow. Whether it will still act on the reset is unknown.
                self.trusted, self.patience = False, self.patience * 4
                return int(point[2]), int(point[1])
        raise EngineError("The engine gave no move in time.")

    def _read_move(self, until: float, lost_if_quoted: Sequence[str] = ()) -> Cell | None:
        words = {w for line in lost_if_quoted for w in line.split() if "," in w or w == "DONE"}
        while (line := self.process.read(until)) is not None:
            if point := re.fullmatch(POINT, line):
                return int(point[2]), int(point[1])
            if point := re.fullmatch(rf"SUGGEST\s+{POINT}", line, re.IGNORECASE):
                self.process.send(f"PLAY {point[1]},{point[2]}")
            elif _is_complaint(line):
                # An ERROR may be about any earlier line. One that quotes a part of
                # this request shows that the engine missed the start of it.
                if words.intersection(line.split()):
                    return None
                log.warning("The engine says: %s", line)
        return None

    def _agrees(self, command: str, until: float) -> bool:
        self._send(command)
        self.complaint = f"no answer to {command}"
        while (line := self.process.read(until)) is not None:
            if line.upper() == "OK":
                return True
            if _is_complaint(line):
                self.complaint = line
                until = min(until, time.monotonic() + STRAY_ERROR_SECONDS)
        return False

    def _send(self, command: str) -> None:
        self._wait_until_it_listens()
        self.process.discard_unread()
        self.process.send(command)

    def _wait_until_it_listens(self) -> None:
        time.sleep(max(0, self._listens_at - time.monotonic()))

    def warm_up(self, variant: Variant) -> None:
        """Search once off the clock: the first search of an engine can take far longer."""
        row, col = variant.height // 2, variant.width // 2
        # Enough stones that no engine answers without a search.
        moves = ((row, col), (row - 1, col + 1), (row + 1, col + 1), (row - 1, col - 1))
        board = [["."] * variant.width for _ in range(variant.height)]
        for number, (r, c) in enumerate(moves):
            board[r][c] = str(number % 2)
        until = time.monotonic() + START_SECONDS
        position = Position("", variant, tuple(map("".join, board)), moves, seat=0, deadline=until)
        self._request(position, time.monotonic() + 0.2, self._whole_position(position))
        if self._read_move(until) is None:
            raise EngineError(f"The engine gave no move in {START_SECONDS} s.")
        # The longest pause: a RESTART lost here would be taken for one that is not supported.
        self._stones, self._listens_at = moves, time.monotonic() + LONGEST_PAUSE_SECONDS
        if not self.clear(variant.width, variant.height, until):
            raise EngineError(f"The engine took no new board: {self.complaint}")


def _start_command(width: int, height: int) -> str:
    return f"START {width}" if width == height else f"RECTSTART {width},{height}"


def _is_complaint(line: str) -> bool:
    return line.upper().startswith(("ERROR", "UNKNOWN"))


def _limits(position: Position, allowed: float) -> list[str]:
    match_ms = (position.game.get("clock") or {}).get("initial_ms") or 0
    left_ms = UNLIMITED_MS
    if match_ms:
        spent_ms = position.game["move_time_ms"] - int(position.time_left * 1000)
        left_ms = min(position.game["seats"][position.seat]["time_ms"] - spent_ms, UNLIMITED_MS)
    # Never 0, which means "at once" on paper and "keep your default" to some engines.
    return [
        f"INFO timeout_turn {max(1, int(allowed * 1000))}",
        f"INFO timeout_match {match_ms}",
        f"INFO time_left {max(1, left_ms)}",
    ]
