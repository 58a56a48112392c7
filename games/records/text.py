"""From the bytes of a file, however it was saved, to text."""

import codecs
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
_EAST_ASIAN = ["gb18030", "cp932", "cp949", "big5"]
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
    """Records hold few words, too few for a free guess: accents stand alone, other scripts run."""
    runs = data.translate(bytes(32 if byte < 128 else 120 for byte in range(256))).split()
    if sum(len(run) for run in runs if len(run) > 2) * 2 < sum(map(len, runs)):
        return "cp1252"
    best = from_bytes(data, cp_isolation=[*_EAST_ASIAN, "cp1251"]).best()
    return best.encoding if best else "cp1252"
