"""Building a source in the sandbox, and keeping the result on this machine's disk."""

import compileall
import hashlib
import io
import os
import py_compile
import shutil
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from inarow_bot._languages.table import Language

from hosting.faults import BadSource, BuildFailed, SiteTrouble
from hosting.sandbox import probe, usage
from hosting.sandbox.box import Box, Limits, scratch
from hosting.sandbox.toolchains import is_installed, tools_of
from hosting.sandbox.view import HOME, PACKAGES, bind, view_for
from hosting.sources.archives import MB, check_tree, safe_path
from hosting.sources.source import Source
from web.client_source import CLIENT_SOURCE

LIMITS = Limits(memory_mb=1024, scratch_mb=256, tasks=128, may_fork=True)
CPU_SECONDS = 20
ASLEEP_SECONDS = 10
# A build that is within both limits after this long has been starved of the processor.
WALL_SECONDS = 600
MOST_RESULT_BYTES = 128 * MB
MOST_RESULT_FILES = 10_000
_TICK_MS = 50
# The sources come in and the result goes out as a tar, so the build can write to no real disk.
# The first byte says that the sandbox is set up. Whatever the build left running is killed before
# its files are read.
_SCRIPT = """printf . && tar -xf - && sh -c "$1" </dev/null >&2 || exit 1
kill -9 -1 2>/dev/null
command -v -- "$2" >/dev/null || {
  [ -f "./$2" ] && hint=" Write ./$2 for the one in the bot's folder."
  echo "There is no program $2 to run.$hint" >&2; exit 1
}
tar -chf - --hard-dereference ."""


@dataclass(frozen=True)
class Program:
    """A built source, ready to run."""

    language: Language
    protocol: str
    view: tuple[str, ...]
    command: tuple[str, ...]
    log: str  # The compiler's warnings.


def build(source: Source, data_dir: Path) -> Program:
    """Build the source, unless this machine has done so before."""
    if problem := probe.problem():
        raise SiteTrouble(problem)
    language, tools = source.language, tools_of(source.language)
    if not is_installed(language):
        raise BuildFailed(
            f"This site cannot build {language.label}. "
            f"Its operator would have to install {language.package}."
        )
    try:
        store = data_dir.resolve() / "bots"
        view = view_for(language, hidden=[data_dir])
        if "python3" in tools:
            client = _kept(store / _client_name(), _copy_client)
            view += bind(client / "files", f"{PACKAGES}/inarow_bot")
            view += ["--setenv", "PYTHONUNBUFFERED", "1"]  # Beginners do not flush their answers.
        name = hashlib.sha256(f"{source.digest} {source.run[0]} {tools}".encode()).hexdigest()
        built = _kept(store / name, lambda folder: _build_into(folder, source, view))
        log = (built / "log").read_text("utf-8")
    except OSError as error:
        raise SiteTrouble(f"The build could not be stored: {error}") from None
    view += bind(built / "files", HOME)
    return Program(language, source.protocol, tuple(view), source.run, log)


def prune(data_dir: Path, unused_days: float = 30) -> None:
    """Delete the builds that nothing has asked for lately. They are made again when needed."""
    for folder in data_dir.glob("bots/*"):
        with suppress(FileNotFoundError):  # Another worker may be at it too.
            if folder.stat().st_mtime < time.time() - unused_days * 86_400:
                # It is moved away first, so that half a build is never found under its name.
                shutil.rmtree(folder.rename(folder.with_suffix(".old")))


def _kept(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder, filled if it is new. It appears whole or not at all."""
    if not folder.is_dir():
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as drafts:
            draft = Path(drafts, "draft")
            draft.mkdir()
            fill(draft)
            # Under root, a bot runs as another user. The folder above keeps everyone else out.
            for path in draft.rglob("*"):
                path.chmod(0o755)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # Otherwise another worker was quicker.
                    raise
    os.utime(folder)
    return folder


@cache
def _client_files() -> dict[str, bytes]:
    package = CLIENT_SOURCE / "inarow_bot"
    folders = os.walk(package, followlinks=True)
    paths = sorted(Path(top, name) for top, _, names in folders for name in names)
    return {str(p.relative_to(package)): p.read_bytes() for p in paths if p.suffix == ".py"}


@cache
def _client_name() -> str:
    content = repr((_client_files(), sys.implementation.cache_tag))
    return f"client-{hashlib.sha256(content.encode()).hexdigest()}"


def _copy_client(folder: Path) -> None:
    """The client is compiled here once, as every Python bot would otherwise do it for each game."""
    _write(folder / "files", _client_files())
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(
        folder / "files", ddir=f"{PACKAGES}/inarow_bot", quiet=2, invalidation_mode=mode
    )


def _build_into(folder: Path, source: Source, view: list[str]) -> None:
    command = ["sh", "-c", _SCRIPT, "build", source.build, source.run[0]]
    with closing(Box([*view, *scratch(HOME, LIMITS.scratch_mb)], command, LIMITS)) as box:
        box.send(_tar_of(source.files))
        if excess := _watch(box):
            box.log.add_line(f"The build was stopped: {excess}.")
        if excess or box.exit_code():
            raise BuildFailed(str(box.log).strip() or f"The build failed: {source.build}")
    try:
        _write(folder / "files", _files_of(box.output[1:]))
    except (BadSource, tarfile.TarError, ValueError, RecursionError) as error:
        raise BuildFailed(f"The build's result cannot be kept. {error}") from None
    (folder / "log").write_text(str(box.log), "utf-8")


def _watch(box: Box) -> str | None:
    """Wait for the build to end, or say which limit it has passed."""
    started = checked = time.monotonic()
    asleep_seconds = 0.0
    while not box.ended:
        box.wait(_TICK_MS)
        if len(box.output) > MOST_RESULT_BYTES:
            return f"it left more than {MOST_RESULT_BYTES // MB} MB of files"
        if (now := time.monotonic()) - checked < _TICK_MS / 1000:
            continue
        checked = now
        if now - started > WALL_SECONDS:
            raise SiteTrouble("The machine is too busy to give the build its time.")
        if not box.output:
            continue
        used = usage.total(box.pid)
        files_mb = sum(usage.files_mb(box.pid, path, LIMITS.scratch_mb) for path in (HOME, "/tmp"))
        asleep_seconds += used.asleep * _TICK_MS / 1000
        if used.cpu_seconds > CPU_SECONDS:
            return f"it used more than {CPU_SECONDS} s of processor time"
        if used.memory_mb + files_mb > LIMITS.memory_mb:
            return f"it used more than {LIMITS.memory_mb} MB of memory"
        if asleep_seconds > ASLEEP_SECONDS:
            return f"it did nothing for {ASLEEP_SECONDS} s"
    return None


def _tar_of(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for path, data in files.items():
            member = tarfile.TarInfo(path)
            # Any file may be a script, as a zip made on Windows cannot mark one.
            member.size, member.mode, member.mtime = len(data), 0o755, 1_000_000_000
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def _files_of(tar: bytearray) -> dict[str, bytes]:
    """The plain files of a tar that the build may have forged."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(tar), mode="r:") as archive:
        for count, member in enumerate(archive):
            if count > MOST_RESULT_FILES:
                raise BadSource(f"It has more than {MOST_RESULT_FILES:,} files.")
            if member.isreg() and not member.issparse() and (file := archive.extractfile(member)):
                files[safe_path(member.name)] = file.read(MOST_RESULT_BYTES)
    check_tree(files)
    return files


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
