"""Gets house-strong's searches compiled before any game needs them.

`python -m games.house.preparation` does it at once, as when an image is built.
"""

import logging
import sys
import threading
import time

from games.house import native
from games.house.engines.bitboard import BitboardEngine
from games.house.engines.pattern import PatternEngine
from games.house.engines.window import WindowEngine

PROGRAMS = (PatternEngine.program, WindowEngine.program, BitboardEngine.program)

logger = logging.getLogger("inarow.house")

compiling = threading.Event()


def compile_in_background() -> None:
    """Do nothing if the cache is complete. Otherwise `compiling` is set until it is."""
    if not all(map(native.is_compiled, PROGRAMS)):
        compiling.set()
        threading.Thread(target=compile_now, name="compiler", daemon=True).start()


def compile_now() -> bool:
    began = time.monotonic()
    logger.info(
        "Compiling house-strong's search, once, which takes a minute or two. Its games wait with "
        "their clocks stopped; all others can be played."
    )
    try:
        if compiled := all(map(native.compile_if_missing, PROGRAMS)):
            logger.info("house-strong is ready, after %.0f s.", time.monotonic() - began)
        return compiled
    finally:
        compiling.clear()


def load() -> None:
    """Wait until this process has loaded whatever is in the cache."""
    for program in filter(native.is_compiled, PROGRAMS):
        native.build(program).ready(None)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    sys.exit(not compile_now())
