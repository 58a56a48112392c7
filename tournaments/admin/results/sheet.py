"""A round's results on one screen."""

import re
from collections import defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict

from players.models import Player
from tournaments import store
from tournaments.admin.pages import chosen_stage, go, helper_page, number_in, organises, paged, show
from tournaments.admin.results.rulings import as_shown, fingerprint
from tournaments.formats.base import count
from tournaments.models import Match, Stage, Tournament, Venue
from tournaments.queries.by_name import matches_of
from tournaments.queries.matches import MatchRow, current_step, last_step, match_rows
from tournaments.scoring import match_score
from tournaments.scoring.results import BYE
from tournaments.services.advancing import results
from tournaments.services.matchplay.board_moves import game_to_relay
from tournaments.services.matchplay.helper_limits import HelperLimits
from web.forms import reporting
from web.lists import searched
from web.refusals import Refusal

_GAMES_AT_ONCE = 6
# The value, the mark on its button, and what the mark means.
_CHOICES = [
    ("1-0", "1–0", "first player wins"),
    ("draw", "½–½", "draw"),
    ("0-1", "0–1", "second player wins"),
    ("1-0 forfeit", "+ −", "first player wins by forfeit"),
    ("0-1 forfeit", "− +", "second player wins by forfeit"),
    ("0-0 forfeit", "− −", "neither came"),
    ("", "…", "no result yet"),
]


class Line(NamedTuple):
    row: MatchRow
    open_games: list[int]
    shown: str
    relay: int | None
    """The game that is being relayed, or could be."""
    closed: str
    """Why the viewer, a helper, cannot enter or correct it."""


@helper_page
def sheet(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    stage = chosen_stage(request, event)
    number = number_in(request.GET.get("round")) or current_step(stage)
    matches = stage.matches.filter(step=number).order_by("-bracket", "number", "board")
    if search := searched(request):
        matches = matches_of(event, search).filter(stage=stage).order_by("-step", "number")
    # A bracket's byes can be most of its first round, and nothing is ever entered for one.
    page = paged(request, matches.exclude(outcome=BYE) if stage.rules.eliminates else matches)
    if request.method == "POST":
        _save(request, actor, event)
        if search:
            return go(event, "sheet", stage=stage.number, q=search, page=page.number)
        if matches.exclude(status=Match.Status.FINISHED).exists():
            return go(event, "sheet", stage=stage.number, round=number, page=page.number)
        return go(event, "control" if organises(actor, event) else "sheet")
    limits = HelperLimits(actor, event)
    lines = [_line(event, row, limits) for row in match_rows(page)]
    steps = Paginator(range(last_step(stage)), 1)
    return show(
        request,
        event,
        "sheet",
        "sheet",
        stage=stage,
        round=number,
        rounds=list(steps.get_elided_page_range(min(number, steps.num_pages), on_each_side=5)),
        pairing=stage.round_set.filter(number=number).first(),
        page=page,
        lines=lines,
        choices=_CHOICES,
        search=search,
        between_rounds=_is_between_rounds(event, stage),
        to_enter=any(line.open_games for line in lines),
    )


def _is_between_rounds(event: Tournament, stage: Stage) -> bool:
    running = event.status in Tournament.LIVE and stage.status == Stage.Status.RUNNING
    return running and stage.rules.pairs_by_round and not store.has_unfinished(stage)


def _line(event: Tournament, row: MatchRow, limits: HelperLimits) -> Line:
    match = row.match
    relay = match.live_number if match.relayed else game_to_relay(match)
    closed = limits.why_closed(match)
    return Line(row, [] if closed else _open_games(event, row), fingerprint(match), relay, closed)


def _open_games(event: Tournament, row: MatchRow) -> list[int]:
    match = row.match
    playable = match.status != Match.Status.FINISHED and None not in match.lineup
    if event.status in Tournament.OVER or not playable or match.venue != Venue.BOARD:
        return []
    length = match_score.score(match.results, match.rules).length
    known = [*match.results, *[None] * length]
    return [game for game in range(length) if known[game] is None][:_GAMES_AT_ONCE]


def _entered(data: QueryDict) -> dict[int, dict[int, str]]:
    entered: dict[int, dict[int, str]] = defaultdict(dict)
    for key in data:
        found = re.fullmatch(r"result-([0-9]{1,15})-([0-9]{1,4})", key)
        if found and (text := str(data[key]).strip()):
            entered[int(found[1])][int(found[2])] = text
    return entered


def _save(request: HttpRequest, actor: Player, event: Tournament) -> None:
    """Each match on its own, so that one slip does not cost the rest of the sheet."""
    saved = 0
    for match_id, games in _entered(request.POST).items():
        shown = request.POST.get(f"shown-{match_id}")
        with reporting(request), as_shown(event, match_id, shown) as match:
            wanted = dict(enumerate(match.results)) | games
            try:
                results.enter_results(actor, match, [wanted.get(n) for n in range(max(wanted) + 1)])
            except Refusal as refusal:
                detail = f"{match.title} was not saved. {refusal.detail}"
                raise Refusal(refusal.status, refusal.code, detail) from None
            saved += 1
    if saved:
        messages.success(request, f"Results saved for {count(saved, 'match', 'matches')}.")
