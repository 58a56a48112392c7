"""Run pure functions in child processes, so that long computing never holds this process's GIL.

Children are fresh interpreters without Django. They are kept between calls, with whatever their
modules have cached, and each lane has its own, so a lane's imports stay warm and stay its own.

pebble and loky do not fit. With both, a busy child outlives a killed parent, and their semaphores
leak. loky cannot time out one call. pebble starts a time-out only once the child has answered,
measures it by the wall clock, which may step, and has a fixed number of children.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

NICENESS = 10

_BOOT = "import sys; sys.path[:] = sys.argv[3:]; from web.child_loop import serve; serve()"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


class ChildFailed(RuntimeError):
    """The child process ended without an answer."""


class ChildTimeout(ChildFailed, TimeoutError):
    """The child ran out of time and was killed."""


class Child:
    def __init__(self, niceness: int = NICENESS) -> None:
        self.idle_since, self.stopped, self.niceness = 0.0, False, niceness
        # Nothing is ever written to the lifeline: the child dies when its far end closes.
        theirs, self.lifeline = os.pipe()
        shared = [theirs] if sys.platform == "linux" else []
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, str(theirs), str(niceness), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=shared,
                env=os.environ | _ONE_THREAD,
                # Outside the terminal's process group, Ctrl-C reaches only the parent. A new
                # session would do that too, but Linux schedules sessions alike, niced or not.
                process_group=0 if os.name == "posix" else None,
            )
        finally:
            os.close(theirs)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def give_way(self, niceness: int) -> None:
        """Become this nice, if it is less so. There is no way back without privileges."""
        if niceness > self.niceness and sys.platform != "win32":
            ours = os.getpriority(os.PRIO_PROCESS, 0)
            with suppress(ProcessLookupError):  # The next call reports a child that has died.
                os.setpriority(os.PRIO_PROCESS, self.process.pid, ours + niceness)
            self.niceness = niceness

    def run(self, func: Callable[..., T], *args: Any, timeout: float) -> T:
        """As `run_in_child`. A child that gives no answer is stopped."""
        request = pickle.dumps((func, args))
        try:
            answer = self._call(request, timeout)
        except BaseException:
            self.stop()
            raise
        succeeded, value = pickle.loads(answer)
        if not succeeded:
            raise value
        return value

    def _call(self, request: bytes, timeout: float) -> bytes:
        assert self.process.stdin and self.process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self.process.kill()

        timer = threading.Timer(timeout, expire)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            if expired.is_set():
                raise ChildTimeout(f"No answer within {timeout:g} s.") from None
            raise ChildFailed("The child process died.") from error
        finally:
            timer.cancel()
            timer.join()
            if expired.is_set():
                self.process.wait()

    def stop(self) -> None:
        if self.stopped:
            return
        self.stopped = True
        self.process.kill()
        with suppress(OSError):
            self.process.__exit__(None, None, None)
        self.process.wait()
        os.close(self.lifeline)


_idle: defaultdict[str, list[Child]] = defaultdict(list)
_lock = threading.Lock()


def run_in_child(
    func: Callable[..., T], *args: Any, timeout: float, lane: str | None, niceness: int = NICENESS
) -> T:
    """Return `func(*args)` or raise what it raised. `func` must be importable by its name.

    `timeout` is in seconds and includes starting a child if the lane has none idle. Callers never
    wait for one another: a lane has as many children as it has had calls at once.
    With no lane, the child serves this call alone.
    """
    child = Child(niceness) if lane is None else take(lane, niceness)
    try:
        return child.run(func, *args, timeout=timeout)
    finally:
        if lane is None:
            child.stop()
        else:
            put_back(lane, child)


def warm_up(func: Callable[[], object], timeout: float, lane: str) -> None:
    """If the lane has no idle child, start one and have it run `func`."""
    with _lock:
        if any(child.alive for child in _idle[lane]):
            return
    run_in_child(func, timeout=timeout, lane=lane)


def take(lane: str, niceness: int = NICENESS) -> Child:
    """A child for several calls that share its state. Give it to `put_back`, or stop it."""
    with _lock:
        while _idle[lane]:
            child = _idle[lane].pop()
            if child.alive:
                child.give_way(niceness)
                return child
            child.stop()
    return Child(niceness)


def put_back(lane: str, child: Child) -> None:
    if not child.stopped:
        child.idle_since = time.monotonic()
        with _lock:
            _idle[lane].append(child)


@atexit.register
def stop_children(idle_seconds: float = 0) -> None:
    """End the children that have been idle this long. Busy ones die with this process."""
    with _lock:
        for children in _idle.values():
            while children and children[0].idle_since <= time.monotonic() - idle_seconds:
                children.pop(0).stop()
