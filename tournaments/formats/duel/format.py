from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from games.rules.words import gettext_noop, ngettext, numeral
from tournaments.formats.base import Format
from tournaments.formats.duel.evidence import MOST_PAIRS, sprt_of
from tournaments.formats.options import GAMES_PER_MATCH, Option
from tournaments.formats.snapshot import Snapshot
from web.refusals import Refusal

TEST_OPTIONS = (
    Option("elo0", float, "Not stronger means, in Elo", 0, -1000, 1000),
    Option("elo1", float, "Stronger means, in Elo", 30, -1000, 1000),
    Option("alpha", float, "Risk of a false yes", 0.05, 0, 0.5),
    Option("beta", float, "Risk of a false no", 0.05, 0, 0.5),
    Option("max_pairs", int, "Most pairs of games", 1000, 1, MOST_PAIRS),
)
DEFAULTS = {option.name: option.default for option in TEST_OPTIONS}


class Duel(Format):
    # Translators: A tournament format, which tests whether one bot is stronger than another.
    key, english_label = "duel", gettext_noop("Duel")
    options = (replace(GAMES_PER_MATCH, default=2, least=2, most=2), *TEST_OPTIONS)
    open_ended = is_comparison = True
    # Deterministic bots would otherwise repeat one game.
    needs_openings = True
    panel = "tournaments/formats/duel/panel.html"
    panel_context = "tournaments.formats.duel.views.panel_context"
    supplier = "tournaments.formats.duel.playing.supply"
    api_routes = "tournaments.formats.duel.api"
    page_routes = "tournaments.formats.duel.views"

    def check_options(self, options: Mapping[str, Any]) -> None:
        if options["games_per_match"] != 2:
            detail = "A duel is played in pairs of games."
            raise Refusal(400, "invalid", detail, field="games_per_match")
        super().check_options(options)
        try:
            sprt_of(options)
        except ValueError as error:
            raise Refusal(400, "invalid", str(error)) from None

    def check_field(self, stage: Snapshot, *, starting: bool) -> None:
        if starting and len(stage.seeds) != 2:
            detail = f"A duel has exactly 2 entrants, not {len(stage.seeds)}."
            raise Refusal(409, "wrong_entry_count", detail)

    def describe(self, stage: Snapshot) -> list[str]:
        most = stage.options["max_pairs"]
        sentence = ngettext(
            "The two sides play pairs of games until a sequential test decides whether the first "
            "is stronger, and at most {count} pair.",
            "The two sides play pairs of games until a sequential test decides whether the first "
            "is stronger, and at most {count} pairs.",
            most,
        )
        return [sentence.format(count=numeral(most, ","))]


FORMATS = [Duel()]
