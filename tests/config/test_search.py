import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from config import search
from games.models import Variant
from games.queries import search as game_search
from games.services.play.start import start_game
from players.models import Club, Player
from tests.tournaments.events import Event, ok, refusal


@pytest.fixture
def find(api):
    def ask(text, kind, viewer=None):
        rows = ok(api(viewer).get("/api/v1/search/", {"q": text}))["results"]
        return [row["id"] for row in rows if row["kind"] == kind]

    return ask


@pytest.fixture
def play(now):
    def start(*players, **options):
        now.advance(1)
        return start_game(Variant.objects.named("tictactoe"), players, **options).id

    return start


@pytest.fixture
def cup(api, settle, make_player):
    olga = make_player("olga", organiser=True)
    return lambda players=0, **options: Event(api, settle, olga, players, "round_robin", **options)


def test_players_are_found_whatever_the_case_and_accents_and_the_closest_first(find, make_player):
    make_player("a1", display_name="Samuel Müller")
    make_player("a0", display_name="Rosamund Öz")
    make_player("z9", display_name="Sam")
    make_player("gone", display_name="Sam", is_active=False)
    assert find("SAM", "player") == ["z9", "a1", "a0"]
    assert find("muller samu", "player") == find("@a1", "player") == ["a1"]
    assert find("%", "player") == find("_", "player") == []


def test_events_and_clubs_are_found_and_every_link_opens(find, cup, monkeypatch, now):
    old = cup(name="Été Open 2019").id
    now.advance(1)
    new = cup(name="Été Open 2024").id
    Club.objects.create(slug="oak", name="Club de l'Été")
    assert find("open ETE", "tournament") == [new, old]
    assert find("ete", "club") == ["oak"]
    page = Client().get("/search/?q=ete")
    assert [Client().get(hit.path).status_code for hit in page.context["hits"]] == [200] * 3
    monkeypatch.setattr(search, "NEWEST_COMPARED", 1)
    assert find("Été 2019", "tournament") == [old]


def test_games_are_found_by_id_by_player_and_by_pair(find, play, make_player, monkeypatch):
    zoe, sam = make_player("zoe", display_name="Zoë Ray"), make_player("sam")
    bot = make_player("heron", "bot")
    early, between = play(zoe, bot), play(sam, zoe)
    later = [play(sam, bot) for _ in range(3)]
    assert find("zoe", "game") == [between, early]
    assert (
        find(early, "game") == find(f"https://example.org/games/{early}/review/", "game") == [early]
    )
    for text in ("zoe sam", "sam vs. Zoe Ray", "Zoe Ray sam", "sam – zoe"):
        assert find(text, "game") == [between], text
    monkeypatch.setattr(game_search, "LATEST_GAMES", 2)
    assert find("heron", "game") == later[:0:-1]
    assert find("heron v zoe", "game") == [early]


def test_a_clubs_recorded_games_are_found_once_they_count(find, api, make_player):
    club = Club.objects.create(slug="oak", name="Oak")
    zoe, sam = make_player("zoe"), make_player("sam", listed=False)
    for member in (zoe, sam):
        club.memberships.create(player=member)
    url = "/api/v1/clubs/oak/games/"
    game = ok(api(sam).post(url, {"players": ["sam", "zoe"], "result": "1-0"}))["id"]
    assert find("zoe", "recorded_game") == []
    ok(api(zoe).post(f"{url}{game}/confirm/"))
    assert find("zoe", "recorded_game") == find("zoe vs sam", "recorded_game", sam) == [game]
    assert find("zoe vs sam", "recorded_game") == []
    assert "Unlisted player" in Client().get("/search/?q=zoe").text


def test_nothing_private_is_found_by_an_outsider(find, cup, play, make_player):
    private = cup(2, name="Lab 3", access="private").start()
    private.play_out()
    [game] = private.matches()[0]["games"]
    series = ok(
        private.client.post("/api/v1/series/", {"name": "Labs", "tournaments": [private.id]})
    )
    p1, olga = Player.objects.get(name="p1"), private.organiser
    for text, kind, found in (
        ("lab", "tournament", private.id),
        ("lab", "series", series["id"]),
        (game, "game", game),
    ):
        assert find(text, kind, p1) == [found]
        assert find(text, kind) == find(text, kind, make_player()) == []
    assert find("p1", "game") == []

    child = make_player(
        "ivo", display_name="Ivo Tamm", listed=False, is_junior=True, created_by=olga
    )
    public = play(p1, child)
    assert find("tamm", "player", olga) == ["ivo"]
    assert find("tamm", "player") == find("tamm", "game") == find("p1 vs tamm", "game") == []
    page = Client().get("/search/?q=p1").text
    assert public in page
    assert child.outside_label in page
    assert "Tamm" not in page


def test_a_bot_is_not_found_by_its_owner_or_its_roster_name(find, cup, make_player):
    bot = make_player("heron", "bot", owner=make_player("tvarga", display_name="Teo Varga"))
    contest = cup(access="private", hosting={}, venue="online")
    contest.model.entries.create(player=bot, alias="Teo Varga")
    assert find("varga", "player") == ["tvarga"]
    assert "varga" not in Client().get("/search/?q=heron").text.lower()


def test_more_to_find_takes_no_more_queries(find, play, cup, make_player):
    zoe, counts = make_player("zoe"), []
    for times in (1, 11):
        for _ in range(times):
            play(zoe, make_player())
            cup(name="Zoe's")
        with CaptureQueriesContext(connection) as queries:
            assert len(find("zoe", "game")) == min(times, 10)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_text_stays_text_and_has_a_limit(api):
    assert refusal(api().get("/api/v1/search/")) == (400, "invalid")
    assert refusal(api().get("/api/v1/search/", {"q": "a" * 101})) == (400, "invalid_q")
    page = Client().get("/search/", {"q": '"><b>'}).text
    assert "Nothing found" in page
    assert '"><b>' not in page
