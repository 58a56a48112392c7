from .lines import WinRule
from .words import gettext_noop


class Caro(WinRule):
    """As Gomocup plays it, where the edge of the board blocks no line."""

    name = "caro"
    goal = gettext_noop("A line of exactly {k} wins, unless opponents' stones block both its ends.")
    # Translators: Sums up caro, where a line that is blocked at both ends does not win.
    gist = gettext_noop("open ends")
    sketch = ("....", "1001", ".10.", "....")
    aliases = r"[89]$|.*\bcaro\b"
    searchable = needs_open_end = True
    exact_seats = 0xFF
