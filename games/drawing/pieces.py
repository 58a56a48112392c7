"""What a seat's piece looks like, drawn around the origin."""

import unicodedata
from typing import Literal

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import pgettext_lazy

from games.rules import DEFAULT_SYMBOLS, Variant

Look = Literal["stones", "discs", "marks"]

# The default symbols are paths, so that they do not depend on the fonts a phone has.
GLYPHS = {
    "X": "M-2.5-2.5l5 5m0-5l-5 5",
    "O": "M-2.9 0a2.9 2.9 0 1 0 5.8 0a2.9 2.9 0 1 0-5.8 0",
    "△": "M0-2.8l3.1 5.3h-6.2z",
    "□": "M-2.5-2.5h5v5h-5z",
    "◇": "M0-3.1l3.1 3.1l-3.1 3.1l-3.1-3.1z",
    "☆": "M0-3.2l1 2.1l2.3.3l-1.7 1.6l.4 2.3l-2-1.1l-2 1.1l.4-2.3l-1.7-1.6l2.3-.3z",
    "+": "M0-3v6m-3-3h6",
    "#": "M-1-3l-.5 6m3-6l-.5 6m-3.8-4.2h5.8m-6 2.4h5.8",
}
_SHADE = '<circle class="piece-shade" cx=".25" cy=".4" r="4.6"/>'
_SHINE = '<path class="piece-shine" d="M-3.1-1a3.3 3.3 0 0 1 2.1-2.1"/>'
_RIM = '<circle class="piece-rim" r="3"/>'
_COLOURS = {"stones": ("black", "white"), "discs": ("red", "yellow")}
_COLOUR_NAMES = {
    # Translators: A colour names the side that plays it, and labels its stones.
    "black": pgettext_lazy("colour", "black"),
    "white": pgettext_lazy("colour", "white"),
    "red": pgettext_lazy("colour", "red"),
    "yellow": pgettext_lazy("colour", "yellow"),
}


def look_of(variant: Variant) -> Look:
    if variant.gravity:
        return "discs"
    # A procedure speaks of Black and White, however small the board.
    if variant.has_choices or (variant.seats == 2 and min(variant.width, variant.height) >= 9):
        return "stones"
    return "marks"


def piece_name(variant: Variant, seat: int, symbol: str) -> str:
    """What a player would call the piece: "black", "red", or its symbol."""
    look = look_of(variant)
    if look == "marks" or bears_symbol(variant, symbol):
        return symbol
    return str(_COLOUR_NAMES[_COLOURS[look][seat]])


def draw_piece(variant: Variant, seat: int, symbol: str) -> SafeString:
    look = look_of(variant)
    if look == "marks":
        if symbol in GLYPHS:
            return format_html('<path class="piece-stroke seat-{}" d="{}"/>', seat, GLYPHS[symbol])
        return _text(symbol, f"ink-seat seat-{seat}", 7)
    if seat < 2:
        colour = _COLOURS[look][seat]
        fill, ink = f"piece-{colour}", "ink-dark" if seat else "ink-light"
    else:
        fill, ink = f"piece-disc seat-{seat}", "ink-on-seat"
    shade, radius, trim = (_SHADE, 4.6, _SHINE) if look == "stones" else ("", 4.1, _RIM)
    face = _text(symbol, ink, 5) if bears_symbol(variant, symbol) else mark_safe(trim)
    return format_html('{}<circle class="{}" r="{}"/>{}', mark_safe(shade), fill, radius, face)


def draw_lone_piece(variant: Variant, seat: int, symbol: str) -> SafeString:
    return format_html(
        '<svg class="piece" viewBox="-5 -5 10 10" role="img" aria-label="{}">{}</svg>',
        piece_name(variant, seat, symbol),
        draw_piece(variant, seat, symbol),
    )


def bears_symbol(variant: Variant, symbol: str) -> bool:
    """Two colours tell two seats apart; more seats, or a chosen symbol, need the symbol shown."""
    return variant.seats > 2 or symbol not in DEFAULT_SYMBOLS[:2]


def _text(symbol: str, classes: str, size: float) -> SafeString:
    letters = sum(unicodedata.category(character)[0] in "LNP" for character in symbol)
    return format_html(
        '<text class="piece-text {}" font-size="{}">{}</text>',
        classes,
        f"{size / max(1, letters * 0.65):.1f}",
        symbol,
    )
