"""Turn an event's `openings` option into the list that is stored with it."""

from random import Random
from typing import Any

from django.utils.translation import gettext as _

from games import rules
from games.models import Variant
from tournaments.openings.generated import MAX_GENERATED_STONES, generate_openings, usual_stones
from tournaments.openings.lists import (
    MAX_OPENINGS,
    BadOpenings,
    Opening,
    check_opening,
    read_openings,
)
from web.refusals import Refusal

DEFAULT_COUNT = 100
MAX_SEED = 2**53


def build_openings(variant: Variant, spec: Any) -> list[list[list[int]]]:
    """`spec` is a text, a list of lines or of stored openings, or `{count, stones, seed}`."""
    if spec is None or spec == [] or spec == "":
        return []
    try:
        if procedure := variant.rules.procedure:
            fault = _(
                "The players make their own opening in {procedure}, "
                "so this variant takes no opening list."
            )
            raise BadOpenings(fault.format(procedure=procedure.label))
        if variant.seats != 2:
            raise BadOpenings("Openings are played from both sides, so they need two seats.")
        openings = _build(variant.rules, spec)
    except BadOpenings as error:
        raise Refusal(400, "invalid_openings", str(error), field="openings") from None
    return [[list(cell) for cell in opening] for opening in openings]


def _build(variant: rules.Variant, spec: Any) -> list[Opening]:
    if isinstance(spec, str):
        return read_openings(spec, variant)
    if isinstance(spec, dict):
        return _generate(variant, spec)
    if not isinstance(spec, list):
        raise BadOpenings("Give openings as text, as a list, or as {count, stones, seed}.")
    if all(isinstance(line, str) for line in spec):
        return read_openings("\n".join(spec), variant)
    if len(spec) > MAX_OPENINGS:
        raise BadOpenings(f"A list can have at most {MAX_OPENINGS:,} openings.")
    return [_from_cells(variant, cells, number) for number, cells in enumerate(spec, 1)]


def _from_cells(variant: rules.Variant, cells: Any, number: int) -> Opening:
    try:
        if not isinstance(cells, list) or not all(map(_is_cell, cells)):
            raise BadOpenings("give its stones as [row, col] pairs, or every opening as text")
        return check_opening([(row, col) for row, col in cells], variant)
    except BadOpenings as error:
        raise BadOpenings(f"Opening {number}: {str(error).rstrip('.')}.") from None


def _is_cell(cell: Any) -> bool:
    return isinstance(cell, list | tuple) and [type(part) for part in cell] == [int, int]


def _generate(variant: rules.Variant, spec: dict[str, Any]) -> list[Opening]:
    if unknown := sorted(spec.keys() - {"count", "stones", "seed"}):
        raise BadOpenings(
            f"Generated openings take count, stones and seed, not {unknown[0]!a:.40}."
        )

    def number(name: str, default: int, low: int, high: int) -> int:
        value = default if spec.get(name) is None else spec[name]
        if type(value) is not int or not low <= value <= high:
            raise BadOpenings(f"The openings' {name} must be a whole number from {low} to {high}.")
        return value

    return generate_openings(
        variant,
        count=number("count", DEFAULT_COUNT, 1, MAX_OPENINGS),
        stones=number("stones", usual_stones(variant), 1, MAX_GENERATED_STONES),
        random=Random(number("seed", 0, 0, MAX_SEED)),
    )
