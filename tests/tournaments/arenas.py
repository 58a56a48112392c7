"""An arena's points, counted afresh from its games by code that shares nothing with the format."""

from collections import defaultdict

from games.models import Game


def recount(event):
    """What each game scored, by account name."""
    shares, scores = defaultdict(list), defaultdict(list)
    games = Game.objects.filter(event=event.pk, status="finished")
    if not event.countdown_stopped_at:
        games = games.filter(ended_at__lte=event.ends_at)
    # A test's clock may stand still, so that games end at the same moment.
    for game in games.order_by("ended_at", "match_game__match").prefetch_related("seats__player"):
        for seat in game.seats.all():
            drawn = game.winner is None and game.reason != "forfeit"
            name, share = seat.player.name, 1 if drawn else 2 * (game.winner == seat.index)
            scores[name].append(share * (2 if shares[name][-2:] == [2, 2] else 1))
            shares[name].append(share)
    return dict(scores)


def scores(cup):
    return {row["player"]: row["scores"] for row in cup.rows("sheets") if row["scores"]}


def assert_points_recount(cup):
    expected = recount(cup.model)
    assert scores(cup) == expected
    points = cup.standings()
    assert points == {name: sum(expected.get(name, [])) for name in points}
