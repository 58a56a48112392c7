"""What the searches have learnt from their own games, as the `training` package writes it."""

import json
from functools import cache
from pathlib import Path

from games.rules import Variant

# By the name of a field of the search's state. Rules that treat both seats alike have the weights
# of one seat, which the other shares.
Weights = dict[str, list[list[int]]]

FOLDER = Path(__file__).parent


def family_of(variant: Variant) -> str:
    return "renju" if variant.win_rule.has_fouls else "freestyle"


@cache
def load(family: str) -> Weights:
    return json.loads((FOLDER / f"{family}.json").read_bytes())


def save(family: str, weights: Weights) -> None:
    (FOLDER / f"{family}.json").write_text(json.dumps(weights, separators=(",", ":")) + "\n")
