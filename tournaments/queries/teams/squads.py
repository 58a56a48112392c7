"""Teams with their players, their line-ups and their board prizes."""

from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from tournaments.models import Entry, Stage, Team, Tournament
from tournaments.queries.standings import entries_of
from tournaments.queries.team_scores import TeamScores
from tournaments.teams.players import BoardScore, board_prizes


def teams_of(t: Tournament) -> QuerySet[Team]:
    teams = t.entered_teams.select_related("captain").prefetch_related("members__player")
    return teams.order_by(F("seed").asc(nulls_last=True), "pk")


def teams_near(user: Any) -> QuerySet[Team]:
    """Those that the user may lead or play for. `Team.is_led_by` tells which."""
    playing = Entry.objects.filter(Q(player=user.pk) | Q(player__owner=user.pk)).values("team")
    teams = Team.objects.filter(Q(captain=user.pk) | Q(captain__owner=user.pk) | Q(pk__in=playing))
    return teams.select_related("captain").prefetch_related("members__player").order_by("pk")


def line_up(team: Team, stage: Stage, step: int) -> list[Entry]:
    """Who sits at the team's boards in that round, or would if it were paired now."""
    boards = stage.matches.filter(step=step).values_list("lineup", flat=True)
    seated = {entry for lineup in boards for entry in lineup}
    found = [entry for entry in team.players if entry.pk in seated]
    coming = [] if found else TeamScores(stage).line_up(team.pk, step)
    return found or [entry for entry in team.players if entry.pk in coming]


class Prizes(NamedTuple):
    rows: list[tuple[BoardScore, Entry]]
    games_needed: int


def prizes(t: Tournament) -> Prizes:
    """Over all stages."""
    boards = list(t.matches.exclude(results=[]).values_list("board", "lineup", "results"))
    entries, teams = entries_of(t.pk), t.entered_teams.in_bulk()
    barred = set()
    for entry in entries.values():
        entry.team = team = teams[entry.team_id]
        if Entry.Status.DISQUALIFIED in (entry.status, team.status):
            barred.add(entry.pk)
    scores, needed = board_prizes(boards, t.team_rules.prize_games, barred)
    return Prizes([(score, entries[score.player]) for score in scores], needed)
