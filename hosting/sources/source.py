"""From an upload to its files, its language, its protocol, and how to build and run it."""

import hashlib
import re
import shlex
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import PurePosixPath

from inarow_bot._languages import java, python
from inarow_bot._languages.table import (
    BY_SUFFIX,
    EXECUTABLE,
    JAVA,
    LANGUAGES,
    MANIFEST,
    PYTHON,
    Language,
)
from inarow_bot._wire import FUNCTION_PROTOCOLS, PROTOCOLS

from games.rules.words import gettext as _
from hosting.faults import BadSource
from hosting.sources import manifest
from hosting.sources.archives import MB, MOST_BYTES, check_tree, is_zip, safe_path, unzip
from hosting.sources.wording import quoted
from web.text import decode

_USUAL_NAMES = ("bot", "main", "agent", "submission", "index")
_TEST = re.compile(r"(^|/)[Tt]ests?[/_.A-Z]|(_tests?|Tests?)\.\w+$")
_HEADERS = (".h", ".hpp")
_OTHER_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
# Guessing encodings and Java's names takes about a second for this much text.
_MOST_TIDIED_BYTES = MB
# Searching holds up the web process, and takes up to a second for each MB.
_MOST_SEARCHED_BYTES = 2 * MB
_LONGEST_COMMAND = 100_000  # Linux takes no argument of 128 KB.


@dataclass(frozen=True)
class Source:
    files: Mapping[str, bytes]
    language: Language
    protocol: str
    main: str  # The file that starts the bot; empty if the manifest has a `run`.
    build: str  # A shell command; empty if there is nothing to build.
    run: tuple[str, ...]  # It may still hold {seed} and {heap_mb}.

    @cached_property
    def digest(self) -> str:
        """The same for any two sources that build alike."""
        hashes = {path: hashlib.sha256(data).hexdigest() for path, data in self.files.items()}
        return hashlib.sha256(repr((self.build, sorted(hashes.items()))).encode()).hexdigest()


def read_source(name: str, data: bytes, protocol: str = "") -> Source:
    """Read a file or a zip. The protocol is the one given, the manifest's, or else the default."""
    name = name.replace("\\", "/").rpartition("/")[2]
    sent = unzip(data) if is_zip(name, data) else _single(name, data)
    files = _unwrapped(sent)
    stated = manifest.manifest_in(files)
    texts = _small_texts(files)
    files |= {path: _as_utf8(path, files[path]) for path in texts}
    files |= {
        path: _with_unix_lines(data) for path, data in files.items() if _is_script(path, data)
    }
    protocol = protocol or stated.protocol.lower()
    if protocol and protocol not in PROTOCOLS:
        detail = _("The protocol must be one of {names}.")
        raise BadSource(detail.format(names=", ".join(PROTOCOLS)))

    searched = _excerpts(files)
    if stated.run:
        language, main = MANIFEST, ""
    else:
        language, main = _program(searched, stated.main, protocol)
    protocol = protocol or _default_protocol([name, *sent], searched.get(main, b""), language)
    if protocol in FUNCTION_PROTOCOLS and language is not PYTHON:
        detail = _("The protocol {name} is for a Python file.").format(name=protocol)
        # Translators: "main" is a key of bot.toml, and stays as it is.
        hint = _("In bot.toml, name that file as main.")
        raise BadSource(f"{detail} {hint}" if stated.run else detail)
    if stated.run:
        return Source(files, language, protocol, main, stated.build, (*shlex.split(stated.run),))

    main_class = ""
    if language is JAVA:
        main_class = java.main_class(main, files[main])
        files, main = java.named_after_classes(files, texts, main)
    # A leading ./ keeps a name from being read as an option.
    compiled = (f"./{path}" for path in _to_compile(_excerpts(files), language, main))
    sources = shlex.join([*_header_options(files, language), *compiled])
    build = stated.build or language.build.format(main=shlex.quote(f"./{main}"), sources=sources)
    if len(build.encode()) > _LONGEST_COMMAND:
        raise BadSource(_("The paths of the source files are too long in all."))
    names = {"{main}": f"./{main}", "{main_class}": main_class}
    run = tuple(names.get(word, word) for word in language.run.split())
    if protocol in FUNCTION_PROTOCOLS:
        run = ("python3", "-P", "-m", "inarow_bot._wire.serve", protocol, f"./{main}")
    return Source(files, language, protocol, main, build, run)


def _single(name: str, data: bytes) -> dict[str, bytes]:
    if len(data) > MOST_BYTES:
        raise BadSource(_("The file is larger than {size} MB.").format(size=MOST_BYTES // MB))
    if not data.strip():
        raise BadSource(_("The file is empty."))
    path = PurePosixPath(safe_path(name))
    # Compilers go by the suffix, and only know it in small letters.
    files = {path.stem + path.suffix.lower() or ".": data}
    check_tree(files)
    return files


def _unwrapped(files: dict[str, bytes]) -> dict[str, bytes]:
    """Most people zip their folder and not what is in it."""
    if not files:
        raise BadSource(_("The zip is empty."))
    while all("/" in path for path in files) and len({p.partition("/")[0] for p in files}) == 1:
        files = {path.partition("/")[2]: data for path, data in files.items()}
    return files


def _small_texts(files: Mapping[str, bytes]) -> list[str]:
    """The source files to tidy. If they are too many, the largest are left as they are."""
    paths = [path for path in files if _suffix(path) in (*BY_SUFFIX, *_HEADERS)]
    paths.sort(key=lambda path: len(files[path]))
    totals = accumulate(len(files[path]) for path in paths)
    return [path for path, total in zip(paths, totals, strict=True) if total <= _MOST_TIDIED_BYTES]


def _excerpts(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files, with the middle of the largest sources left out if they are too much to search."""
    paths = sorted((p for p in files if _suffix(p) in BY_SUFFIX), key=lambda p: len(files[p]))
    excerpts, room = dict(files), _MOST_SEARCHED_BYTES
    for index, path in enumerate(paths):
        data, half = files[path], room // (len(paths) - index) // 2
        if len(data) > 2 * half:
            excerpts[path] = data[:half] + data[-half:]
        room -= len(excerpts[path])
    return excerpts


def _as_utf8(path: str, data: bytes) -> bytes:
    """Compilers refuse the byte order marks and legacy encodings that some editors save."""
    if _suffix(path) in PYTHON.suffixes and re.match(rb"(.*\n)?\s*#.*coding[:=]", data[:500]):
        return data
    with suppress(UnicodeError):
        return data.decode("utf-8-sig").encode()
    with suppress(UnicodeError):
        return decode(data).text.encode()
    return data


def _is_script(path: str, data: bytes) -> bool:
    is_marked = _suffix(path) == ".sh" or data.startswith((b"#!", BOM_UTF8 + b"#!"))
    return is_marked and b"\0" not in data  # A zipapp or a jar may also begin with #!.


def _with_unix_lines(script: bytes) -> bytes:
    """Linux and the shell take a carriage return for part of a name."""
    return script.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def _program(files: Mapping[str, bytes], stated: str, protocol: str) -> tuple[Language, str]:
    """The language, and the file that starts the bot."""
    if stated and (stated := safe_path(stated)) not in files:
        # Translators: "main" is a key of bot.toml, and stays as it is.
        detail = _("bot.toml names {name} as main, which is not in the zip.")
        raise BadSource(detail.format(name=quoted(stated)))
    paths = [stated] if stated else sorted(files)
    found = {path: BY_SUFFIX[_suffix(path)] for path in paths if _suffix(path) in BY_SUFFIX}
    found = found or {path: EXECUTABLE for path in paths if files[path].startswith(b"\x7fELF")}
    if not found:
        raise BadSource(_why_no_program({path: files[path] for path in paths}))
    # Each of these narrows the candidates down, unless it would leave none.
    candidates = list(found)
    for fits in (
        lambda path: protocol not in FUNCTION_PROTOCOLS or found[path] is PYTHON,
        lambda path: _is_entry(found[path], files[path], protocol),
        lambda path: not _TEST.search(path),
        lambda path: PurePosixPath(path).stem.lower() in _USUAL_NAMES,
        lambda path: "/" not in path,
        lambda path: found[path] is PYTHON and python.protocol_of(files[path]),
    ):
        candidates = [*filter(fits, candidates)] or candidates
    main = candidates[0]
    if len(candidates) > 1:
        # Translators: The line is what to write in that file.
        detail = _(
            "Any of {names} could be the bot. Call it {name}, or name it in a file bot.toml: {line}"
        )
        names, usual = ", ".join(candidates[:5]), f"bot{_suffix(main)}"
        raise BadSource(detail.format(names=names, name=usual, line=f'main = "{main}"'))
    if found[main].key == "c" and LANGUAGES["cpp"] in found.values():
        return LANGUAGES["cpp"], main
    return found[main], main


def _why_no_program(files: Mapping[str, bytes]) -> str:
    for path, data in files.items():
        if _suffix(path) in _OTHER_ARCHIVES:
            detail = _("{name} is an archive. Send the bot's files in one plain zip.")
            return detail.format(name=quoted(path))
        if data.startswith((b"MZ", b"\xcf\xfa\xed\xfe")):
            detail = _("{name} is a program for Windows or macOS. Send its source.")
            return detail.format(name=quoted(path))
    return _(
        "There is no program in {names}. Send a file that ends in {suffixes}, "
        "or a zip with a bot.toml that says how to run it."
    ).format(names=", ".join(list(files)[:5])[:200], suffixes=", ".join(BY_SUFFIX))


def _default_protocol(paths: list[str], main: bytes, language: Language) -> str:
    if language is PYTHON and (found := python.protocol_of(main)) in FUNCTION_PROTOCOLS:
        return str(found)
    names = (name for path in paths for name in path.split("/"))
    return "gomocup" if any(name.lower().startswith("pbrain-") for name in names) else "lines"


def _to_compile(files: Mapping[str, bytes], language: Language, main: str) -> list[str]:
    """The language's files, but for other programs such as tests, which would clash with it."""
    suffixes = (*language.suffixes, *((".c",) if language.key == "cpp" else ()))
    paths = (path for path in sorted(files) if _suffix(path) in suffixes)
    return [path for path in paths if path == main or not _stands_apart(language, files[path])]


def _stands_apart(language: Language, data: bytes) -> bool:
    """Any Java class may have a `main`, but a unit test needs a library that is not there."""
    if language is JAVA:
        return bool(re.search(rb"\bimport +(static +)?(org\.)?junit\.", data))
    return _is_entry(language, data)


def _header_options(files: Mapping[str, bytes], language: Language) -> list[str]:
    """A project may keep its headers in a folder such as include. The system's own come first."""
    folders = {str(PurePosixPath(path).parent) for path in files if _suffix(path) in _HEADERS}
    is_c = language.key in ("c", "cpp")
    return [f"-idirafter./{folder}" for folder in sorted(folders - {"."}) if is_c]


def _is_entry(language: Language, data: bytes, protocol: str = "") -> bool:
    if language is PYTHON and protocol not in ("", "python"):
        return True  # Its pattern finds `choose`, which only that protocol calls.
    return bool(language.entry and re.search(language.entry.encode(), data, re.MULTILINE))


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix
