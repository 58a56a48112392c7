"""A format's options as data. The API, the admin's form and validation are all built from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS
from web.refusals import Refusal


@dataclass(frozen=True)
class Option:
    """Formats that use one name for an option must give it one type and one label."""

    name: str
    type: type
    """int, float or bool; str for one of `choices`; list for several of them in order.

    A list without `choices` holds from `least` to `most` account names.
    """
    label: str
    default: Any = None
    least: float = 1
    most: float = 1000
    choices: Mapping[str, str] = field(default_factory=dict)
    blank: str = ""
    """What leaving it out means, where the default alone does not say."""
    note: str = ""
    item_label: str = "Choice"
    """What one item of a list is called."""
    editable: bool = False
    """Whether it can change while the stage runs."""
    above_least: bool = False
    """Whether `least` itself is too little."""

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"{'one' if self.type is str else 'a list'} of: {', '.join(self.choices)}"
        if self.type is list:
            return f"a list of {self.least} to {self.most} different account names"
        if self.type is bool:
            return "true or false"
        if self.above_least:
            return f"a number above {self.least:,}, up to {self.most:,}"
        return f"a {'whole ' * (self.type is int)}number from {self.least:,} to {self.most:,}"

    def check(self, value: Any) -> None:
        if value is None:
            valid = self.default is None
        elif self.type in (int, float):
            valid = type(value) in (int, self.type) and self.least <= value <= self.most
            valid = valid and not (self.above_least and value == self.least)
        elif self.type is list and not self.choices:
            named = type(value) is list and all(type(name) is str for name in value)
            different = named and len({name.lower() for name in value}) == len(value)
            valid = different and self.least <= len(value) <= self.most
        elif self.type is list:
            valid = type(value) is list and all(each in list(self.choices) for each in value)
        else:
            valid = type(value) is self.type and (self.type is bool or value in self.choices)
        if not valid:
            raise Refusal(400, "invalid", f"{self.name} must be {self.allowed}.", field=self.name)


# Services read these five, for whichever formats take them.
GAMES_PER_MATCH = Option(
    "games_per_match", int, "Games per match", 1, blank="1, or 2 with openings"
)
MINUTES = Option(
    "minutes",
    float,
    "Lasts, in minutes",
    30,
    least=0,
    above_least=True,
    most=1_000_000,
    note="From the start. A pause of the event does not count.",
    editable=True,
)
QUALIFIERS = Option(
    "qualifiers",
    int,
    "Qualifiers",
    least=2,
    most=10_000,
    blank="Everyone",
    note="For the next stage, over all groups.",
    editable=True,
)
REFERENCES = Option(
    "references",
    list,
    "References",
    ["house-random", "house-easy", "house-medium"],
    most=20,
    note="Account names. They need no entry, and get no place.",
)
TIEBREAK_ORDER = Option(
    "tiebreaks",
    list,
    "Tie-breaks, in order",
    [],
    choices={name: tiebreak.english_label for name, tiebreak in TIEBREAKS.items()},
    blank="The usual order",
    item_label="Tie-break",
    editable=True,
)
