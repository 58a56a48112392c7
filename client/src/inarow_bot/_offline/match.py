"""Games between bots on this machine. A fault takes a bot out of its game, as on the site."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

from inarow_bot import _rules as rules
from inarow_bot._gomocup.engine import Engine
from inarow_bot._gomocup.protocol import RULE_CODES
from inarow_bot._loading import NotFound
from inarow_bot._position import IllegalMove, Position, Resign, Variant
from inarow_bot._process import EngineError
from inarow_bot._programs.players import EnginePlayer, FunctionPlayer, Late, LinesPlayer, Player
from inarow_bot._programs.program import Program
from inarow_bot._wire import kaggle, think_ms_within
from inarow_bot._wire.state import game_json

ENGINE_MEMORY = 350 * 2**20
OPENING_ATTEMPTS = 200

Launcher = Callable[[int], Player]  # From a seed.


class Fault(NamedTuple):
    bot: int
    reason: str
    move_number: int
    detail: str
    stderr: Sequence[str]


class Played(NamedTuple):
    game: rules.Game
    bots: tuple[int, ...]  # By seat, after any swap.
    faults: list[Fault]


@dataclass(frozen=True)
class Match:
    slug: str
    variant: rules.Variant
    move_ms: int
    start_ms: int
    opening_stones: int
    seed: int

    def play(self, programs: Sequence[Program], games: int, stack: ExitStack) -> Iterator[Played]:
        """Each bot moves on one seat after each game, and the last fills any seats left over."""
        seats = self.variant.seats
        if len(programs) > seats:
            raise NotFound(f"{self.slug} has only {seats} seats, for {len(programs)} bots.")
        if self.opening_stones and self.variant.procedure:
            raise NotFound(
                f"{self.slug} has an opening procedure, so it takes no --opening-stones."
            )
        launchers = [self._launcher(program, stack) for program in programs]
        for number in range(games):
            bots = [min((seat - number) % seats, len(programs) - 1) for seat in range(seats)]
            yield self._play(self._opening(number // seats), bots, launchers, number)

    def _launcher(self, program: Program, stack: ExitStack) -> Launcher:
        if program.protocol == "gomocup":
            settings = {"max_memory": str(ENGINE_MEMORY)}
            engine = Engine(program.command_for(self.seed), list(RULE_CODES), settings)
            stack.callback(engine.close)
            variant = game_json(rules.Game(self.variant), slug=self.slug)["variant"]
            engine.start([Variant.from_json(variant)], processes=1)
            return lambda seed: EnginePlayer(engine)
        if program.protocol == "kaggle" and (reason := kaggle.beyond_the_protocol(self.variant)):
            raise NotFound(f"Cannot play {self.slug}: {reason} Try --variant connect4.")
        kind = LinesPlayer if program.protocol == "lines" else FunctionPlayer
        return lambda seed: kind(program, seed, self.start_ms / 1000)

    def _opening(self, round_number: int) -> rules.Game:
        """Random stones, the same until every bot has had every seat, with no win in one move."""
        chance = random.Random(f"{self.seed}:{round_number}")
        for _ in range(OPENING_ATTEMPTS):
            game = rules.Game(self.variant)
            while len(game.moves) < self.opening_stones and not game.outcome:
                game.play(*chance.choice(game.legal_moves()))
            if game.to_move is not None and not game.board.winning_cell(game.to_move):
                return game
        raise NotFound(f"{self.opening_stones} random stones decide {self.slug}. Take fewer.")

    def _play(
        self, game: rules.Game, bots: list[int], launchers: list[Launcher], number: int
    ) -> Played:
        chance, faults = random.Random(f"{self.seed}:game {number}"), []
        with ExitStack() as stack:
            players = []
            for bot in bots:
                players.append(launchers[bot](chance.getrandbits(31)))
                stack.callback(players[-1].close)
            while (seat := game.to_move) is not None:
                starting_seat = game.starting_seats[seat]
                player = players[starting_seat]
                try:
                    self._take_step(game, player, f"{self.seed}-{number}")
                except Resign:
                    game.drop_out(seat, "resignation")
                except (EngineError, IllegalMove) as error:
                    reason, detail = _reason_for(error), str(error)
                    move = len(game.move_list) + 1
                    faults.append(Fault(bots[starting_seat], reason, move, detail, player.close()))
                    game.drop_out(seat, reason)
        return Played(game, tuple(bots[first] for first in game.starting_seats), faults)

    def _take_step(self, game: rules.Game, player: Player, game_id: str) -> None:
        position = Position.from_json(game_json(game, game_id, self.slug))
        deadline = time.monotonic() + self.move_ms / 1000
        think_time = think_ms_within(self.move_ms) / 1000
        game.take(
            player.step(replace(position, think_time=think_time, deadline=deadline), deadline)
        )


def _reason_for(error: Exception) -> str:
    if isinstance(error, IllegalMove):
        return "illegal_move"
    return "timeout" if isinstance(error, Late) else "crash"
