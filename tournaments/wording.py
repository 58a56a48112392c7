"""The words for what is stored as a kind and its values: the titles of rounds and matches."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import (
    gettext_lazy,
    pgettext,
    pgettext_lazy,
)

_FINAL = pgettext_lazy("a knockout's round", "Final")
_THIRD_PLACE = pgettext_lazy("a knockout's round", "Third place")
_GRAND_FINAL = gettext_lazy("Grand final")
_SECOND_GRAND_FINAL = gettext_lazy("Second grand final")
# By kind of round: its title, and the title of one of its matches.
_TITLES = {
    "main": (gettext_lazy("Round {round}"), gettext_lazy("Round {round}, match {number}")),
    "winners": (
        gettext_lazy("Winners' round {round}"),
        gettext_lazy("Winners' round {round}, match {number}"),
    ),
    "losers": (
        gettext_lazy("Losers' round {round}"),
        gettext_lazy("Losers' round {round}, match {number}"),
    ),
    "quarter_final": (gettext_lazy("Quarter-final"), gettext_lazy("Quarter-final {number}")),
    "semi_final": (gettext_lazy("Semi-final"), gettext_lazy("Semi-final {number}")),
    "final": (_FINAL, _FINAL),
    "third_place": (_THIRD_PLACE, _THIRD_PLACE),
    "grand_final": (_GRAND_FINAL, _GRAND_FINAL),
    "second_grand_final": (_SECOND_GRAND_FINAL, _SECOND_GRAND_FINAL),
}

# By what won a match that ended level.
DECIDED = {
    "higher_seed": pgettext_lazy("how a level match was won", "on seed"),
    "less_time": pgettext_lazy("how a level match was won", "on time"),
    "board_count": pgettext_lazy("how a level match was won", "on board count"),
    "bottom_board": pgettext_lazy("how a level match was won", "on top boards"),
}


def round_title(title: Mapping[str, Any]) -> str:
    return str(_TITLES[title["kind"]][0]).format_map(title)


def match_title(title: Mapping[str, Any]) -> str:
    name = str(_TITLES[title["kind"]][1]).format_map(title)
    if "board" not in title:
        return name
    # Translators: {match} is a team match's title, such as "Round 2, match 3".
    return _("{match}, board {board}").format(match=name, board=title["board"])


def result_text(result: str | None) -> str:
    """One game's result, from the notation of `scoring.results`. None is a game that was voided."""
    if result is None:
        return pgettext("a game that does not count", "void")
    if result.endswith(" forfeit"):
        return _("{score} forfeit").format(score=result.removesuffix(" forfeit"))
    return _("draw") if result == "draw" else result
