import re

import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext

from games.models import Game, Variant, Viewer
from games.services.play.start import start_game
from players.models import Player
from players.services import accounts
from ratings.models import Change, Rating
from ratings.queries.ledger import career

PAGES = [
    *("/players/a/", "/players/a/games/", "/leaderboard/", "/variants/", "/variants/tictactoe/"),
    *("/variants/tictactoe/strength/", "/head-to-head/?player=a&opponent=b"),
]


@pytest.fixture
def page(client):
    def fetch(path, status=200):
        response = client.get(path)
        assert response.status_code == status, path
        return response.content.decode()

    return fetch


def words(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_every_page_stands_on_an_empty_site(club, page):
    club.add("a"), club.add("b")
    for path in PAGES:
        assert 'class="empty"' in page(path) or "No games yet" in page(path), path


def test_a_profile_shows_rating_record_streak_opponents_and_bots(club, page):
    club.add("a-bot", kind="bot", owner=club["a"])
    for names in ["a b", "a b", "b a"]:
        club.report(names)
    html = page("/players/A/")
    for expected in [
        "Rating, provisional 1512 ? Peak 1531 Games 3 Score 67%",
        "First 2 0 0 100% Second 0 0 1 0%",
        "Now 1 loss Most wins in a row 2",
        "b 2 – 0 – 1",
        "Bots a-bot",
    ]:
        assert expected in words(html)
    assert "/new/challenge/?opponent=a&amp;variant=tictactoe" in html


def test_a_long_career_is_sampled_evenly_and_ends_at_the_latest_game(club, monkeypatch):
    for module in ("maths.replaying", "queries.ledger"):
        monkeypatch.setattr(f"ratings.{module}.MILESTONE_EVERY", 4)
    for _ in range(13):
        club.report("a b")
    rating = Rating.objects.get(competitor__player__name="a")
    for points, games in {7: [2, 4, 6, 8, 10, 12, 13], 5: [4, 8, 12, 13]}.items():
        monkeypatch.setattr("ratings.queries.ledger.CHART_POINTS", points)
        assert [change.games for change in career(rating, None)] == games


def test_history_pages_keep_their_filter(club, page, monkeypatch):
    monkeypatch.setattr("ratings.views.players.GAMES_PER_PAGE", 2)
    games = [club.report(names) for names in ["a b", "b a", "a b", "a b"]]
    first = page("/players/a/games/?outcome=win")
    older = re.search(r'href="(\?outcome=win&amp;before=\d+)"', first)[1].replace("&amp;", "&")
    second = page(f"/players/a/games/{older}")
    assert [(game in first, game in second) for game in games] == [
        (False, True),
        (False, False),
        (True, False),
        (True, False),
    ]


def test_equal_ratings_share_a_rank_also_across_pages(club, page, monkeypatch):
    monkeypatch.setattr("ratings.views.leaderboard.ROWS_PER_PAGE", 3)
    monkeypatch.setattr("ratings.queries.leaderboard.PROVISIONAL_GAMES", 1)
    club.add("c", kind="bot")
    club.report("a b"), club.report("c d")
    assert "1 a 1516 ? 1516 1 1 c bot 1516 ? 1516 1 3 b 1484" in words(page("/leaderboard/"))
    assert "3 d 1484" in words(page("/leaderboard/?page=2"))
    assert 'rel="next" href="?kind=&amp;page=2"' in page("/leaderboard/?kind=")
    assert 'rel="prev" href="?page=1"' in page("/leaderboard/?page=2")
    assert "games 1 c bot 1516 ? 1516 1 Live boards" in words(page("/leaderboard/?kind=bot"))


def test_names_and_versions_stay_text(club, page):
    club.add("a", display_name="<b>x</b>", version='"><i>v')
    club.report("a b")
    club.import_game(['"><i>x', "y"], rated=True)
    for path in [*PAGES, "/players/b/", "/leaderboard/?kind=imported"]:
        html = page(path)
        assert "<b>x" not in html, path
        assert "<i>" not in html, path


def test_a_private_game_shows_on_no_page_but_to_its_audience(club, page, client):
    hidden = {"event": "class", "audience": "class"}
    finished = club.report("a secret", **hidden)
    running = start_game(Variant.objects.first(), [club["a"], club["secret"]], **hidden).id
    club.add("b"), club.add("outsider", organiser=True)
    client.force_login(club["outsider"])
    for path in [*PAGES, "/admin/ratings/change/"]:
        html = page(path)
        assert finished not in html, path
        assert running not in html, path
        assert "secret" not in html or path == "/leaderboard/", path
    Viewer.objects.create(audience="class", player=club["a"])
    client.force_login(club["a"])
    assert finished in page("/players/a/")
    assert running in page("/players/a/")


def test_a_closed_account_has_no_profile_and_no_link(club, page):
    club.report("a b")
    Player.objects.filter(name="b").update(is_active=False)
    page("/players/b/", 404)
    assert not any("/players/b/" in page(path) for path in PAGES[:-1])


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/players/a/games/?opponent=nobody", 404, "no player named"),
        ("/players/a/games/?before=x", 400, "before"),
        ("/leaderboard/?page=0", 400, "page"),
        ("/variants/chess/", 404, "no variant"),
        ("/variants/tictactoe/strength/?anchor=nobody", 404, "no player named"),
        ("/head-to-head/?player=a&opponent=nobody", 404, "no player named"),
    ],
)
def test_a_bad_address_names_its_fault(club, page, path, status, cause):
    club.report("a b")
    assert cause in page(path, status)


def test_queries_do_not_grow_with_the_rows(club, page):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in PAGES:
                page(path)
        return len(captured)

    club.play("a b", [0, 3, 1, 4, 2]), club.play("b a", [0, 3, 1, 4, 2])
    few = queries()
    for name in "bcdef":
        club.add(f"bot-{name}", kind="bot", owner=club["a"])
        club.report(f"a {name}"), club.report(f"{name} a", variant="gomoku")
    assert queries() == few


def test_tags_for_other_apps_pages(club, rf):
    game = Game.objects.get(pk=club.report("a b", event="cup"))
    context = {"game": game, "a": club["a"], "new": club["new"], "request": rf.get("/?anchor=b")}

    def render(tag):
        return words(Template("{% load ratings %}{% " + tag + " %}").render(Context(context)))

    assert render("player_rating a game.variant") == "1516 ?"
    assert render("player_rating new game.variant") == ""
    changes = [render(f"change_of game {seat} as c %}}{{% change_figure c") for seat in (0, 1)]
    assert changes == ["+16", "−16"]
    assert render("top_ratings 1").endswith("– a 1516 ?")
    assert "b lost all 1500" in render("event_strength game.event")


def test_the_admin_shows_the_ledger_and_changes_nothing(club, page, client):
    game, other = club.report("a b"), club.report("a c", variant="gomoku")
    client.force_login(club.add("root", organiser=True, is_superuser=True))
    assert "1516.00 (+16.00)" in page("/admin/ratings/change/")
    assert other in page("/admin/ratings/change/?variant=gomoku&q=C")
    assert other in page(f"/admin/ratings/change/?q={other}")
    assert game not in page("/admin/ratings/change/?q=nobody")
    row = Change.objects.first().pk
    for path in ["add/", f"{row}/change/", f"{row}/delete/"]:
        assert client.post(f"/admin/ratings/change/{path}", {"post": "yes"}).status_code == 403


def test_the_chart_reaches_the_peak_that_sampling_would_drop(club, client, monkeypatch):
    monkeypatch.setattr("ratings.queries.ledger.CHART_POINTS", 2)
    for places in [(1, 2), *[(2, 1)] * 5]:
        club.report("a b", places)
    shown = client.get("/players/a/")
    assert [(c.games, c.after == 1516) for c in shown.context["changes"]] == [
        *((1, True), (3, False), (6, False))
    ]
    line = shown.context["line"]
    assert min(float(point.split(",")[1]) for point in line["points"].split()) == line["peak_y"]


def test_the_chart_agrees_with_figures_that_private_games_gave(club, client):
    club.report("a b", (2, 1)), club.report("a c", (2, 1))
    line = client.get("/players/a/").context["line"]
    assert line["points"].startswith(f"0.0,{line['peak_y']}"), "1500 would stand above the peak"
    for _ in range(5):
        club.report("a d", event="class", audience="class")
    shown = client.get("/players/a/")
    line, rating = shown.context["line"], shown.context["career"].rating
    assert line["axis"].high >= rating.peak > 1520
    assert line["end_y"] == line["peak_y"]
    assert "Public games 2 Rated games 7" in words(shown.content.decode())


def test_rounded_figures_add_up_and_do_not_claim_a_perfect_score():
    context = Context({"change": Change(before=1515.6, after=1530.3), "score": 0.997})
    tags = "{% load ratings %}{% change_figure change %} {{ score|percent }} {{ 1|percent }}"
    assert words(Template(tags).render(context)) == "+14 99% 100%"


def test_namesakes_differ_and_a_forfeit_says_who_won(club, page):
    club.players = {name: accounts.create_player(name, display_name="Sam Lee") for name in "ab"}
    club.report("a b"), club.report("a b", forfeit=True)
    for path in ["/leaderboard/", "/variants/tictactoe/strength/", PAGES[-1]]:
        assert "Sam Lee (@a)" in page(path) and "Sam Lee (@b)" in page(path), path
    assert "Sam Lee (@a) against Sam Lee (@b)" in words(page(PAGES[-1]))
    assert "Won by forfeit" in page("/players/a/games/")
    assert "Lost by forfeit" in page("/players/b/games/")
