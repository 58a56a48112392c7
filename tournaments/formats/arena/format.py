from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from games.rules.words import gettext as _
from games.rules.words import gettext_noop, ngettext, numeral, pgettext
from tournaments.formats.arena import sheet
from tournaments.formats.base import Format
from tournaments.formats.nearest import Pair, Tolerance, pair_nearest, untangled
from tournaments.formats.options import GAMES_PER_MATCH, MINUTES
from tournaments.formats.snapshot import QueuedPlayer, Snapshot
from tournaments.scoring.tally import Standing
from web.refusals import Refusal

# In hundredths of the field, so that after two seconds anyone but the last opponent will do.
TOLERANCE = Tolerance(near=10, gap_per_second=45, patience_seconds=20, rematch=16, same_side=4)
# A smaller field is spread as thinly as this one. Among a handful, everyone is near.
_LEAST_FIELD = 50


def levels(seeds: Sequence[int], sheets: Mapping[int, str]) -> dict[int, float]:
    """How far down the standings each competitor is. Of those who are level, the seed leads."""
    order = sorted(seeds, key=lambda one: -sheet.points_of(sheets.get(one, "")))
    step = 100 / max(len(order), _LEAST_FIELD)
    return {one: place * step for place, one in enumerate(order)}


class Arena(Format):
    # Translators: A tournament format.
    key, english_label = "arena", gettext_noop("Arena")
    options = (MINUTES, replace(GAMES_PER_MATCH, most=1))
    open_ended = has_queue = takes_late_entries = is_timed = single_games = True
    # While a game waits for someone who has gone, their opponent scores nothing.
    grace_seconds = 30
    fixed_points = sheet.POINTS
    standing_detail = "tournaments/formats/arena/sheet.html"
    supplier = "tournaments.formats.arena.playing.supply"
    banner = "tournaments.formats.arena.views.banner"
    sheet_reader = "tournaments.formats.arena.scorebook.sheets_of"
    after_forfeit = "tournaments.formats.arena.pausing.pause_absentees"
    api_routes = "tournaments.formats.arena.api"
    page_routes = "tournaments.formats.arena.views"

    def check_options(self, options: Mapping[str, Any]) -> None:
        if options["games_per_match"] != 1:
            detail = "An arena pairs players for one game at a time."
            raise Refusal(400, "invalid", detail, field="games_per_match")
        super().check_options(options)

    def fewest_players(self, stage: Snapshot) -> int:
        return 0

    def pair_queue(
        self, stage: Snapshot, queue: Sequence[QueuedPlayer], others_busy: bool
    ) -> list[Pair]:
        """Each pair's first mover leads it: whoever is owed that more, else the lower placed."""
        return [
            (a, b) if (a.first_moves, -a.level) < (b.first_moves, -b.level) else (b, a)
            for a, b in untangled(pair_nearest(queue, others_busy, TOLERANCE), TOLERANCE)
        ]

    def tally(self, stage: Snapshot) -> dict[int, Standing]:
        return {one: sheet.standing_of(one, stage.sheets.get(one, "")) for one in stage.seeds}

    def order(self, stage: Snapshot, rows: Mapping[int, Standing]) -> Mapping[int, Any]:
        return {one: -row.points for one, row in rows.items()}

    def describe(self, stage: Snapshot) -> list[str]:
        minutes = round(stage.options["minutes"], 3)
        if minutes % 1:
            length = pgettext("a fraction, such as 2.5", "It lasts {minutes} minutes.")
        else:
            length = ngettext(
                "It lasts {minutes} minute.", "It lasts {minutes} minutes.", int(minutes)
            )
        return [
            length.format(minutes=numeral(minutes, ",.10g")),
            _(
                "Whoever is free meets someone near in the standings, for one game at a time. "
                "Join and pause whenever you like."
            ),
        ]

    def describe_scoring(self, stage: Snapshot) -> list[str]:
        return [
            _(
                "A win scores 2 and a draw 1. After two wins in a row each game scores double, "
                "up to and including the first that is not a win."
            ),
            _("A game that ends after the time does not count. Level players share a rank."),
        ]


FORMATS = [Arena()]
