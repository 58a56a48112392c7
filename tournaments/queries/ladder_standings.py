"""A ladder's standings. Points grow with time spent, so a rated ladder ranks by rating."""

from django.db.models import Count

from ratings.queries.ledger import ratings_after, ratings_of
from tournaments.formats.results import parse
from tournaments.formats.scoresheet import total
from tournaments.formats.scoring import game_points
from tournaments.models import Entry, Match, Stage
from tournaments.queries.standings import Standing, entries_of


def standings(stage: Stage) -> list[Standing]:
    t = stage.tournament
    rows = {pk: Standing(0, entry) for pk, entry in entries_of(t.pk).items()}
    finished = stage.matches.filter(status=Match.Status.FINISHED)
    alike = finished.values_list("lineup", "outcome", "results").annotate(count=Count("*"))
    for lineup, outcome, results, count in alike:
        scored = zip(lineup, parse(outcome, 2).points, game_points(results, 2), strict=True)
        for pk, share, from_games in scored:
            row = rows[pk]
            row.played += count
            row.won += count * (share == 1)
            row.drawn += count * (share == 0.5)
            row.lost += count * (share == 0)
            row.game_points += count * from_games
    players = [row.entry.player_id for row in rows.values()]
    if stage.status == Stage.Status.FINISHED:  # later games elsewhere must not move the podium
        ratings = ratings_after(t.pk, t.variant_id, players)
    else:
        ratings = ratings_of(t.variant_id, players)
    for row in rows.values():
        row.points = total([row.won * t.points_win, row.drawn * t.points_draw])
        row.tiebreaks = {"rating": round(ratings[row.entry.player_id], 1)} if t.rated else {}
        row.note = "" if row.entry.is_active else row.entry.get_status_display()
    ranked = sorted(rows.values(), key=_order)
    for place, row in enumerate(ranked):
        level = place and _order(row) == _order(ranked[place - 1])
        row.rank = ranked[place - 1].rank if level else place + 1
    return ranked


def _order(row: Standing) -> tuple[bool, bool, float]:
    """A rating earned elsewhere gives no place here until its holder has played."""
    merit = row.tiebreaks.get("rating", row.points) if row.played else 0
    return row.entry.status == Entry.Status.DISQUALIFIED, not row.played, -merit
