"""Compiles the kernels in a child process, into a cache that later processes load in a second.

Until they are loaded, or if compiling fails, the same kernels run interpreted.
"""

import hashlib
import logging
import os
import platform
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from games.house.kernels import Program
from games.rules import grid
from web.child import run_in_child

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
        if compile_if_missing(self.program):
            try:
                self.kernels = _twins(self.program, _folder(self.program))
            except Exception:
                logger.exception("The search could not be loaded, so house-strong will be weaker.")


build = cache(Build)


def is_compiled(program: Program) -> bool:
    return (_folder(program) / "complete").exists()


def compile_if_missing(program: Program) -> bool:
    """Wait until the program is in the cache. False if that failed, which is logged."""
    try:
        if not is_compiled(program):
            # Games wait for the compiler, so it runs at normal priority, unlike other children.
            folder = _folder(program)
            run_in_child(_compile, program, folder, timeout=COMPILE_TIMEOUT, lane=None, niceness=0)
    except Exception:
        logger.exception("The search could not be compiled, so house-strong will be weaker.")
        return False
    return True


def _folder(program: Program) -> Path:
    return _cache_root() / f"{program.state.__name__.lower()}-{_version(program)}"


@cache
def _version(program: Program) -> str:
    """A digest of all that the machine code depends on, the same for every copy of a release."""
    from importlib.metadata import version

    modules = {sys.modules[entry.__module__] for entry in program.entries}
    packages = {Path(str(module.__file__)).parent for module in modules}
    here = Path(__file__).parent
    shared = ("kernels", "lanes", "layers", "transpositions", "compiler")
    sources = [here / f"{name}.py" for name in shared]
    sources += sorted(path for package in packages for path in package.glob("*.py"))
    texts = [path.read_bytes() for path in (Path(grid.__file__), *sources)]
    facts = (texts, sys.version, sys.platform, platform.machine(), version("numba"))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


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
