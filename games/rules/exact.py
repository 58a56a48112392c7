from .lines import WinRule
from .words import gettext_noop


class Exact(WinRule):
    name = "exact"
    goal = gettext_noop("A line of exactly {k} wins; a longer one does not.")
    # Translators: Sums up a rule by which only a line of exactly this length wins.
    gist = gettext_noop("exactly {k}")
    sketch = ("1...", ".10.", "001.", "..01")
    aliases = r"1$|exact|standard( gomoku)?$"
    searchable = True
    exact_seats = 0xFF
