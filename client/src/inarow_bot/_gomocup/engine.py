"""A Gomocup engine as a bot's two functions."""

import logging
import time
from collections.abc import Mapping, Sequence

from inarow_bot._gomocup.pool import Pool, Refused
from inarow_bot._gomocup.protocol import RULE_CODES
from inarow_bot._gomocup.session import second_try
from inarow_bot._gomocup.swap2 import Swap2
from inarow_bot._position import Cell, IllegalMove, Position, Resign, Step, Variant, legal_cell
from inarow_bot._process import EngineError

log = logging.getLogger("inarow_bot.engine")

# Tried in order when no variant is named. The protocol guarantees only 20x20.
USUAL_SIZES = (15, 20)
VERSION_LIMIT = 32


class Engine:
    def __init__(
        self, command: Sequence[str], rules: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        self.version: str | None = None
        self._program, self._rules = command[0], rules
        self._pool = Pool(command, settings)
        self._swap2 = Swap2(self._pool)
        self._warned: set[str] = set()

    def start(self, variants: Sequence[Variant], processes: int) -> None:
        """Start and warm the processes, or say why the engine cannot play one of `variants`."""
        usual = [Variant("", size, size, 5, self._rules[0]) for size in USUAL_SIZES]
        for variant in variants:
            if reason := self.why_unplayable(variant):
                raise EngineError(f"Cannot play {variant.slug}: {reason}")
        if not variants:
            variants = [next((v for v in usual if not self.why_unplayable(v)), usual[-1])]
            if reason := self.why_unplayable(variants[0]):
                raise EngineError(f"Cannot play: {reason}")
        sessions = [self._pool.fill(variant, processes) for variant in variants]
        about = sessions[0].about()
        if about.get("version"):
            version = f"{about.get('name', '')} {about['version']}"
            if len(version) > VERSION_LIMIT:  # Rapfi adds its compiler and processor, in brackets.
                version = version.partition(" (")[0]
            self.version = version[:VERSION_LIMIT].strip()
        for variant in variants:
            self._swap2.try_out(variant)
        log.info("Engine ready: %s", self.version or about.get("name") or self._program)

    def close(self) -> None:
        self._pool.close()

    def why_unplayable(self, variant: Variant) -> str | None:
        """Why the engine should not be given games of this variant, if there is a reason."""
        if reason := beyond_the_protocol(variant):
            return reason
        if variant.rule not in self._rules:
            # An engine may ignore a rule in silence, so only its owner can say that it knows one.
            return f"if the engine knows the {variant.rule} rule, say so with --rules."
        return self._pool.try_out(variant)

    def choose_opening(self, position: Position) -> Step | None:
        """The engine's step in Swap2. The protocol has no words for the other procedures."""
        self._resign_if_unplayable(position.variant)
        return self._swap2.step(position)

    def __call__(self, position: Position) -> Cell:
        variant = position.variant
        think_until = time.monotonic() + position.think_time
        self._resign_if_unplayable(variant)
        if variant.rule not in self._rules and variant.rule not in self._warned:
            self._warned.add(variant.rule)
            log.warning("Playing %s, which --rules does not list for this engine.", variant.rule)
        try:
            return self._swap2.planned(position) or self._ask_twice(position, think_until)
        except Refused as error:
            raise Resign(f"Cannot play {variant.slug}: {error}") from None

    def _resign_if_unplayable(self, variant: Variant) -> None:
        if reason := beyond_the_protocol(variant) or self._pool.refusal(variant):
            raise Resign(f"Cannot play {variant.slug}: {reason}")

    def _ask_twice(self, position: Position, think_until: float) -> Cell:
        try:
            return self._ask(position, think_until)
        except (EngineError, IllegalMove) as error:
            # An engine cannot be told which cells a procedure allows, so it would answer the same.
            if isinstance(error, Refused) or position.step or not position.time_left:
                raise
            log.warning("Game %s: %s Asking once more.", position.game_id, error)
            return self._ask(position, second_try(position, think_until))

    def _ask(self, position: Position, think_until: float) -> Cell:
        pool = self._pool
        session = pool.borrow(position)
        try:
            row, col = session.move(position, think_until)
        except EngineError:
            if position.time_left:
                pool.end(session, grace=0)
            else:
                pool.recover(session, position.variant)
            raise
        usable = True
        try:
            # An organiser may have seated the engine under a rule that has not been tried.
            if session.complaints and (reason := pool.try_out_until(position.variant, think_until)):
                raise Refused(reason)
            return legal_cell(position, (row, col))
        except IllegalMove as error:
            # The engine's board may differ from ours, so the next request sends all the stones.
            session.game_id = ""
            usable = bool(session.restarts) or (row, col) in position.forbidden
            raise IllegalMove(f"The engine answered {col},{row}: (row, col) {error}.") from None
        finally:
            if usable:
                pool.give_back(session)
            else:
                pool.end(session, grace=0)


def beyond_the_protocol(variant: Variant) -> str | None:
    plain = variant.seats == 2 and variant.stones_per_turn == 1 and not variant.gravity
    if plain and variant.k == 5 and variant.rule in RULE_CODES:
        return None
    return "the Gomocup protocol has only five in a row, two players, one stone a turn, no gravity."
