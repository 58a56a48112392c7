"""Procedures, passes and losing fouls on the pages, through their plain forms."""

import random
import re
from html import unescape

import pytest

from games.models import Variant
from games.models.actor import Actor
from games.models.review import Review
from games.queries.updates import game_update
from games.rules import cell_name
from games.rules.procedures.registry import PROCEDURES
from games.services.play import leaving
from games.storage import store
from tests.games.pages.test_game_page import cells, do, taken

RENJU = "renju-soosyrv"
# Ada opens, and Bob takes Black. The four stones are symmetric about their column.
TO_THE_OFFERS = "h8 h9 h7 black h10 2 black"
TO_STONE_SIX = f"{TO_THE_OFFERS} g7 h6 h6 a1"


def status(page):
    return unescape(re.search(r'<p id="status"[^>]*>(.*?)</p>', page.text)[1])


def listed(page):
    moves = re.search(r'<ol id="moves".*?</ol>', page.text)[0]
    return [re.sub("<.*?>", "", item) for item in re.findall("<li.*?</li>", moves)]


@pytest.mark.parametrize(
    ("variant", "steps", "player", "task"),
    [
        (RENJU, "", 0, "place stone 1 (black) on the centre"),
        (RENJU, "h8 h9", 0, "place stone 3 (black) within the central 5×5 square"),
        (RENJU, "h8 h9 h7", 1, "choose a colour (White moves next)"),
        (RENJU, "h8 h9 h7 black h10", 0, "declare how many fifth stones Black must offer"),
        (RENJU, "h8 h9 h7 black h10 2", 1, "choose a colour (Black will offer 2 fifth stones)"),
        (RENJU, f"{TO_THE_OFFERS} g7", 1, "offer a fifth stone (2 of 2)"),
        (RENJU, f"{TO_THE_OFFERS} g7 h6", 0, "keep one of the 2 offers"),
        ("swap2", "a1 a2 a3", 1, "choose a colour (White moves next), or add two stones"),
    ],
)
def test_one_sentence_says_what_is_due(
    played, pair, signed_in, client, variant, steps, player, task
):
    url = f"/games/{played(steps, variant).id}/"
    assert status(signed_in(pair[player]).get(url)) == f"{task[0].upper()}{task[1:]}."
    for other in (signed_in(pair[1 - player]), client):
        page = other.get(url)
        assert status(page) == f"Waiting for {pair[player].name} to {task}"
        assert 'name="choice"' not in page.text


@pytest.mark.parametrize("opening", PROCEDURES)
def test_each_procedure_is_played_with_what_its_page_offers(played, pair, signed_in, opening):
    Variant.objects.create(slug="own", width=9, height=9, k=5, opening=opening)
    game, rng = played(variant="own"), random.Random(opening)
    clients = {player.pk: signed_in(player) for player in pair}
    while phase := game.phase:
        mover = clients[game.mover.player_id]
        page = mover.get(f"/games/{game.id}/").text
        choices = re.findall(r'name="choice" value="(\w+)"', page)
        open_cells = re.findall(r'name="cell" value="(\w+)" tabindex', page)
        due = [cell_name(*cell, game.variant) for cell in (*phase.cells, *phase.repeats)]
        assert set(open_cells) == set(due)
        assert choices == (due if phase.step == "select" else list(phase.choices))
        step = rng.choice(choices[:3] or due[: len(phase.cells)])
        mover.post(f"/games/{game.id}/do/move/", {"seq": game.seq, "choice": step})
        before, game = game, store.load(game.id)
        assert game.seq == before.seq + 1
        assert len(game_update(game)["procedure"]["sentences"]) == len(game.steps)


def test_a_symmetric_offer_is_marked_and_explained(played, pair, signed_in):
    game = played(f"{TO_THE_OFFERS} g7", RENJU)
    page = do(signed_in(pair[1]), game, "move", cell="I7")
    assert (cells(page)["g7"], cells(page)["i7"]) == ("offer 1", "symmetric to offer 1")
    assert "i7 is symmetric to the offer g7" in page.text


def test_the_list_of_moves_tells_of_swaps_offers_and_passes(played, pair, signed_in):
    game = played(f"{TO_STONE_SIX} pass", RENJU)
    page = do(signed_in(pair[0]), game, "move", cell=" Pass ")
    assert status(page) == "Draw: both players passed"
    assert listed(page) == [
        *("1 h8", "2 h9", "3 h7", f"The opening is {game.opening.name} ({game.opening.code})."),
        *("bob swapped and took Black.", "4 h10", "ada declared 2 fifth stones."),
        *("bob kept Black.", "bob offered g7, h6.", "5 h6", "6 a1", "7 pass", "8 pass"),
    ]


def test_replay_and_lines_count_passes_and_show_the_offers(played, client):
    url = f"/games/{played(f'{TO_STONE_SIX} pass b1', 'renju-soosyrv').id}/"
    assert taken(client.get(f"{url}?move=4"))["g7"] == "offer 1"
    assert "g7" not in taken(client.get(f"{url}?move=5"))
    assert taken(client.get(f"{url}?numbers=on"))["b1"] == "white, move 8"
    assert taken(client.get(f"{url}?move=7&line=c1,pass,d1&numbers=off"))["d1"] == "white"
    assert taken(client.get(f"{url}?move=1&line=o15"))["o15"] == "white"
    assert client.get(f"{url}?move=1&line=white").status_code == 400


def test_a_wall_shows_the_players_in_the_seats_that_they_hold(played, client):
    played(f"{TO_THE_OFFERS} g7", RENJU)
    page = client.get("/watch/").text
    assert re.findall(r'"mini-name">(\w+)', page) == ["bob", "ada"]
    assert page.count('class="offered"') == 1


def test_a_game_without_a_procedure_names_its_opening_too(played, client):
    assert "Kagetsu" in client.get(f"/games/{played('h8 h9 i9', 'gomoku').id}/").text


def test_a_challenge_explains_the_procedure_and_says_who_opens(pair, signed_in):
    asked = {"variant": "swap2", "side": "0", "opponent": "bob"}
    url = signed_in(pair[0]).post("/new/challenge/", asked).url
    page = signed_in(pair[1]).get(url).text
    assert PROCEDURES["swap2"].summary in page
    assert re.search(r'ada</bdi></strong>\s*<span class="muted small">opens\s*<', page)
    assert 'name="symbol"' not in page


def test_a_review_names_the_player_who_passed_after_a_swap(played, pair, client):
    game = leaving.resign(played(f"{TO_STONE_SIX} pass b1", RENJU).id, Actor(pair[0].pk))
    remark = {"number": 7, "seat": 0, "cell": None, "before": "win", "after": "unknown"}
    remark |= {"mark": "missed_win", "proved": False, "refutation": []}
    remark |= {"better": [10, 7], "line": [[10, 7], [11, 7]]}
    Review.objects.create(game_id=game.id, status="ready", remarks=[remark])
    page = client.get(f"/games/{game.id}/review/").text
    assert "7. pass</a> <bdi>bob</bdi> passed over a forced win." in page
    line = unescape(re.search(r'href="([^"]*)">h5 wins', page)[1])
    assert taken(client.get(line)).items() >= {"h5": "black", "h4": "white"}.items()
