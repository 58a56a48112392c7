"""A team event's figures, added up from the API's boards alone."""

from collections import Counter

_POINTS = {"1-0": (1, 0), "0-1": (0, 1), "draw": (0.5, 0.5), "0-0": (0, 0)}


def _team_match(boards, games):
    """Each team's game points, and the teams of which someone came."""
    scored, came = Counter(), set()
    for board in boards:
        assert [name[0].upper() for name in board["players"]] == board["teams"][
            : len(board["players"])
        ]
        for text in board["results"] if len(board["players"]) == 2 else ["1-0 forfeit"] * games:
            for team, points in zip(board["teams"], _POINTS[text.split()[0]], strict=True):
                scored[team] += points
                came |= {team} if points or "forfeit" not in text else set()
    return scored, came


def assert_teams_recount(cup, size, games):
    """For an event that is over, with `size` boards and `games` on each."""
    all_boards = cup.matches()
    for stage in cup.client.get(cup.url).json()["stages"]:
        table = cup.rows("team-standings", stage=stage["number"])
        annulled = {row["team"] for row in table if "count for nobody" in row["note"]}
        game_points, match_points = Counter(), Counter()
        for tie in cup.rows("team-matches", stage=stage["number"]):
            if len(tie["teams"]) == 1:
                if stage["format"] == "swiss":
                    game_points[tie["teams"][0]] += size * games
                    match_points[tie["teams"][0]] += 2
                continue
            scored, came = _team_match([b for b in all_boards if b["id"] in tie["boards"]], games)
            best = [team for team in came if scored[team] == max(scored.values())]
            if len(best) == 1 or not stage["format"].endswith("elimination"):
                assert tie["winner"] == (best[0] if len(best) == 1 else None)
            else:
                assert tie["winner"] in (best or [None])
            if annulled.isdisjoint(tie["teams"]):
                game_points.update(scored)
                match_points.update(dict.fromkeys(best, 2 if len(best) == 1 else 1))
        found = {row["team"]: (row["game_points"], row["match_points"]) for row in table}
        assert found == {team: (game_points[team], match_points[team]) for team in found}
        if not stage["format"].endswith("elimination"):
            for group in {row["group"] for row in table}:
                ranked = [r for r in table if r["group"] == group and r["rank"]]
                order = [found[row["team"]] for row in ranked if row["team"] not in annulled]
                assert order == sorted(order, reverse=True)
