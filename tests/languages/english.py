"""Finding the English in what should be all in the stand-in language."""

import re
from html.parser import HTMLParser
from zoneinfo import available_timezones

READ_OUT = {
    *("alt", "label", "placeholder", "title"),
    *("aria-label", "aria-description", "aria-roledescription", "aria-valuetext"),
}
VERBATIM = {"code", "kbd", "script", "style"}
_VOID = {"br", "col", "hr", "img", "input", "link", "meta", "wbr"}
_SAME_IN_EVERY_LANGUAGE = [
    r"https?://\S+",
    "inarow",
    "UTC",
    r"[a-z]\d{1,2}",  # a cell
    r"[DI]\d{1,2}",  # a renju opening
    r"JSON lines|PGN|\.psq|RIF XML|SGF",
    "[XO]",  # the symbols of tic-tac-toe
]
# The letters along a board's edge, and a name's initial.
_LETTER_CLASSES = {"files", "avatar"}
_ZONES = {name.replace("_", " ") for name in available_timezones()}


def english_in_text(text, own=()):
    """`own` has the names and other texts that the test gave the site."""
    present = sorted((each for each in own if each in text), key=len, reverse=True)
    allowed = [*map(re.escape, present), *_SAME_IN_EVERY_LANGUAGE]
    rest = re.sub(f"(?<![A-Za-z])(?:{'|'.join(allowed)})(?![A-Za-z])", "", text)
    return re.findall("[A-Za-z]+", rest)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._open = [], []

    def _skipping(self):
        return any(skipped for _, skipped in self._open)

    def handle_starttag(self, tag, attrs):
        attrs = {name: value or "" for name, value in attrs}
        # A page that says it is English as a whole is not excused.
        english = attrs.get("lang") == "en" and tag != "html"
        letters = _LETTER_CLASSES & set(attrs.get("class", "").split())
        if not (english or self._skipping()):
            self.texts += [attrs[name] for name in READ_OUT & attrs.keys()]
        if tag not in _VOID:
            self._open.append((tag, tag in VERBATIM or english or letters))

    def handle_endtag(self, tag):
        while tag in dict(self._open) and self._open.pop()[0] != tag:
            pass

    def handle_data(self, data):
        tag = self._open[-1][0] if self._open else ""
        coordinate = tag == "text" and re.fullmatch("[a-z]", data)
        zone = tag == "option" and data in _ZONES
        if data.strip() and not (coordinate or zone or self._skipping()):
            self.texts.append(data)


def english_in(html, own=()):
    """The texts, shown or read out, that have English words. Hidden ones count too."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return [
        f"{' '.join(dict.fromkeys(words))[:80]!r} in {' '.join(text.split())[:80]!r}"
        for text in dict.fromkeys(reader.texts)
        if re.search("[A-Za-z]", text) and (words := english_in_text(text, own))
    ]
