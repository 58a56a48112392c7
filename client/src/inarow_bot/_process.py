"""A bot's process: writing and reading lines, and stopping it with all its children."""

import contextlib
import logging
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

log = logging.getLogger("inarow_bot.engine")

LINE_LIMIT = 2000
UNREAD_LINE_LIMIT = 10_000
STDERR_LINES_KEPT = 20


class EngineError(Exception):
    """A bot's program cannot be built or started, has stopped, or does not answer."""


def find_program(name: str) -> Path:
    if program := shutil.which(name):
        return Path(program).absolute()
    cause = "is not executable" if Path(name).is_file() else "was not found"
    hint = f" Try ./{name}" if shutil.which(f"./{name}") else ""
    raise EngineError(f"The program {name} {cause}.{hint}")


class Process:
    """Each pipe has a thread, so that no call blocks on a program that neither reads nor ends."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        inherited = {key: value for key, value in os.environ.items() if key != "INAROW_TOKEN"}
        try:
            self._child = subprocess.Popen(
                [str(find_program(command[0])), *command[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                env={**inherited, **(variables or {})},
                start_new_session=True,  # Ctrl-C is for this process, which then ends the child.
            )
        except OSError as error:
            raise EngineError(f"Cannot start {command[0]}: {error.strerror}.") from None
        self._ended = False
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._unwritten: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._stderr: deque[str] = deque(maxlen=STDERR_LINES_KEPT)
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()
        for job in (self._read_stdout, self._write_stdin):
            threading.Thread(target=job, daemon=True).start()

    @property
    def stderr(self) -> list[str]:
        """The last lines that it wrote there."""
        return list(self._stderr.copy())

    def write(self, text: str) -> None:
        self._unwritten.put(text.encode())

    def close_input(self) -> None:
        self._unwritten.put(None)

    def read(self, until: float) -> str | None:
        """The next line, or None if there is none by `until`."""
        try:
            line = self._lines.get(timeout=min(max(0, until - time.monotonic()), 86_400))
        except queue.Empty:
            return None
        if line is None:
            self._lines.put(None)
            raise self._exit_error()
        return line

    def discard_unread(self) -> None:
        for _ in range(self._lines.qsize()):
            self.read(until=0)

    def end(self, grace: float) -> None:
        """Kill it, unless it exits within `grace` seconds."""
        if self._ended:
            return
        self._ended = True
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        finally:
            if sys.platform != "win32":  # Kill the group, as the command may be a wrapper script.
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._child.kill()
            self._child.wait()
            self.close_input()
        self._stderr_reader.join(0.1)

    def _is_chatter(self, line: str) -> bool:
        """Whether the protocol says that this line is no answer."""
        return False

    def _exit_error(self) -> EngineError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(0.1)
        self._stderr_reader.join(0.1)
        said = f" It last said: {self.stderr[-1].strip()}" if self._stderr else ""
        status = self._child.returncode
        how = "closed its output" if status is None else f"stopped (exit status {status})"
        return EngineError(f"The program {how}.{said}")

    def _write_stdin(self) -> None:
        assert self._child.stdin
        # A write fails only if the program has gone, which the next read reports.
        with contextlib.suppress(OSError), self._child.stdin as stdin:
            while (data := self._unwritten.get()) is not None:
                while data:
                    data = data[stdin.write(data) :]

    def _read_stdout(self) -> None:
        for line in map(str.strip, _lines_of(self._child.stdout)):
            log.debug("< %s", line)
            if not self._is_chatter(line) and self._lines.qsize() < UNREAD_LINE_LIMIT:
                self._lines.put(line)
        self._lines.put(None)

    def _read_stderr(self) -> None:
        for line in _lines_of(self._child.stderr):
            log.debug("stderr: %s", line)
            self._stderr.append(line)


def _lines_of(stream: IO[bytes] | None) -> Iterator[str]:
    assert stream
    with stream:
        yield from lines_in(iter(partial(stream.read, 65536), b""))


def lines_in(chunks: Iterable[bytes]) -> Iterator[str]:
    """Lines ended by CR LF, LF or a lone CR, in any encoding, cut to length."""
    pending = b""
    for chunk in chunks:
        *complete, pending = re.split(rb"[\r\n]", pending + chunk)
        pending = pending[:LINE_LIMIT]
        for raw in complete:
            text = raw[:LINE_LIMIT].decode("utf-8-sig", errors="replace").replace("\t", " ")
            if line := "".join(filter(str.isprintable, text)).rstrip():
                yield line
