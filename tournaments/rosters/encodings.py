"""Find the encoding of a text file."""

import codecs
import re

from charset_normalizer import from_bytes

from .table import Unreadable

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
]
# A few accents are too little for statistical detection, so the usual suspects come first.
_LATIN = {
    "cp1252": "Windows Western",
    "cp1250": "Windows Central European",
    "mac_roman": "Mac Roman",
    "cp850": "DOS Western",
}
_OTHER = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949", "cp874"]
_RESAVE = "Save it as “CSV UTF-8” or as an .xlsx workbook."


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the encoding's name if it had to be guessed."""
    certain = next((name for mark, name in _MARKS if data.startswith(mark)), _unmarked(data))
    try:
        text, guess = data.decode(certain), ""
    except UnicodeDecodeError as error:
        if certain != "utf-8" or _partly_utf8(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise Unreadable(
                f"Line {line} is not {certain.upper()} like the rest of the file. {_RESAVE}"
            ) from None
        text, guess = _guess(data)
    # DOS programs end a file with Ctrl-Z, and some exports pad it with NULs.
    text = text.rstrip("\x1a\0").removeprefix("\ufeff")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable(f"Line {line} holds a NUL byte, so this is not a text file. {_RESAVE}")
    return text, guess


def _unmarked(data: bytes) -> str:
    head = data.rstrip(b"\0")[:400]
    if head.count(0) * 4 < len(head) or not head:
        return "utf-8"
    return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"


def _partly_utf8(data: bytes) -> bool:
    """Two files joined into one: any single guess would garble one of them."""
    return data.startswith(codecs.BOM_UTF8) or any(
        re.search("[A-Za-z][À-ž]", text) and "\ufffd" not in text
        for text in data.decode(errors="replace").splitlines()
    )


def _guess(data: bytes) -> tuple[str, str]:
    readings = [(data.decode(codec, errors="replace"), name) for codec, name in _LATIN.items()]
    text, name = min(readings, key=lambda reading: _oddness(reading[0]))
    if _oddness(text) > 0.3 and (best := from_bytes(data, cp_isolation=_OTHER).best()):
        return str(best), best.encoding
    if "\ufffd" in text:
        raise Unreadable(f"The file's text encoding is not one this site knows. {_RESAVE}")
    return text, name


def _oddness(text: str) -> float:
    """The share of words with accents that no Latin-script name would look like."""
    words = [
        word for word in re.findall(r"[A-Za-z\x80-\uffff]+", text[:50_000]) if not word.isascii()
    ]
    return sum(map(_is_odd, words)) / max(len(words), 1)


def _is_odd(word: str) -> bool:
    parts = re.split("(?<=[A-Za-z])’(?=[A-Za-z])|\xa0", word)
    return word not in "–—" and any(
        not part.isalpha()
        or not (part.istitle() or part.islower() or part.isupper())
        or (len(part) > 2 and not re.search("[A-Za-z]", part))
        or re.search("[ªºµƒˆ]", part)
        for part in parts
        if not part.isascii()
    )
