"""A Gomocup engine for one game. The bridge waits and guesses; here its idleness can be seen."""

import re
from collections.abc import Iterable

from inarow_bot._gomocup import engine, protocol
from inarow_bot._gomocup.pace import SHARE_OF_THINK_TIME
from inarow_bot._gomocup.protocol import CHOICES, OK, POINT, stone_lines
from inarow_bot._gomocup.swap2 import reply_fits
from inarow_bot._position import Position
from inarow_bot._procedures import default_step

from games.rules import Game, Variant
from games.rules.values import Cell, Step
from hosting.bots.process import Silent
from hosting.bots.protocols import START_PATIENCE_MS, Protocol
from hosting.faults import Fault

_MOVE = re.compile(rf"(SUGGEST\s+)?{POINT}", re.IGNORECASE)
# How long an engine may go on working after its move before it is sent the next request anyway.
_WINDING_DOWN_MS = 5
# The share of the memory limit that an engine is told of. It counts only its own tables.
_SHARE_OF_MEMORY = 0.75


class GomocupProtocol(Protocol):
    practice_variant = "gomoku"

    @staticmethod
    def why_unplayable(variant: Variant) -> str | None:
        return engine.beyond_the_protocol(variant)  # type: ignore[arg-type]

    def greet(self, game: Game, seat: int) -> None:
        self._start_command = protocol.start_command(game.variant.width, game.variant.height)
        self._rule = f"INFO rule {protocol.RULE_CODES[game.variant.rule]}"
        # The stones on the engine's board, or None if they are not known.
        self._held: tuple[object, ...] | None = ()
        self._turn_ms = 0
        self._speaks_swap2 = game.variant.opening == "swap2"
        self._plan: tuple[Cell, ...] = ()
        self._send([self._start_command])

    def start(self, game: Game) -> None:
        while not OK.match(line := self.process.read()):
            self.process.log.add_line(line)
            if protocol.is_complaint(line):
                # The complaint may be about loading, with OK still to come.
                if not any(map(OK.match, self.process.read_until_idle())):
                    raise Fault("crash", f"The engine refused {self._start_command}: {line:.200}")
                break
        memory = int(self.process.memory_mb * _SHARE_OF_MEMORY) * 1024 * 1024
        settings = {
            "timeout_match": 0,
            "time_left": protocol.LARGEST_NUMBER,
            "max_memory": min(memory, protocol.LARGEST_NUMBER),
            "game_type": 1,
        }
        self._send([*(f"INFO {key} {value}" for key, value in settings.items()), self._rule])
        self.process.read_until_idle(START_PATIENCE_MS / 2)

    def step(self, game: Game, think_ms: float, limit_ms: float) -> Step:
        if self._plan and (planned := self._planned(game)):
            return planned
        if game.phase is None:
            return self._move(game, think_ms)
        position = Position.from_json(self._json(game))
        if self._speaks_swap2 and (position.step == "choose" or not position.moves):
            if step := self._swap2(game, position, think_ms):
                return step
            think_ms /= 3
        # The protocol has no words for other procedures, but the engine may suggest a cell.
        return default_step(position, lambda _: self._move(game, think_ms))

    def _move(self, game: Game, think_ms: float) -> Cell:
        stones = game.moves
        replied = bool(stones) and stones[-1].seat != game.to_move and not game.phase
        if replied and self._held == stones[:-1]:
            request = [f"TURN {stones[-1].col},{stones[-1].row}"]
        elif self._held == stones == ():
            request = ["BEGIN"]
        else:
            self._clear()
            position = Position.from_json(self._json(game))
            request = [self._rule, "BOARD", *stone_lines(position, owners=True), "DONE"]
        self._send([*self._limit(think_ms), *request])
        cell = self._read_move()
        self._held = None if game.phase else (*stones, (game.to_move, *cell))
        return cell

    def _read_move(self) -> Cell:
        unexpected = ""
        while True:
            try:
                line = self.process.read()
            except Silent:
                if unexpected:
                    raise Fault("illegal_move", f"{unexpected!r:.80} is not x,y.") from None
                raise
            if not (move := _MOVE.fullmatch(line)):
                self.process.log.add_line(line)
                if not line.upper().startswith(("MESSAGE", "DEBUG")):
                    unexpected = line
            elif move[1]:
                self._send([f"PLAY {move[2]},{move[3]}"])
            else:
                return int(move[3]), int(move[2])

    def _swap2(self, game: Game, position: Position, think_ms: float) -> Step | None:
        """One reply can stand for three steps, so the stones that it names become the plan."""
        # Rapfi drops each stone that is not written as under BOARD, with its owner.
        for owners in (False, True)[: 1 + bool(position.moves)]:
            self._clear()
            self._held = None
            block = ["SWAP2BOARD", *stone_lines(position, owners), "DONE"]
            # An engine that adds two stones may search once to decide that, and again to find them.
            self._send([*self._limit(think_ms / 4), self._rule, *block])
            replies = map(protocol.swap2_points, self.process.read_until_idle())
            points = next((points for points in replies if points is not None), None)
            if points is None:
                self._speaks_swap2 = False
                break
            if reply_fits(points, position):
                self._plan = (*position.moves, *points)
                return CHOICES[len(position.moves)][len(points)] or self._planned(game)
        return None

    def _planned(self, game: Game) -> Cell | None:
        placed = tuple(stone[1:] for stone in game.moves)
        if len(self._plan) <= len(placed) or self._plan[: len(placed)] != placed:
            self._plan = ()
            return None
        return self._plan[len(placed)]

    def _clear(self) -> None:
        if self._held != ():
            # Most engines that lack RESTART take a second START.
            for command in ("RESTART", self._start_command):
                self._send([command])
                if any(map(OK.match, self.process.read_until_idle())):
                    break
            self._turn_ms = 0

    def _limit(self, think_ms: float) -> list[str]:
        # The protocol's 0 means "move at once", but some engines read it as "keep your default".
        turn_ms = max(1, min(int(think_ms * SHARE_OF_THINK_TIME), protocol.LARGEST_NUMBER))
        known, self._turn_ms = self._turn_ms, turn_ms
        return [] if known == turn_ms else [f"INFO timeout_turn {turn_ms}"]

    def _send(self, lines: Iterable[str]) -> None:
        if self.process.threads > 1:
            # An engine that searches on a thread may print its move just before it listens again.
            self.process.read_until_idle(_WINDING_DOWN_MS)
        self.process.send("\n".join(lines) + "\n")
