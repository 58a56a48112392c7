"""`inarow pbrain` and `pbrain-inarow`: the conversation on standard input and output."""

import argparse
import os
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from inarow_bot._process import UNREAD_LINE_LIMIT, lines_in

from games.pbrain.protocol import Brain, Line
from games.pbrain.search import Search

STDIN, STDOUT = 0, 1


def main(argv: list[str] | None = None) -> int:
    argparse.ArgumentParser(
        prog="inarow pbrain",
        description="Run house-strong as a Gomocup engine, on standard input and output, with no "
        "server or database. The program pbrain-inarow does the same.",
    ).parse_args(argv)
    # numpy would start a thread for each core, and the search uses none of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with suppress(BrokenPipeError):
            Brain(_lines(), _say, Search()).run()
    except KeyboardInterrupt:
        return 130
    return 0


def _lines() -> Iterator[Line]:
    """A thread notes when each line arrives, as a manager's clock runs while the engine loads."""
    unread: queue.Queue[Line | None] = queue.Queue(UNREAD_LINE_LIMIT)

    def read() -> None:
        with suppress(OSError):
            chunks = iter(partial(os.read, STDIN, 65536), b"")
            for text in lines_in(chain(chunks, [b"\n"])):
                unread.put(Line(text.strip(), time.monotonic()))
        unread.put(None)

    threading.Thread(target=read, daemon=True).start()
    return iter(unread.get, None)


def _say(line: str) -> None:
    os.write(STDOUT, f"{line}\n".encode("ascii", "replace"))
