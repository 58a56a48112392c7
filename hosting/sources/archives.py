"""Reading a zip that a stranger made. It is read in memory, and no name in it is ever opened."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from games.rules.words import gettext as _
from games.rules.words import ngettext, numeral
from hosting.faults import BadSource
from hosting.sources.wording import quoted

MB = 1024 * 1024
MOST_FILES = 1000
MOST_BYTES = 64 * MB
DEEPEST = 16
LONGEST_NAME = 255
# A repository or a virtual environment that was zipped by accident has many entries to skip.
_ENTRIES_FOR_EACH_FILE = 20
_LITTER = {
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
    *("__pycache__", ".ipynb_checkpoints", ".venv", "venv", ".git", ".idea", ".vs", ".vscode"),
}
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


def is_zip(name: str, data: bytes) -> bool:
    name = name.lower()
    return name.endswith(".zip") or (data.startswith(b"PK\3\4") and not name.endswith(".jar"))


def unzip(
    data: bytes, *, most_files: int = MOST_FILES, most_bytes: int = MOST_BYTES
) -> dict[str, bytes]:
    """The files by path, without the litter of desktops and editors. An inner zip stays closed."""
    too_many = BadSource(
        ngettext(
            "The zip has more than {count} file.",
            "The zip has more than {count} files.",
            most_files,
        ).format(count=numeral(most_files, ","))
    )
    # Listing the entries of a hostile zip takes seconds, so their signatures are counted first.
    if data.count(b"PK\1\2") > most_files * _ENTRIES_FOR_EACH_FILE:
        raise too_many
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = _entries(archive)
            if len(entries) > most_files:
                raise too_many
            if sum(entry.file_size for entry in entries.values()) > most_bytes:
                detail = _("The zip unpacks to more than {size} MB.")
                raise BadSource(detail.format(size=most_bytes // MB))
            # A read with a size unpacks no more than that, whatever the entry really holds.
            return {path: archive.open(e).read(e.file_size + 1) for path, e in entries.items()}
    except _DAMAGE:
        raise BadSource(_("The file is not a zip, or is damaged. Zip it again.")) from None


def zip_of(files: Mapping[str, bytes]) -> bytes:
    """A zip that is the same whenever the files are."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def safe_path(name: str) -> str:
    """The name as a path that stays inside its folder."""
    if len(name) > 4096:
        raise BadSource(_("The name {name} is too long.").format(name=quoted(name)))
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:/", str(path)):
        raise BadSource(_("The path {name} leads out of its folder.").format(name=quoted(name)))
    if re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        detail = _("The name {name} has a character that no file's name can have.")
        raise BadSource(detail.format(name=quoted(name)))
    return str(path)


def check_tree(paths: Collection[str]) -> None:
    """Refuse paths that cannot all be written as files of one folder."""
    for path in paths:
        parts = path.split("/")
        if len(parts) > DEEPEST:
            detail = ngettext(
                "The path {name} is nested more than {count} folder deep.",
                "The path {name} is nested more than {count} folders deep.",
                DEEPEST,
            )
            raise BadSource(detail.format(name=quoted(path), count=DEEPEST))
        if len(path.encode()) > 4 * LONGEST_NAME or any(
            len(part.encode()) > LONGEST_NAME for part in parts
        ):
            raise BadSource(_("The name {name} is too long.").format(name=quoted(path)))
        for folder in map(str, PurePosixPath(path).parents):
            if folder in paths:
                detail = _("{name} is the name of both a file and a folder.")
                raise BadSource(detail.format(name=quoted(folder)))
        if path == ".":
            raise BadSource(_("A file has no name."))


def _entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        name = _name(entry)
        path = safe_path(name)
        parts = path.split("/")
        if name.endswith(("/", "\\")) or _LITTER.intersection(parts) or parts[-1].startswith("._"):
            continue
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            detail = _("{name} is a link or a device. A zip may hold only plain files.")
            raise BadSource(detail.format(name=quoted(path)))
        if entry.flag_bits & _ENCRYPTED:
            raise BadSource(_("The zip has a password. Zip it again without one."))
        # Python can bound how much it unpacks only for these two methods.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadSource(_("The zip uses an unusual compression. Zip it again with Deflate."))
        if entries.setdefault(path, entry) is not entry:
            raise BadSource(_("The zip has {name} twice.").format(name=quoted(path)))
    check_tree(entries)
    return entries


def _name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _NAMED_IN_UTF8:
        # A Mac writes UTF-8 without setting the flag that says so.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
