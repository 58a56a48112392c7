"""From the bytes of a file, however it was saved, to text."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xdf]?[\xe0-\xff\xb8]*")
_SAMPLE = 65_536


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode a file and turn its line ends into `\\n`.

    `declared` is the encoding the file claims. Editors save a file anew without changing that
    claim, so a byte order mark, or being valid UTF-8, outranks it.
    """
    text = _decode(data, declared).replace("\r\n", "\n").replace("\r", "\n")
    # Marks recur where files were joined; Ctrl-Z is the end-of-file mark of DOS.
    return text.replace("\ufeff", "").rstrip("\x1a\0")


def _decode(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:64]
    for half, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if half.count(0) * 2 > len(half):
            return data.decode(encoding, "replace")
    for encoding in filter(None, ("utf-8", declared)):
        # Encoding it again turns away the codecs that can yield lone surrogates.
        with suppress(ValueError, LookupError):
            return data.decode(encoding).encode().decode()
    return data.decode(_guess(data[:_SAMPLE]), "replace")


def _guess(data: bytes) -> str:
    """Records hold too few words for a free guess, so go by the shape of the names first."""
    runs = _NOT_ASCII.findall(data)
    # Accents stand alone; other scripts come in runs.
    if sum(len(run) for run in runs if len(run) > 2) * 2 < sum(map(len, runs)):
        return "cp1252"
    if all(_CYRILLIC_WORD.fullmatch(run) for run in runs):
        return "cp1251"
    # Chinese collections are by far the most common in a legacy encoding.
    with suppress(UnicodeError):
        b" ".join(runs).decode("gb2312")
        return "gb18030"
    best = from_bytes(data, cp_isolation=["gb18030", "cp932", "big5", "cp1251"]).best()
    return best.encoding if best else "cp1252"
