"""How long the engine may think, by the limits that its manager has told it."""

from inarow_bot._gomocup.protocol import LARGEST_NUMBER
from inarow_bot._wire import think_ms_within

from games.house.timing import MOVES_TO_PLAN_FOR

DEFAULT_TURN_MS = 5000
# What a move costs without any thinking. The match's time must last until the board is full.
INSTANT_MOVE_MS = 5


class Clock:
    KEYS = ("timeout_turn", "timeout_match", "time_left")

    def __init__(self) -> None:
        self._turn_ms = DEFAULT_TURN_MS
        self._match_ms: int | None = None  # 0 is the protocol's "no limit".
        self._told_left_ms: int | None = None
        self._spent_ms = 0.0  # Since `time_left` was last told: a manager need not tell it.

    def tell(self, key: str, ms: int) -> None:
        ms = min(max(0, ms), LARGEST_NUMBER)
        if key == "timeout_turn":
            self._turn_ms = ms
        elif key == "timeout_match":
            self._match_ms = ms
        else:
            self._told_left_ms, self._spent_ms = ms, 0

    def start_game(self) -> None:
        """A `time_left` that no move has used yet is about the new game, and is kept."""
        if self._spent_ms:
            self._told_left_ms, self._spent_ms = None, 0

    def charge(self, ms: float) -> None:
        self._spent_ms += ms

    def think_ms(self, empty_cells: int) -> float:
        """For the next move, counted from its request."""
        turn_ms = think_ms_within(self._turn_ms)
        bank_ms = self._match_ms if self._told_left_ms is None else self._told_left_ms
        if bank_ms is None or self._match_ms == 0:
            return turn_ms
        moves = (empty_cells + 1) // 2
        spare_ms = max(0, bank_ms - self._spent_ms - moves * INSTANT_MOVE_MS)
        return min(turn_ms, spare_ms / min(moves + 1, MOVES_TO_PLAN_FOR))
