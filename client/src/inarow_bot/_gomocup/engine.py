"""A Gomocup engine as a move function: a pool of warm processes, replaced when they fail."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence

from inarow_bot._gomocup.process import EngineError
from inarow_bot._gomocup.session import RULE_CODES, START_SECONDS, Session
from inarow_bot._position import Cell, IllegalMove, Position, Resign, Variant, legal_cell

log = logging.getLogger("inarow_bot.engine")

# The usual size, then the only one that the protocol guarantees.
USUAL_SIZES = (15, 20)
VERSION_LIMIT = 32


class Engine:
    def __init__(
        self, command: Sequence[str], rules: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        self.version: str | None = None
        self._command, self._rules, self._settings = command, rules, settings
        self._sessions: set[Session] = set()
        self._idle: list[Session | None] = []
        """None stands for a process that has yet to be started."""
        self._changed = threading.Condition()
        self._closed = False
        self._size_objections: dict[tuple[int, int], str | None] = {}
        self._warned: set[str] = set()

    def start(self, variants: Sequence[Variant], processes: int) -> None:
        """Start and warm the processes, or say why the engine cannot play one of `variants`."""
        for variant in variants:
            if objection := self.objection(variant):
                raise EngineError(f"Cannot play {variant.slug}: {objection}")
        usual = [Variant("", size, size, 5, self._rules[0]) for size in USUAL_SIZES]
        sessions = [self._warm(variants[:1] or usual) for _ in range(processes)]
        self._idle.extend(sessions)
        about = sessions[0].about()
        if about.get("version"):
            self.version = f"{about.get('name', '')} {about['version']}"[:VERSION_LIMIT].strip()
        log.info("Engine ready: %s", self.version or about.get("name") or self._command[0])

    def close(self) -> None:
        with self._changed:
            self._closed = True
            sessions = list(self._sessions)
        for session in sessions:
            self._end(session)

    def objection(self, variant: Variant) -> str | None:
        """Why the engine should not be given games of this variant, if there is a reason."""
        if objection := _beyond_the_protocol(variant):
            return objection
        if variant.rule not in self._rules:
            # Nothing in the protocol acknowledges a rule, so the engine cannot be asked.
            return f"if the engine knows the {variant.rule} rule, say so with --rules."
        size = (variant.width, variant.height)
        if size not in self._size_objections:
            session = self._open()
            try:
                self._set_size(session, variant)
            finally:
                self._end(session)
        return self._size_objections[size]

    def __call__(self, position: Position) -> Cell:
        variant = position.variant
        think_until = time.monotonic() + position.think_time
        size = (variant.width, variant.height)
        if objection := _beyond_the_protocol(variant) or self._size_objections.get(size):
            raise Resign(f"Cannot play {variant.slug}: {objection}")
        if variant.rule not in self._rules and variant.rule not in self._warned:
            self._warned.add(variant.rule)
            log.warning("Playing %s, which --rules does not list for this engine.", variant.rule)
        try:
            return self._ask(position, think_until)
        except (EngineError, IllegalMove) as error:
            if not position.time_left:
                raise
            log.warning("Game %s: %s Asking once more.", position.game_id, error)
            spare = min(position.think_time, position.time_left / 2)
            return self._ask(position, max(think_until, time.monotonic() + spare))

    def _ask(self, position: Position, think_until: float) -> Cell:
        variant = position.variant
        session = self._borrow(position)
        try:
            session = session or self._open()
            resized = session.size != (variant.width, variant.height)
            if resized and (objection := self._set_size(session, variant)):
                raise Resign(f"Cannot play {variant.slug}: {objection}")
            row, col = session.move(position, think_until)
            try:
                return legal_cell(position, (row, col))
            except IllegalMove as error:
                session.game_id = ""
                raise IllegalMove(f"The engine answered {col},{row}: (row, col) {error}.") from None
        except EngineError:
            if session:
                self._end(session, grace=0)
            session = None
            raise
        finally:
            if session and session.trusted:
                self._give_back(session)
            elif session is None and position.time_left:
                self._give_back(None)  # It is asked again now, with no time for a warm-up.
            else:
                threading.Thread(target=self._replace, args=(session, variant), daemon=True).start()

    def _set_size(self, session: Session, variant: Variant) -> str | None:
        width, height = variant.width, variant.height
        until = time.monotonic() + START_SECONDS
        if width != height and session.size is None:
            # Silence after RECTSTART means "no" only from an engine that has finished loading.
            session.clear(USUAL_SIZES[-1], USUAL_SIZES[-1], until)
        objection = None
        if not session.clear(width, height, until):
            objection = f"the engine takes no {width}x{height} board ({session.complaint})."
            if self._size_objections.get((width, height), "") is None:  # It did before.
                raise EngineError(f"The engine took no new board: {session.complaint}")
        self._size_objections[width, height] = objection
        return objection

    def _warm(self, candidates: Sequence[Variant]) -> Session:
        objection = None
        for variant in candidates:
            session = self._open()
            try:
                if not (objection := self._set_size(session, variant)):
                    session.warm_up(variant)
                    return session
            except EngineError:
                self._end(session, grace=0)
                raise
            self._end(session)
        raise EngineError(f"Cannot play: {objection}")

    def _replace(self, old: Session | None, variant: Variant) -> None:
        """Warm a new process while the opponent thinks."""
        new = None
        try:
            if old:
                self._end(old, grace=0)
            new = self._warm([variant])
            if old:
                new.pause, new.patience = old.pause, old.patience
        except EngineError as error:
            if not self._closed:
                log.warning("%s", error)
        finally:
            self._give_back(new)

    def _borrow(self, position: Position) -> Session | None:
        """An idle process, by preference the one that holds this game already."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._idle, min(position.time_left, 86_400)):
                raise EngineError("The engine is still starting again.")
            holding = (s for s in self._idle if s and s.game_id == position.game_id)
            session = next(holding, self._idle[0])
            self._idle.remove(session)
            return session

    def _give_back(self, session: Session | None) -> None:
        with self._changed:
            self._idle.append(session)
            self._changed.notify()

    def _open(self) -> Session:
        with self._changed:
            if self._closed:
                raise EngineError("The bridge has stopped.")
            session = Session(self._command, self._settings)
            self._sessions.add(session)
            return session

    def _end(self, session: Session, grace: float = 1) -> None:
        session.process.end(grace)
        with self._changed:
            self._sessions.discard(session)


def _beyond_the_protocol(variant: Variant) -> str | None:
    plain = variant.seats == 2 and variant.stones_per_turn == 1 and not variant.gravity
    if plain and variant.k == 5 and variant.rule in RULE_CODES:
        return None
    return "the Gomocup protocol has only five in a row, two players, one stone a turn, no gravity."
