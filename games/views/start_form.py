"""The form behind every way of starting a game."""

from functools import partial

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.house import LEVELS
from games.models import Variant
from games.models.clock import Clock
from games.queries import wording
from games.rules.variant import MAX_SEATS
from games.services.lobby.challenges import Terms

CLOCKS = {
    "none": (gettext_lazy("No clock"), None),
    "1+0": ("1+0", Clock(60_000)),
    "3+2": ("3+2", Clock(180_000, 2000)),
    "5+3": ("5+3", Clock(300_000, 3000)),
    "10+5": ("10+5", Clock(600_000, 5000)),
    "30s": (gettext_lazy("30 s a move"), Clock(move_ms=30_000)),
    "1d": (gettext_lazy("1 day a move"), Clock(move_ms=86_400_000)),
    "custom": (pgettext_lazy("clock", "Custom"), None),
}
_Chips = partial(forms.ChoiceField, widget=forms.RadioSelect, required=False)


class StartForm(forms.Form):
    variant = forms.ModelChoiceField(Variant.objects.all(), to_field_name="slug")
    level = _Chips(choices=[(level.word, level.word.title()) for level in LEVELS.values()])
    clock = _Chips(
        label=gettext_lazy("Clock"),
        choices=[(key, label) for key, (label, _) in CLOCKS.items()],
        help_text=gettext_lazy("5+3 is five minutes each, and three seconds more for every turn."),
    )
    minutes = forms.FloatField(
        label=gettext_lazy("Minutes each"), min_value=0.1, max_value=43_200, required=False
    )
    increment = forms.IntegerField(
        label=gettext_lazy("Seconds added"), min_value=0, max_value=3600, required=False
    )
    side = _Chips(
        label=pgettext_lazy("order of moves", "I move"),
        choices=[("", gettext_lazy("By lot")), *enumerate(wording.ORDER_OF_MOVES)],
    )
    stakes = _Chips(
        label=gettext_lazy("Rating"),
        choices=[
            ("casual", pgettext_lazy("game", "Casual")),
            ("rated", pgettext_lazy("game", "Rated")),
        ],
    )
    symbol = forms.CharField(
        label=gettext_lazy("My symbol"),
        required=False,
        help_text=gettext_lazy("Optional: a letter or an emoji."),
    )
    opponent = forms.CharField(
        label=gettext_lazy("Opponent"),
        max_length=130 * MAX_SEATS,
        required=False,
        help_text=gettext_lazy(
            "A name or an account name. For three or more seats, several, with commas."
        ),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )

    def clean(self) -> None:
        custom = self.cleaned_data.get("clock") == "custom"
        if custom and "minutes" not in self.errors and not self.cleaned_data.get("minutes"):
            self.add_error("minutes", _("A custom clock needs its minutes."))

    def terms(self) -> Terms:
        data = self.cleaned_data
        clock = CLOCKS[data["clock"] or "none"][1]
        if data["clock"] == "custom":
            clock = Clock(round(data["minutes"] * 60_000), (data["increment"] or 0) * 1000)
        side = int(data["side"]) if data["side"] else None
        return Terms(data["variant"], clock, data["stakes"] == "rated", side, data["symbol"])
