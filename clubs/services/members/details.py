"""Checking what a club keeps about a member."""

import math
from collections.abc import Iterable, Mapping

from clubs.queries.members import SHEET_COLUMNS
from players.rosters.cells import MAX_RATING
from players.services.names import clean_line
from web.refusals import bad_field

MOST_CATEGORIES = 12
CATEGORY_LENGTH = 40
VALUE_LENGTH = 80
MEMBER_ID_LENGTH = 40


class Categories:
    """A club's categories. One that differs from an earlier one only in case is that one."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.casefold(): name for name in names}

    def merged(self, stored: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
        """An empty value takes the member out of that category."""
        merged = dict(stored)
        for text, value in changes.items():
            name = clean_line(text, field="category", limit=CATEGORY_LENGTH)
            if value := clean_line(value, field="category", limit=VALUE_LENGTH):
                merged[self._known(name)] = value
            else:
                merged.pop(self._names.get(name.casefold(), name), None)
        return merged

    def _known(self, name: str) -> str:
        if name.casefold() in self._names:
            return self._names[name.casefold()]
        if not name or name.casefold() in map(str.casefold, SHEET_COLUMNS):
            detail = f"A category needs a name other than these: {', '.join(SHEET_COLUMNS)}."
            raise bad_field("category", detail)
        if len(self._names) >= MOST_CATEGORIES:
            raise bad_field("category", f"A club has at most {MOST_CATEGORIES} categories.")
        return self._names.setdefault(name.casefold(), name)


def clean_member_id(text: str) -> str:
    return clean_line(text, field="member_id", limit=MEMBER_ID_LENGTH)


def clean_rating(rating: float | None) -> float | None:
    if rating is not None and not (math.isfinite(rating) and 1 <= rating <= MAX_RATING):
        raise bad_field("starting_rating", f"A starting rating is from 1 to {MAX_RATING}.")
    return rating
