"""What the analysis board starts from, and the house's opinion in a player's words."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from games import narration, rules
from study.queries.positions import Position, step_name, step_names

_VALUES = {
    "win": pgettext_lazy("what a move does", "wins"),
    "draw": pgettext_lazy("what a move does", "draws"),
    "loss": pgettext_lazy("what a move does", "loses"),
}


def tree_words(game: rules.Game) -> list[str]:
    """The steps as analysis/tree.js reads them. An offer is no move, so it has an "o" before it."""
    names = step_names(game)
    if not game.variant.procedure:
        return names
    kinds = (action.kind for action in game.log)
    return [
        f"o{name}" if kind == "offer" else name for name, kind in zip(names, kinds, strict=True)
    ]


def steps_until(game: rules.Game, moves: int) -> int:
    """How many of its steps come before the move that follows the first `moves`."""
    words = enumerate(tree_words(game))
    moving = [at for at, word in words if word == rules.PASS or word[1:].isdigit()]
    return moving[moves] if moves < len(moving) else len(step_names(game))


def worded(position: Position, opinion: Mapping[str, Any]) -> dict[str, Any]:
    """The opinion as analysis/opinion.js shows it.

    All who ask share one stored opinion, so that has no words, and each request gets its own here.
    """
    names, seat = position.side_names, opinion["seat"]
    if opinion["winner"] is not None:
        verdict = _("{side} wins by force").format(side=names[opinion["winner"]])
    elif opinion["value"] == "draw":
        verdict = _("A draw with best play")
    else:
        score = f"{opinion['estimate']:.0%}"
        # Translators: The side is a colour or a symbol. Its expected score is a percentage.
        verdict = _("{side} expects {score}").format(side=names[seat], score=score)
    variant, line = position.game.variant, opinion["line"]
    return {
        "verdict": verdict,
        "seat": seat,
        "estimate": opinion["estimate"],
        "hurried": opinion["hurried"],
        "best": [_candidate(candidate, seat, variant) for candidate in opinion["best"]],
        "foreseen": [[*stone["cell"], stone["seat"]] for stone in line],
    }


def _candidate(candidate: Mapping[str, Any], seat: int, variant: rules.Variant) -> dict[str, Any]:
    cell, choice, estimate = candidate["cell"], candidate["choice"], candidate["estimate"]
    step = choice or step_name(cell, variant)
    percent = "" if estimate is None else f"{estimate:.0%}"
    return {
        "step": step,
        "cell": cell,
        "text": narration.choice_label(choice, seat) if choice else step,
        "worth": str(_VALUES.get(candidate["value"], percent)),
        "mark": "=" if candidate["value"] == "draw" else percent.rstrip("%") or "!",
    }
