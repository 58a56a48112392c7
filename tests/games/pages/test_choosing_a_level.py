"""The house's levels, wherever one is chosen or described."""

import re

import pytest

from config.db import schema
from games import terminal
from games.house import LEVELS
from players.models import Player
from players.services.accounts import create_player

pytestmark = pytest.mark.django_db

WORDS = ["random", "easy", "modest", "fair", "medium", "keen", "sharp", "tough", "strong"]
NAMES = [f"house-{word}" for word in WORDS]


def test_a_site_that_had_four_levels_gains_the_others_as_it_starts():
    house = Player.objects.filter(kind="house")
    house.exclude(name__in=["house-random", "house-easy", "house-medium", "house-strong"]).delete()
    create_player("mal", display_name="Computer (fair)")
    before = set(house.values_list("pk", "name"))
    schema.migrate()
    assert before < set(house.values_list("pk", "name"))
    assert {player.label for player in house} == {f"Computer ({word})" for word in WORDS}
    assert Player.objects.named("mal").shown_label == "Computer (fair) (@mal)"


def test_the_form_describes_the_levels_in_order_and_keeps_the_choice(client):
    page = client.get("/new/computer/?level=fair").text
    assert re.findall(r'name="level" value="(\w+)"', page) == WORDS
    assert re.findall(r'name="level" value="(\w+)" checked', page) == ["fair"]
    assert all(level.about in page for level in LEVELS.values())


@pytest.mark.parametrize("word", ["modest", "tough"])
def test_a_level_for_people_answers_on_the_site(client, settle, word):
    form = {"variant": "tictactoe", "level": word, "side": "1"}
    url = client.post("/new/computer/", form).url
    settle()
    game = client.get(url).context["state"]
    assert (game.seats[0].name, len(game.moves)) == (f"house-{word}", 1)


def test_an_unknown_level_is_refused_on_the_form(client):
    page = client.post("/new/computer/", {"variant": "gomoku", "level": "grandmaster"})
    assert (page.status_code, "grandmaster is not one of" in page.text) == (400, True)


def test_the_api_and_the_profile_give_a_levels_number(client):
    levels = client.get("/api/v1/house/").json()["levels"]
    assert [(row["level"], row["player"]) for row in levels] == list(enumerate(NAMES, 1))
    assert f"Level 4 of 9. {levels[3]['description']}" in client.get("/players/house-fair/").text


def test_a_duel_lists_the_house_from_the_strongest(client, make_player):
    ada = make_player("ada")
    make_player("mine", kind="bot", owner=ada)
    client.force_login(ada)
    rivals = client.get("/duels/").context["form"].fields["baseline"].queryset
    assert [rival.name for rival in rivals] == ["mine", *reversed(NAMES)]


def test_the_terminal_lists_the_levels(capsys):
    with pytest.raises(SystemExit):
        terminal.main(["--help"])
    assert re.findall(r"house-\w+", capsys.readouterr().out) == NAMES
