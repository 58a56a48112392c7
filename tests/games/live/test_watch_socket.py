"""The watch socket of a real site."""

import json
import secrets

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.harness.site import Site


def open_socket(url, route, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    address = f"{url.replace('http', 'ws')}/api/v1/{route}"
    return connect(address, additional_headers=headers, proxy=None, open_timeout=60, **options)


def await_message(socket, **wanted):
    for _ in range(20):
        message = json.loads(socket.recv(60))
        if wanted.items() <= message.items():
            return message
    raise AssertionError(f"no message with {wanted}")


def new_game(site):
    players = [site.account(f"w{secrets.token_hex(4)}") for _ in range(2)]
    asked = {"variant": "tictactoe", "players": [player.name for player in players]}
    return site.organiser.post("games/", json=asked).json()["id"], players


def test_a_watcher_gets_the_game_then_its_moves_offers_and_ending(site):
    game, (first, second) = new_game(site)
    with open_socket(site.url, f"games/{game}/watch/", origin=site.url) as socket:
        assert await_message(socket, type="game")["game"] == first.get(f"games/{game}/").json()
        first.post(f"games/{game}/moves/", json={"seq": 0, "row": 1, "col": 1})
        assert await_message(socket, type="game")["game"]["moves"] == [[1, 1]]
        first.post(f"games/{game}/draw/")
        assert await_message(socket, type="game")["game"]["offers"][0]["kind"] == "draw"
        second.post(f"games/{game}/draw/")
        assert await_message(socket, type="game")["summary"] == "Draw by agreement"


def test_another_site_s_page_is_refused(site):
    game, _ = new_game(site)
    for origin in ("https://other.example", "null", f"{site.url}.other.example"):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(site.url, f"games/{game}/watch/", origin=origin)


@pytest.mark.parametrize(
    ("route", "token", "code"),
    [
        ("games/nothing/watch/", None, 4404),
        ("games/nothing/watch/", "wrong", 4401),
        ("watch/", None, 4400),
        ("watch/?games=%00", None, 4400),
        ("watch/?games=" + ",".join("a" * 65), None, 4400),
    ],
)
def test_a_refusal_is_a_close_code(site, route, token, code):
    with open_socket(site.url, route, token) as socket, pytest.raises(ConnectionClosed) as closed:
        socket.recv(60)
    assert closed.value.rcvd.code == code


def test_spectators_are_counted_but_not_players_or_walls(site):
    (game, (player, _)), (other, _) = new_game(site), new_game(site)
    route = f"games/{game}/watch/"
    with (
        open_socket(site.url, route, player.token) as own,
        open_socket(site.url, f"watch/?games={game},{other},nothing") as wall,
    ):
        assert {await_message(wall, type="game")["game"]["id"] for _ in "12"} == {game, other}
        with open_socket(site.url, route), open_socket(site.url, route):
            await_message(own, type="watchers", count=2)
        await_message(own, type="watchers", count=0)


@pytest.mark.starts_a_site
def test_watchers_of_every_web_process_share_moves_and_one_count(tmp_path):
    """Two processes when the suite runs on PostgreSQL and Redis; an embedded site has one."""
    with Site(tmp_path, webs=2, workers=0) as site:
        game, (first, _) = new_game(site)
        route = f"games/{game}/watch/"
        with open_socket(site.urls[-1], route) as far:
            with open_socket(site.urls[0], route):
                await_message(far, type="watchers", count=2)
                first.post(f"games/{game}/moves/", json={"seq": 0, "row": 1, "col": 1})
                assert await_message(far, type="game")["game"]["seq"] == 1
            await_message(far, type="watchers", count=1)
