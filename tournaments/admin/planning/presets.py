"""Starting points for the form that creates an event."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    title: str
    summary: str
    settings: dict[str, Any]
    stages: list[dict[str, Any]]
    for_a_club: bool = False


USUAL_FORMAT = "swiss"
_LEAGUE: dict[str, Any] = {"format": "round_robin"}
_UNTIMED = {"minutes": None, "increment": None}

PRESETS = {
    "class": Preset(
        "A contest of remote bots",
        "Bots play a Swiss from their authors' own computers. Import a list and hand out tokens.",
        {"admits": "bots", "access": "private", "per_move": 5, **_UNTIMED},
        [{"format": USUAL_FORMAT, "games_per_match": 2}],
    ),
    "club": Preset(
        "A club evening",
        "Rounds over the board, paired when you say so. Any match can move online.",
        {"venue": "board", "advance": "manual", "late_entry": True},
        [{"format": USUAL_FORMAT}],
        for_a_club=True,
    ),
    "quick": Preset(
        "An arena",
        "Half an hour of quick games online. Players come and go, and streaks score double.",
        {"minutes": 2, "increment": 2, "late_entry": True},
        [{"format": "arena", "minutes": 30}],
    ),
    "championship": Preset(
        "A championship",
        "Gomoku with Swap2, or renju, over the board. You can relay the boards live.",
        {"variant": "swap2", "venue": "board", "advance": "manual", "check_in": True},
        [{"format": USUAL_FORMAT}],
    ),
    "league": Preset(
        "A league",
        "Everyone meets everyone, with a due date for each round if you like.",
        {},
        [_LEAGUE],
    ),
    "teams": Preset(
        "A team league",
        "Teams meet on four boards. Captains set the line-ups and report their matches.",
        {"venue": "board", "boards": 4, "reserves": 2},
        [_LEAGUE],
    ),
    "cup": Preset(
        "Groups and a knockout",
        "The best of each group seed a bracket that ends in a final.",
        {},
        [
            _LEAGUE | {"groups": 2, "qualifiers": 4},
            {"format": "single_elimination", "third_place": True},
        ],
    ),
}
