"""The bracket of a stage that eliminates."""

from collections import Counter
from itertools import pairwise
from typing import Any

from django.http import HttpResponse

from tournaments.formats.size import bracket_size
from tournaments.models import Match, Stage, Tournament
from tournaments.queries.history import outline
from tournaments.queries.teams.matches import fixture_rows
from tournaments.views.frame import EventPage, event_path, number_in
from tournaments.views.panels import panel

_TALLEST = 16


def _slots(stage: Stage) -> Counter[tuple[str, int]]:
    """How many matches each round of the full bracket has, whether or not they are played."""
    return stage.rules.bracket_slots(outline(stage))


def height_to_show(stage: Stage, least: int) -> int:
    """Matches in the first column: finished rounds taller than `least` are left out."""
    unfinished = stage.matches.exclude(status=Match.Status.FINISHED)
    slots = _slots(stage)
    return max([least, *(slots[key] for key in unfinished.values_list("bracket", "round"))])


@panel
def bracket(event: Tournament, *, stage: Stage, height: int) -> dict[str, Any]:
    slots = _slots(stage)
    columns: dict[str, dict[int, dict[str, Any]]] = {name: {} for name in Match.Bracket.values}
    matches = stage.fixtures.filter(number__lte=height).order_by("round", "number")
    for row in fixture_rows(event, (m for m in matches if slots[m.bracket, m.round] <= height)):
        match = row.match
        count = slots[match.bracket, match.round] or 1
        column = columns[match.bracket].setdefault(
            match.round, {"title": match.round_title, "slots": [None] * count}
        )
        column["slots"][match.number - 1] = row
    drawn = {name: list(rounds.values()) for name, rounds in columns.items()}
    drawn[Match.Bracket.WINNERS] += drawn.pop(Match.Bracket.GRAND_FINAL)
    sections = []
    for name, title in Match.Bracket.choices:
        rounds = drawn.get(name, [])
        for column, following in pairwise(rounds):
            column["joins"] = "pairs" if len(following["slots"]) < len(column["slots"]) else "level"
        if rounds:
            sections.append({"name": name, "title": title, "rounds": rounds})
    return {"sections": sections, "seeds": {pk: seed for seed, pk in enumerate(stage.seeds, 1)}}


def bracket_page(page: EventPage) -> HttpResponse:
    stage = page.stage_among(page.brackets, "bracket")
    size = bracket_size(len(stage.seeds))
    # By the players left, as in "last 16".
    choices = [size >> shift for shift in range(size.bit_length()) if size >> shift >= _TALLEST]
    last = number_in(page.request.GET, "last")
    if last not in choices:
        last = min(size, 2 * height_to_show(stage, _TALLEST))
    table = bracket(page, stage=stage, height=last // 2)
    return page.render("bracket", stage=stage, table=table, choices=choices, last=last)


urlpatterns = [event_path("bracket/", bracket_page, "tournament-bracket")]
