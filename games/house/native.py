"""Gets compiled kernels ready in the background, so that no move ever waits for the compiler.

The first use on a machine compiles them in a child process, into a cache that later processes
load in about a second. Until then, or if that fails, the same kernels run interpreted.
"""

import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from games.child import run_in_child
from games.house.kernels import Program

COMPILE_TIMEOUT = 3600

logger = logging.getLogger(__name__)


class Build:
    """A program on its way to machine code. `kernels` is filled once it is there."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.kernels: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._thread = threading.Thread(target=self._load, daemon=True)
        self._thread.start()

    def ready(self, patience: float | None) -> bool:
        """Wait up to `patience` seconds (None: as long as it takes) for the compiled kernels."""
        self._thread.join(patience)
        return bool(self.kernels)

    def _load(self) -> None:
        try:
            folder = _cache_root() / f"{self.program.state.__name__.lower()}-{self._version()}"
            if not (folder / "complete").exists():
                run_in_child(_compile, self.program, folder, timeout=COMPILE_TIMEOUT, lane=None)
            self.kernels = _twins(self.program, folder)
        except Exception:
            logger.exception("The search could not be compiled, so house-strong will be weaker.")

    def _version(self) -> str:
        """numba notices a change to a kernel's own file, but not to the files of those it calls."""
        from importlib.metadata import version

        modules = {sys.modules[entry.__module__] for entry in self.program.entries}
        packages = {Path(str(module.__file__)).parent for module in modules}
        here = Path(__file__).parent
        sources = [here / name for name in ("kernels.py", "transpositions.py", "compiler.py")]
        sources += sorted(path for package in packages for path in package.glob("*.py"))
        stamps = [(str(path), path.stat().st_mtime, path.stat().st_size) for path in sources]
        facts = (stamps, sys.version, version("numba"))
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


build = cache(Build)


def _twins(program: Program, folder: Path) -> dict[Callable[..., Any], Callable[..., Any]]:
    from games.house.compiler import compiled

    return {entry: compiled(entry, program, folder) for entry in program.entries}


def _compile(program: Program, folder: Path) -> None:
    from filelock import FileLock

    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            # numba cannot link new code to a recursive function that it loaded from a cache.
            shutil.rmtree(folder, ignore_errors=True)
            _twins(program, folder)
            (folder / "complete").touch()


@cache
def _cache_root() -> Path:
    """The first writable of the user's cache, the data folder and a private temporary folder."""
    user = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    places = [Path(user, "inarow")] if Path(user).is_absolute() else []
    if data := os.environ.get("INAROW_DATA"):
        places.append(Path(data, "cache").absolute())
    for place in places:
        try:
            place.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=place).close()
        except OSError:
            continue
        return place
    return Path(tempfile.mkdtemp(prefix="inarow-"))
