"""An exact answer to "can the attacker win within n moves of their own?".

A move is left out only where that provably changes nothing:

- Against a winning cell, only that cell is tried.
- An attacker with two or three moves left must play in a window that they can fill in time.
- If the attacker would win after a pass, the defender tries only that proof's zone: the cells
  that it uses, and those that could give the defender a four on the way. This is Thomsen's
  relevance zone. Where a proof leans on a foul or a false three, its zone is the whole board.

Under gravity, and on a crowded renju board, having to move can hurt. There only the first holds.
"""

from collections.abc import Iterator
from typing import NamedTuple

from games.rules import Game
from games.rules.lines import BLACK
from games.rules.values import Cell
from study.puzzles.threats import FIVE, FOUR, THREE, Threats, each


class OutOfNodes(Exception):
    """The search gave up. Its solver cannot be used again."""


class _Win(NamedTuple):
    length: int  # The least number of the attacker's moves.
    move: int
    # The win holds after any `spare` more defending stones, if none of them is in the zone.
    zone: int
    spare: int


class Solver:
    """Searches for wins of `attacker`, whoever is on turn. It never changes the game."""

    def __init__(self, game: Game, attacker: int, nodes: int) -> None:
        self.nodes = nodes
        self._threats = threats = Threats(game)
        self._attacker, self._defender = attacker, 1 - attacker
        self._attacking = game.to_move == attacker
        crowded = 2 * threats.empty.bit_count() < threats.board.bit_count()
        self._prunes = not (threats.gravity or (threats.has_fouls and crowded))
        self._sets_traps = threats.has_fouls and attacker != BLACK
        self._wins: dict[tuple[int, int], _Win] = {}
        self._no_win_within: dict[tuple[int, int], int] = {}

    def play(self, cell: Cell) -> None:
        """Go on by a legal move that does not end the game."""
        self._threats.place(self._threats.number(cell), self._mover)
        self._attacking = not self._attacking

    def take_back(self, cell: Cell) -> None:
        self._attacking = not self._attacking
        self._threats.lift(self._threats.number(cell), self._mover)

    def skip_turn(self) -> None:
        self._attacking = not self._attacking

    @property
    def _mover(self) -> int:
        return self._attacker if self._attacking else self._defender

    def length(self, most: int) -> int | None:
        """The least number of further moves in which the attacker wins, if `most` are enough."""
        if self._attacking:
            win = self._attack(most, 0)
            return win.length if win else None
        return next((n for n in range(1, most + 1) if self._defend(n, 0) is not None), None)

    def best_move(self, length: int) -> Cell:
        """Where `length` is what `length()` gave: a quickest attack, or a most stubborn defence."""
        if self._attacking:
            win = self._attack(length, 0)
            assert win is not None
            return self._threats.cell(win.move)
        defence = self.defence(length - 1)
        assert defence is not None
        return defence

    def defence(self, n: int, preferred: Cell | None = None) -> Cell | None:
        """For the defender on turn: a move after which the attacker has no win within n."""
        threats = self._threats
        first = 0 if preferred is None else 1 << threats.number(preferred)
        fives = threats.of(self._defender, FIVE), threats.of(self._attacker, FIVE)
        for move in self._legal(self._defender, first, *fives, *self._defences()):
            if fives[0] >> move & 1 or self._after_defence(move, n, 0) is None:
                return threats.cell(move)
        return None

    def line(self, length: int) -> list[Cell]:
        """The best moves of both sides, up to the winning one."""
        line = []
        while True:
            line.append(self.best_move(length))
            length -= self._attacking
            if not length:
                break
            self.play(line[-1])
        for cell in reversed(line[:-1]):
            self.take_back(cell)
        return line

    def _attack(self, most: int, spare: int) -> _Win | None:
        threats, attacker = self._threats, self._attacker
        open_cells = threats.open_cells()
        if most < 1:
            return None
        if fives := threats.of(attacker, FIVE) & open_cells:
            return _Win(1, fives.bit_length() - 1, fives, spare)
        blocks = threats.of(self._defender, FIVE) & open_cells
        if most < 2 or blocks & blocks - 1:
            return None
        key = threats.stones[0], threats.stones[1]
        if (known := self._wins.get(key)) and known.spare >= spare:
            return known if known.length <= most else None
        for length in range(self._no_win_within.get(key, 1) + 1, most + 1):
            for move in self._legal(attacker, *([blocks] if blocks else self._attacks(length))):
                self._count()
                threats.place(move, attacker)
                zone = self._defend(length - 1, spare)
                threats.lift(move, attacker)
                if zone is not None:
                    self._wins[key] = _Win(length, move, zone | self._zone(move, spare), spare)
                    return self._wins[key]
            self._no_win_within[key] = length
        return None

    def _attacks(self, length: int) -> list[int]:
        """All the moves that can begin a win of just this length, the likeliest first."""
        threats, attacker = self._threats, self._attacker
        fours, threes = threats.of(attacker, FOUR), threats.of(attacker, THREE)
        if length == 2 and not threats.gravity:
            # White wins with a single four if Black may not block it.
            return [threats.forks(attacker) if self._prunes and not self._sets_traps else fours]
        crossings = threats.crossings(attacker, THREE)
        likely = [fours & crossings, fours, crossings, threes]
        # Any other move leaves two moves to win with, which were as good before it. The exception
        # is a move that makes or unmakes a foul on a cell where they would be played or blocked.
        if length == 3 and self._prunes and not self._has_fouls_among(fours):
            return likely
        return [*likely, threats.board]

    def _has_fouls_among(self, cells: int) -> bool:
        threats = self._threats
        return threats.has_fouls and any(
            threats.is_delicate(cell) or threats.is_foul(cell, BLACK) for cell in each(cells)
        )

    def _zone(self, move: int, spare: int) -> int:
        """Where `spare` defending stones could bar this attacking move, or make a winning cell."""
        threats = self._threats
        if spare > THREE or (self._attacker == BLACK and threats.is_delicate(move)):
            return threats.board
        return 1 << move | threats.of(self._defender, spare)

    def _defend(self, n: int, spare: int) -> int | None:
        """The zone of a proof that every defence loses within n moves; None if one does not."""
        threats, attacker, defender = self._threats, self._attacker, self._defender
        open_cells = threats.open_cells()
        if threats.of(defender, FIVE) & open_cells:
            return None
        if fives := threats.of(attacker, FIVE) & open_cells:
            return self._block(fives, n, spare)
        if self._prunes and n <= 2 and (n == 1 or not self._attacks(2)[0]):
            return None  # A defending stone gives the attacker no new cell to win with.
        zone, relevant, tried = 0, threats.board, 0
        for move in self._legal(defender, *self._defences()):
            if not relevant >> move & 1:
                continue
            if (win := self._after_defence(move, n, spare)) is None:
                return None
            zone, tried = zone | win.zone, tried | 1 << move
            # Mostly the first defence holds, so the pass is tried only after it.
            if tried == 1 << move and self._prunes and (win := self._attack(n, spare + 1)):
                relevant = win.zone
        if not tried:
            return None  # With no legal move, the game is drawn.
        # Further black stones can make a foul legal, and that defence was not tried.
        return threats.board if relevant & open_cells & ~tried else zone | relevant

    def _block(self, fives: int, n: int, spare: int) -> int | None:
        threats, defender = self._threats, self._defender
        if next(self._legal(defender, fives), None) is None:
            has_a_move = next(self._legal(defender, threats.board), None) is not None
            return threats.board if has_a_move else None
        if fives & fives - 1:
            return fives
        win = self._after_defence(fives.bit_length() - 1, n, spare)
        return win.zone | fives if win else None

    def _defences(self) -> list[int]:
        """Every cell, the likeliest defences first."""
        threats, attacker, defender = self._threats, self._attacker, self._defender
        fours, crossings = threats.of(attacker, FOUR), threats.crossings(attacker, THREE)
        return [
            *(threats.forks(defender), threats.of(defender, FOUR), threats.forks(attacker)),
            *(fours & crossings, fours, crossings, threats.of(attacker, THREE), threats.board),
        ]

    def _after_defence(self, move: int, n: int, spare: int) -> _Win | None:
        self._count()
        self._threats.place(move, self._defender)
        win = self._attack(n, spare)
        self._threats.lift(move, self._defender)
        return win

    def _legal(self, seat: int, *groups: int) -> Iterator[int]:
        """The groups' legal cells in order, each once."""
        threats = self._threats
        left = threats.open_cells()
        for group in groups:
            for cell in each(group & left):
                if not threats.is_foul(cell, seat):
                    yield cell
            left &= ~group

    def _count(self) -> None:
        self.nodes -= 1
        if self.nodes < 0:
            raise OutOfNodes


class FoursOnly(Solver):
    """Attacks with nothing but fours. It is far quicker, and misses every other win."""

    def _attacks(self, length: int) -> list[int]:
        return super()._attacks(2) if length == 2 else [self._threats.of(self._attacker, FOUR)]
