"""An event's front page, and the pages that other apps fill."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.queries.walls import MOST_BOARDS
from players.models import Player
from players.notifications import addresses
from tournaments.models import Stage, Tournament
from tournaments.queries.agenda import timed_rounds
from tournaments.queries.events import IN_THE_FIELD
from tournaments.queries.matches import current_round
from tournaments.views import bracket, crosstable, participation, rounds, rulebook, standings
from tournaments.views.frame import EventPage, event_path

_ROWS = 12
_BRACKET_HEIGHT = 8
_ON_SCREEN = 500
_SCREENS = {
    "standings": gettext_lazy("Standings"),
    "pairings": gettext_lazy("Pairings"),
    "bracket": gettext_lazy("Bracket"),
    "crosstable": gettext_lazy("Crosstable"),
    "boards": pgettext_lazy("the games being played", "Boards"),
}


def _main_panels(page: EventPage) -> dict[str, Any]:
    if not page.begun:
        return {"entrants": standings.entrants(page, size=2 * _ROWS)}
    stage = page.begun[-1]
    panels: dict[str, Any] = {"stage": stage}
    if stage.rules.eliminates:
        if bracket.height_to_show(stage, _BRACKET_HEIGHT) == _BRACKET_HEIGHT:
            return panels | {"bracket": bracket.bracket(page, stage=stage, height=_BRACKET_HEIGHT)}
    elif (
        stage.rules.all_play_all
        and len(stage.seeds) <= _ROWS * stage.options.get("groups", 1) <= 48
    ):
        panels["crosstable"] = crosstable.crosstable(page, stage=stage)
    elif not stage.rules.is_comparison:
        panels["standings"] = standings.standings(page, stage=stage, size=_ROWS)
    if stage.rules.open_ended or page.event.status in Tournament.LIVE:
        panels |= _pairings(page, stage, _ROWS)
    return panels


def _pairings(page: EventPage, stage: Stage, size: int) -> dict[str, Any]:
    if stage.rules.open_ended:
        return {"pairings": rounds.latest(page, stage=stage, size=min(size, _ROWS), before=None)}
    round = current_round(stage)
    return {
        "round": round,
        "details": stage.round_set.filter(number=round).first(),
        "pairings": rounds.pairings(page, stage=stage, round=round, size=size),
    }


def _calendar_url(page: EventPage) -> str:
    """For an entrant or a captain, while the event has times to put in a calendar."""
    event, me = page.event, page.request.user
    if not isinstance(me, Player) or event.status in Tournament.OVER:
        return ""
    plays = any(entry.player == me and entry.is_active for entry in page.mine)
    if not (plays or (event.teams and event.entered_teams.filter(captain=me).exists())):
        return ""
    timed = event.starts_at or timed_rounds().filter(stage__tournament=event).exists()
    return addresses.subscription_url(me) if timed else ""


def overview(page: EventPage) -> HttpResponse:
    event = page.event
    return page.render(
        "overview",
        podium=event.status == Tournament.Status.FINISHED and standings.podium(page),
        part=participation.part_of(page),
        rules=rulebook.event_rules(event, page.stages[0]),
        stage_rules=[(stage, rulebook.stage_rules(event, stage)) for stage in page.stages],
        trf_stage=next((stage for stage in page.begun if stage.has_trf), None),
        calendar_url=_calendar_url(page),
        entered=event.entries.filter(IN_THE_FIELD).count(),
        **_main_panels(page),
    )


def projector(page: EventPage) -> HttpResponse:
    """Without `show`, what the room wants to know at this point of the event."""
    if not page.begun:
        return page.render("projector", entrants=standings.entrants(page, size=_ON_SCREEN))
    stage, done = page.begun[-1], page.event.status == Tournament.Status.FINISHED
    barred = {"bracket": not stage.rules.eliminates, "crosstable": stage not in page.leagues}
    screens = {screen: label for screen, label in _SCREENS.items() if not barred.get(screen)}
    show = page.request.GET.get("show") if page.request.GET.get("show") in screens else None
    height = bracket.height_to_show(stage, _BRACKET_HEIGHT) if stage.rules.eliminates else 0
    if show:
        wanted = {show}
    elif done:
        wanted = {"podium", "standings"}
    elif stage.rules.eliminates:
        wanted = {"bracket"} if height == _BRACKET_HEIGHT else {"pairings"}
    else:
        wanted = {"standings", "pairings"}
    ranked = None if done and len(page.begun) > 1 else stage
    return page.render(
        "projector",
        stage=stage,
        screens=screens,
        show=show,
        boards=MOST_BOARDS,
        podium="podium" in wanted and standings.podium(page),
        standings="standings" in wanted
        and standings.standings(page, stage=ranked, size=_ON_SCREEN),
        bracket="bracket" in wanted and bracket.bracket(page, stage=stage, height=height),
        crosstable="crosstable" in wanted and crosstable.crosstable(page, stage=stage),
        **(_pairings(page, stage, _ON_SCREEN) if "pairings" in wanted else {}),
    )


urlpatterns = [
    event_path("", overview, "tournament"),
    event_path("projector/", projector, "tournament-projector"),
    event_path("boards/", lambda page: page.render("boards"), "tournament-boards"),
    event_path("strength/", lambda page: page.render("strength"), "tournament-strength"),
]
