"""The explorer's page without its script, its refusals, and its links."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

PAGE = "/study/explorer/"


def follow(client, page, text):
    [address] = re.findall(rf'href="([^"]*)"[^>]*>{text}</a>', page.text)
    address = html.unescape(address)
    return client.get(PAGE + address if address[0] == "?" else address, follow=True)


def test_links_alone_lead_through_a_game_and_keep_the_sources(library, client):
    game = library.play("tictactoe", "b2 a1 c3")
    library.import_lines("tictactoe", "b2 a2 0-1")
    library.sweep()
    page = follow(client, client.get(PAGE, {"variant": "tictactoe", "sources": "people"}), "b2")
    assert "1 game. O scored 0%." in page.text
    assert f'href="/games/{game}/?move=1"' in page.text
    assert "ada won by resignation" in page.text
    assert 'href="/study/analysis/?variant=tictactoe&amp;moves=b2"' in page.text
    page = follow(client, follow(client, follow(client, page, "c3"), "a1"), "Back")
    assert page.context["query"] == "variant=tictactoe&moves=b2,c3&sources=people"


@pytest.mark.parametrize(
    ("slug", "moves", "stone", "then"),
    [
        ("swap2", "h8,h9,j10", "c3", "white,c3"),
        ("renju-soosyrv", "h8,h9,h10,white,a1", "b5", "1,black,b5,b5"),
        ("renju-taraguchi", "h8,white,h9,black,h10,white,j9", "g7", "black,g7"),
        ("renju-taraguchi", "h8,white,h9,black,h10,white,j9", "a1", "offer,a1,.{30,},a1"),
    ],
)
def test_a_row_leads_past_the_choices_of_a_procedure(db, client, slug, moves, stone, then):
    def steps(**asked):
        return ",".join(client.get(f"{PAGE}panel/", asked).json()["position"]["steps"])

    reached = steps(variant=slug, moves=moves, stone=stone)
    assert re.fullmatch(f"{moves},{then}", reached)
    back = client.get(PAGE, {"variant": slug, "moves": reached}).context["back"]
    assert back == f"variant={slug}&moves={moves.removesuffix(',white')}"


def test_a_finished_game_links_to_where_it_left_all_others(library, client):
    game = library.play("gomoku", "h8 i9 j8 g7 a1")
    running = library.start("gomoku", "h8").id
    library.sweep()
    assert follow(client, client.get(f"/games/{game}/"), "Explore this opening").context[
        "query"
    ] == ("variant=gomoku")
    library.play("gomoku", "h8 g9 f8 a1")
    library.sweep()
    page = follow(client, client.get(f"/games/{game}/"), "Explore this opening")
    assert page.context["query"] == "variant=gomoku&moves=h8,i9,j8"
    assert "Explore this opening" not in client.get(f"/games/{running}/").text
    assert client.get(f"{PAGE}games/{running}/").status_code == 409


def test_there_is_no_help_in_ones_own_rated_game(library, client, api):
    ada, _, cyd = library.people
    library.play("gomoku", "h8 i9 j8 g7")
    library.start("gomoku", "h8 g9", rated=True)
    library.sweep()
    asked = {"variant": "gomoku", "moves": "h8,i9"}
    refused = api(ada).get("/api/v1/explorer/", asked)
    assert (refused.status_code, refused.json()["code"]) == (403, "fair_play")
    client.force_login(ada)
    panel = client.get(f"{PAGE}panel/", asked).json()
    assert panel["marks"] == []
    for text in (panel["html"], client.get(PAGE, asked).text):
        assert refused.json()["detail"] in html.unescape(text)
        assert "stone=" not in text
    client.force_login(cyd)
    assert client.get(f"{PAGE}panel/", asked).json()["marks"] == [[5, 7, 100, True]]


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({"sources": "people,martians"}, "invalid_sources"),
        ({"variant": "chess"}, "unknown_variant"),
        ({"moves": "h8,h8"}, "cell_taken"),
        ({"moves": "h8", "stone": "h8"}, "forbidden_move"),
        ({"stone": "z99"}, "invalid_moves"),
        ({"variant": "tictactoe", "moves": "a1,b1,a2,b2,a3", "stone": "c1"}, "game_over"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(db, client, asked, code):
    answer = client.get(f"{PAGE}panel/", asked)
    assert (answer.status_code, answer.json()["code"]) == (400, code)
    assert client.get(PAGE, asked).status_code == 400


def test_more_moves_and_examples_take_no_more_queries(library, client):
    def queries():
        library.sweep()
        with CaptureQueriesContext(connection) as made:
            page = client.get(PAGE, {"all": ""})
        return len(made), len(page.context["rows"])

    library.import_lines("gomoku", "a1 b2 1-0", "a1 b3 1-0", "a1 b4 1-0")
    few, _ = queries()
    library.import_lines("gomoku", *(f"{c}{row} o15 0-1" for c in "abc" for row in range(4, 9)))
    assert queries() == (few, 16)
    assert "Show all 16 moves" in client.get(PAGE).text
