"""The conversation with one engine process, which holds one position at a time."""

import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence

from inarow_bot._gomocup.pace import SHARE_OF_THINK_TIME, Pace
from inarow_bot._gomocup.process import EngineProcess
from inarow_bot._gomocup.protocol import (
    LARGEST_NUMBER,
    OK,
    POINT,
    RULE_CODES,
    is_complaint,
    start_command,
    stone_lines,
    swap2_points,
)
from inarow_bot._position import Cell, Position, Variant
from inarow_bot._process import EngineError

log = logging.getLogger("inarow_bot.engine")

START_SECONDS = 30
OPTIONAL_SECONDS = 1
SAMPLE_SECONDS = 0.2
# How long a reply may trail an ERROR that belonged to an earlier command, or to loading.
STRAY_ERROR_SECONDS, LOADING_ERROR_SECONDS = 0.5, 2
# Longer than Gomocup's 30 s a move, which an engine that ignores its limits may keep to.
HUNG_SECONDS = 40
# How long past a missed deadline an engine is waited for, since a new one may load for longer.
LATE_SECONDS = 2
# An engine may print its move just before it starts to listen again.
PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.03, 0.25

Size = tuple[int, int]


class Session:
    """A process keeps the board size that it starts with: engines do not all survive a change."""

    def __init__(self, command: Sequence[str], settings: Mapping[str, str], size: Size) -> None:
        self.process = EngineProcess(command)
        self.size = size
        self._start_command = start_command(*size)
        self.game_id = ""
        self.restarts: bool | None = None
        self.complaints: list[str] = []
        """The ERROR lines since it was last sent a whole position, and with that the rule."""
        self._pause = PAUSE_SECONDS
        self._pace = Pace()
        self._patience = 1.2
        self._listens_at = 0.0
        self._unsent = {"game_type": "1", **settings}
        self._rule = self._unsent.pop("rule", None)  # In place of the variant's; "" sends none.
        self._stones: tuple[Cell, ...] = ()

    def start(self) -> str | None:
        """Set up the board. Return the engine's error if it refuses the size."""
        if self._start_command.startswith("START"):
            return self._error_from(self._start_command, START_SECONDS, LOADING_ERROR_SECONDS)
        # Silence after RECTSTART means "no" only from an engine that has finished loading.
        self._error_from("START 20", START_SECONDS, LOADING_ERROR_SECONDS)
        return self._error_from(self._start_command, 2 * OPTIONAL_SECONDS)

    def about(self) -> dict[str, str]:
        self._send("ABOUT")
        line = self.process.read(time.monotonic() + OPTIONAL_SECONDS) or ""
        return {key.lower(): value for key, value in re.findall(r'(\w+)\s*=\s*"([^"]*)"', line)}

    def warm_up(self, variant: Variant) -> bool:
        """Search once off the clock, as a first search can take far longer than the rest.

        False if the engine then cannot be given an empty board again.
        """
        cleared = self._search_sample(variant)
        if cleared and self._pace.overrun * SHARE_OF_THINK_TIME > 1:
            # A second search tells a slow start from an engine that always runs over.
            self._pace = Pace()
            return self._search_sample(variant)
        return cleared

    def _search_sample(self, variant: Variant) -> bool:
        position = sample_position(variant, stones=4)
        self._request(position, time.monotonic() + SAMPLE_SECONDS, self._whole_position(position))
        if self._read_move(time.monotonic() + START_SECONDS) is None:
            said = f" It said: {self.complaints[0]}" if self.complaints else ""
            raise EngineError(f"The engine gave no move in {START_SECONDS} s.{said}")
        self._pace.answered()
        # Pause long: if the engine missed the first RESTART, it would seem not to support it.
        self._stones, self._listens_at = position.moves, time.monotonic() + LONGEST_PAUSE_SECONDS
        return self._clear(START_SECONDS)

    def _clear(self, seconds: float) -> bool:
        if not self._stones:
            return True
        self.game_id, self._stones = "", ()
        optional = min(seconds, 2 * OPTIONAL_SECONDS)
        if self.restarts is None:
            self.restarts = not self._error_from("RESTART", optional)
        elif self.restarts:
            # This engine supports RESTART, so silence may mean that the command came too soon.
            return any(not self._error_from("RESTART", wait) for wait in _waits(seconds))
        # Most engines take a second START, as some managers send one. It spares a new process.
        return self.restarts or not self._error_from(self._start_command, optional)

    def move(self, position: Position, think_until: float) -> Cell:
        """The engine's reply, not yet checked. Raises EngineError at the position's deadline."""
        moves = position.moves
        if self._lacks_only_a_reply(position):
            request = [f"TURN {moves[-1][1]},{moves[-1][0]}"]
        else:
            self._clear_for(position)
            request = self._whole_position(position)
        self.game_id = position.game_id
        allowed = self._request(position, think_until, request)
        overdue = time.monotonic() + allowed * self._patience + 0.05
        cell = self._read_move(min(overdue, position.deadline), lost_if_quoted=request)
        if cell is None:
            cell = self._ask_again(position, think_until)
        self._pace.answered()
        self._listens_at = time.monotonic() + self._pause
        self._stones = (*moves, cell)
        return cell

    def swap2(
        self, position: Position, think_until: float, until: float, owners: bool
    ) -> list[Cell] | None:
        """The points in the reply to SWAP2BOARD, so none for SWAP. None if there is no reply."""
        self._clear_for(position)
        block = ["SWAP2BOARD", *stone_lines(position, owners), "DONE"]
        self._request(position, think_until, [*self._settings(position.variant), *block])
        self._pace.forget()  # The reply may take two searches, or never come.
        while (line := self.process.read(until)) is not None:
            if (points := swap2_points(line)) is not None:
                # Engines differ in which of these stones they keep, so the board is cleared next.
                self.game_id, self._stones = "", (*position.moves, *points)
                self._listens_at = time.monotonic() + LONGEST_PAUSE_SECONDS
                return points
        return None

    def catch_up(self) -> bool:
        """After a missed deadline: let the late move pass, and clear the board. False if hung."""
        self.game_id, self._stones = "", ()
        cleared = any(not self._error_from(self._reset_command(), w) for w in _waits(LATE_SECONDS))
        self._pace.answered()
        self._listens_at = time.monotonic() + self._pause
        return cleared

    def _lacks_only_a_reply(self, position: Position) -> bool:
        if self.game_id != position.game_id or position.moves[:-1] != self._stones:
            return False
        row, col = position.moves[-1]
        return position.board[row][col] != str(position.seat)  # The opponent may have passed.

    def _clear_for(self, position: Position) -> None:
        # Clearing gets half the time, which leaves the rest to start a new process if it fails.
        # When too little time is left for that anyway, clearing may use more.
        seconds = max(position.time_left / 2, min(position.time_left, OPTIONAL_SECONDS))
        if not self._clear(min(seconds, START_SECONDS)):
            raise EngineError("The engine would not clear its board.")

    def _settings(self, variant: Variant) -> list[str]:
        # Send the rule with every position, as an engine may silently forget it on a reset. Send
        # the other settings once, as `max_memory` may make it rebuild its hash table.
        rule = str(RULE_CODES[variant.rule]) if self._rule is None else self._rule
        settings, self._unsent, self.complaints = {"rule": rule, **self._unsent}, {}, []
        return [f"INFO {key} {value}" for key, value in settings.items() if value]

    def _whole_position(self, position: Position) -> list[str]:
        lines = self._settings(position.variant)
        # An engine without RESTART may still hold old stones. An empty BOARD clears them.
        if not position.moves and self.restarts is not False:
            return [*lines, "BEGIN"]
        return [*lines, "BOARD", *stone_lines(position, owners=True), "DONE"]

    def _request(self, position: Position, think_until: float, request: list[str]) -> float:
        begins = max(time.monotonic(), self._listens_at)
        allowed = max(0, think_until - begins) * SHARE_OF_THINK_TIME
        self._send(*_limits(position, self._pace.limit_for(allowed, begins)), *request)
        return allowed

    def _ask_again(self, position: Position, think_until: float) -> Cell:
        """The request was lost, or the engine is slow: what it says to a reset tells which."""
        # An engine that lost the request needs a pause, and one that is a little late may use it.
        if cell := self._read_move(time.monotonic() + self._pause):
            return cell
        log.debug("Game %s: no move yet; resetting the engine.", position.game_id)
        # Give up before a long or untimed clock runs out, so that a new process can still answer.
        hung = min(position.deadline, time.monotonic() + HUNG_SECONDS + position.think_time)
        for wait in _waits(hung - time.monotonic()):
            self.process.send(self._reset_command())
            until = min(time.monotonic() + wait, hung)
            while (line := self.process.read(until)) is not None:
                if point := re.fullmatch(rf"(?:SUGGEST\s+)?{POINT}", line, re.IGNORECASE):
                    # The engine was only slow. It may yet obey the reset, so its board is unknown.
                    self.game_id, self._patience = "", self._patience * 2
                    return int(point[2]), int(point[1])
                if OK.match(line):
                    self._pause = min(self._pause * 3, LONGEST_PAUSE_SECONDS)
                    self._request(
                        position, second_try(position, think_until), self._whole_position(position)
                    )
                    if cell := self._read_move(hung):
                        return cell
                    raise EngineError("The engine gave no move in time.")
        raise EngineError("The engine gave no move in time.")

    def _read_move(self, until: float, lost_if_quoted: Sequence[str] = ()) -> Cell | None:
        words = {w for line in lost_if_quoted for w in line.split() if "," in w or w == "DONE"}
        while (line := self.process.read(until)) is not None:
            if point := re.fullmatch(POINT, line):
                return int(point[2]), int(point[1])
            if point := re.fullmatch(rf"SUGGEST\s+{POINT}", line, re.IGNORECASE):
                self.process.send(f"PLAY {point[1]},{point[2]}")
            elif is_complaint(line):
                # An ERROR may be about any earlier line. One that quotes a part of
                # this request shows that the engine missed the start of it.
                if words.intersection(line.split()):
                    return None
                log.warning("The engine says: %s", line)
                self.complaints.append(line)
        return None

    def _error_from(
        self, command: str, seconds: float, after_error: float = STRAY_ERROR_SECONDS
    ) -> str | None:
        """None if the engine says OK; otherwise what it said."""
        self._send(command)
        until, complaint = time.monotonic() + seconds, f"no answer to {command}"
        while (line := self.process.read(until)) is not None:
            if OK.match(line):
                return None
            if is_complaint(line):
                complaint, until = line, min(until, time.monotonic() + after_error)
        return complaint

    def _reset_command(self) -> str:
        return "RESTART" if self.restarts else self._start_command

    def _send(self, *lines: str) -> None:
        time.sleep(max(0, self._listens_at - time.monotonic()))
        self.process.discard_unread()
        self.process.send(*lines)


def sample_position(variant: Variant, stones: int) -> Position:
    """Three or four stones around the centre: enough that the engine has to search."""
    row, col = variant.height // 2, variant.width // 2
    moves = ((row, col), (row - 1, col + 1), (row + 1, col + 1), (row - 1, col - 1))[:stones]
    board = [["."] * variant.width for _ in range(variant.height)]
    for number, (r, c) in enumerate(moves):
        board[r][c] = str(number % 2)
    return Position("", variant, tuple(map("".join, board)), moves, seat=stones % 2)


def second_try(position: Position, think_until: float) -> float:
    """Until when to think, after the first attempt has used up some or all of the time."""
    return max(think_until, time.monotonic() + min(position.think_time, position.time_left / 2))


def _waits(seconds: float) -> Iterator[float]:
    """Ever longer waits for an answer, which add up to `seconds`."""
    wait = LONGEST_PAUSE_SECONDS
    while seconds > 0:
        yield min(wait, seconds)
        seconds, wait = seconds - wait, wait * 4


def _limits(position: Position, allowed: float) -> list[str]:
    match_ms = (position.game.get("clock") or {}).get("initial_ms") or 0
    left_ms = LARGEST_NUMBER
    if match_ms:
        spent_ms = position.game["move_time_ms"] - int(position.time_left * 1000)
        left_ms = position.game["seats"][position.game["to_move"]]["time_ms"] - spent_ms
    limits = {
        "timeout_turn": int(allowed * 1000),
        "timeout_match": match_ms,
        "time_left": max(1, left_ms),
    }
    return [f"INFO {key} {min(value, LARGEST_NUMBER)}" for key, value in limits.items()]
