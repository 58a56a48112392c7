"""The pages that only show: standings, the log and the exports."""

from django.http import HttpRequest, HttpResponse

from players.models import Player
from tournaments.admin.pages import chosen_stage, event_page, paged, show
from tournaments.models import Stage, Tournament
from tournaments.queries import standings
from tournaments.scoring.tiebreaks.catalogue import TIEBREAKS


@event_page
def standings_page(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    stage = chosen_stage(request, event)
    rows = (
        [] if stage.status == Stage.Status.WAITING else standings.competitor_standings(event, stage)
    )
    columns = [TIEBREAKS[name] for name in rows[0].tiebreaks if name in TIEBREAKS] if rows else []
    page = paged(request, rows)
    return show(request, event, "standings", "standings", stage=stage, page=page, columns=columns)


@event_page
def log(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    entries = event.log.select_related("actor", "entry__player")
    corrections = "corrections" in request.GET
    if corrections:
        entries = entries.filter(action__in=["corrected", "voided"])
    page = paged(request, entries, 100)
    return show(request, event, "log", "log", page=page, corrections=corrections)


@event_page
def export(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    begun = [stage for stage in event.stages.all() if stage.status != Stage.Status.WAITING]
    trf = [stage for stage in begun if stage.has_trf]
    return show(request, event, "export", "export", trf_stages=trf, stages=begun[1:] and begun)
