"""What the analysis board starts from, and the house's opinion in a player's words."""

from collections.abc import Mapping
from typing import Any

from django.utils.text import capfirst

from games import narration, rules
from study.queries.positions import Position, step_name, step_names

_VALUES = {"win": "wins", "draw": "draws", "loss": "loses"}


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
    """The opinion as analysis/opinion.js shows it."""
    names, seat = [capfirst(name) for name in position.piece_names], opinion["seat"]
    if opinion["winner"] is not None:
        verdict = f"{names[opinion['winner']]} wins by force"
    elif opinion["value"] == "draw":
        verdict = "A draw with best play"
    else:
        verdict = f"{names[seat]} expects {opinion['estimate']:.0%}"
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
        "worth": _VALUES.get(candidate["value"], percent),
        "mark": "=" if candidate["value"] == "draw" else percent.rstrip("%") or "!",
    }
