"""An engine's warm processes, replaced when they fail, and what it has refused to play."""

import contextlib
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from inarow_bot._gomocup.protocol import RULE_CODES
from inarow_bot._gomocup.session import Session, Size
from inarow_bot._position import Position, Variant
from inarow_bot._process import EngineError

log = logging.getLogger("inarow_bot.engine")


class Refused(EngineError):
    """The engine does not take a variant's size or rule."""


class Pool:
    def __init__(self, command: Sequence[str], settings: Mapping[str, str]) -> None:
        self._command, self._settings = command, settings
        self._sessions: set[Session] = set()
        self._idle: list[Session] = []
        self._starting = Counter[Size]()
        self._changed = threading.Condition()
        self._closed = False
        # For each size and each (size, rule) that has been tried, why it was refused, or None.
        self._size_errors: dict[Size, str | None] = {}
        self._rule_errors: dict[tuple[Size, str], str | None] = {}
        self._trials: dict[tuple[Size, str], threading.Thread] = {}

    def fill(self, variant: Variant, processes: int) -> Session:
        """Have this many warm processes with the variant's board, and return one of them."""
        size = _size(variant)
        while len(fitting := [one for one in self._idle if one.size == size]) < processes:
            self.give_back(self._warm(variant))
        return fitting[0]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            sessions = list(self._sessions)
        for session in sessions:
            self.end(session)

    def refusal(self, variant: Variant) -> str | None:
        """Why the engine has refused this variant's size or rule, if it has."""
        size = _size(variant)
        return self._size_errors.get(size) or self._rule_errors.get((size, variant.rule))

    def try_out(self, variant: Variant) -> str | None:
        """As `refusal`, but first give the variant to a new process if it has not been tried."""
        size = _size(variant)
        if not self.refusal(variant) and (size, variant.rule) not in self._rule_errors:
            spare = any(session.size == size for session in list(self._sessions))
            with contextlib.suppress(Refused):
                (self.end if spare else self.give_back)(self._warm(variant))
        return self.refusal(variant)

    def try_out_until(self, variant: Variant, until: float) -> str | None:
        """As `try_out`, which goes on by itself after `until`, since other games may be waiting."""

        def try_out() -> None:
            try:
                self.try_out(variant)
            except EngineError as error:
                log.debug("%s", error)

        key = _size(variant), variant.rule
        with self._changed:
            if key not in self._trials or not self._trials[key].is_alive():
                self._trials[key] = threading.Thread(target=try_out, daemon=True)
                self._trials[key].start()
        self._trials[key].join(max(0, until - time.monotonic()))
        return self.refusal(variant)

    def borrow(self, position: Position) -> Session:
        """A process with a board of this size, by preference one that holds this game."""
        size = _size(position.variant)
        failures: list[EngineError] = []
        with self._changed:
            # A process lent after the deadline would answer too late and be busy for the next turn.
            while position.time_left:
                if fitting := [session for session in self._idle if session.size == size]:
                    session = max(fitting, key=lambda s: s.game_id == position.game_id)
                    self._idle.remove(session)
                    return session
                if failures:
                    raise failures[0]
                if not self._starting[size]:
                    failures = self._prepare(size, lambda: self._open(position.variant))
                self._changed.wait(min(position.time_left, 60))
        raise EngineError("The engine was not ready in time.")

    def give_back(self, session: Session) -> None:
        with self._changed:
            self._idle.append(session)
            self._changed.notify_all()

    def recover(self, session: Session, variant: Variant) -> None:
        """Take back a process that has not answered, or replace it unless it was only late."""

        def recovered() -> Session:
            with contextlib.suppress(EngineError):
                if session.catch_up():
                    return session
            self.end(session, grace=0)
            return self._warm(variant)

        self._prepare(session.size, recovered)

    def end(self, session: Session, grace: float = 1) -> None:
        session.process.end(grace)
        with self._changed:
            self._sessions.discard(session)

    def _check_rule(self, variant: Variant, complaints: list[str]) -> None:
        """Raise `Refused` if a new process's complaints in its first search are about the rule."""
        key = _size(variant), variant.rule
        if key not in self._rule_errors:
            self._rule_errors[key] = self._rule_error(variant, complaints) if complaints else None
        if reason := self._rule_errors[key]:
            raise Refused(reason)

    def _rule_error(self, variant: Variant, complaints: list[str]) -> str | None:
        """An ERROR may be about any line, so see whether it stays when only the rule is changed."""
        # An engine that knows no `rule` setting complains of every value and plays freestyle. So
        # freestyle is compared with other rules, and each other rule with sending none.
        others = [""] if RULE_CODES[variant.rule] else [RULE_CODES["exact"], RULE_CODES["renju"]]
        for other in others:
            session = self._open(variant, rule=str(other))
            with contextlib.suppress(EngineError):
                session.warm_up(variant)
            self.end(session, grace=0)
            if len(session.complaints) < len(complaints):
                new = [line for line in complaints if line not in session.complaints]
                return f"the engine refuses the {variant.rule} rule ({(new or complaints)[0]})."
        return None

    def _open(self, variant: Variant, **settings: str) -> Session:
        size = _size(variant)
        with self._changed:
            if self._closed:
                raise EngineError("The bridge has stopped.")
            session = Session(self._command, {**self._settings, **settings}, size)
            self._sessions.add(session)
        try:
            complaint = session.start()
        except EngineError:
            self.end(session, grace=0)
            raise
        if complaint is None:
            self._size_errors[size] = None
            return session
        self.end(session)
        reason = f"the engine takes no {size[0]}x{size[1]} board ({complaint})."
        # A size that it took before stays accepted: this was a passing failure.
        if self._size_errors.setdefault(size, reason) is None:
            raise EngineError(f"The engine did not start: {complaint}")
        raise Refused(reason)

    def _warm(self, variant: Variant) -> Session:
        session = self._open(variant)
        try:
            cleared = session.warm_up(variant)
            self._check_rule(variant, session.complaints)
        except EngineError:
            self.end(session, grace=0)
            if session.complaints:  # It may have said ERROR in place of a move.
                self._check_rule(variant, session.complaints)
            raise
        if cleared:
            return session
        self.end(session, grace=0)
        return self._open(variant)

    def _prepare(self, size: Size, make: Callable[[], Session]) -> list[EngineError]:
        """Get a process ready on a thread, as that can outlast a turn. A failure joins the list."""
        failures: list[EngineError] = []

        def prepare() -> None:
            try:
                self.give_back(make())
            except EngineError as error:
                failures.append(error)
                log.debug("%s", error)
            finally:
                with self._changed:
                    self._starting[size] -= 1
                    self._changed.notify_all()

        with self._changed:
            self._starting[size] += 1
        threading.Thread(target=prepare, daemon=True).start()
        return failures


def _size(variant: Variant) -> Size:
    return variant.width, variant.height
