"""A roster with a team column enters the teams."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from players.models import Player
from tests.tournaments.events import ok, refusal
from tournaments.models import Team

SCHOOLS = """Name,Team,Board,Captain
Ada Byron,Hill School,R,
Sam Lee,hill  school,Board 2,x
Bo Chen,Hill School,1,
Sam Lee,Lake School,,
Di Park,Lake School,,no
"""


def send(cup, text):
    body = {"file": SimpleUploadedFile("teams.csv", text.encode())}
    return cup.client.post(f"{cup.url}roster/", body, format="multipart")


def squads():
    return {team.name: [entry.alias for entry in team.players] for team in Team.objects.all()}


def test_it_orders_the_boards_names_the_captain_and_doubles_nothing(league):
    cup = league([], reserves=1)
    assert ok(send(cup, SCHOOLS))["entered"] == 5
    accounts = Player.objects.count()
    assert ok(send(cup, SCHOOLS))["entered"] == 0 and Player.objects.count() == accounts
    hill = ["Bo Chen", "Sam Lee", "Ada Byron"]
    assert squads() == {"Hill School": hill, "Lake School": ["Sam Lee", "Di Park"]}
    captains = [team.acting_captain for team in Team.objects.order_by("name")]
    assert [one.label for one in captains] == ["Sam Lee"] * 2 and captains[0] != captains[1]
    assert len(cup.start().matches()) == 2


@pytest.mark.parametrize(("started", "place"), [(False, 0), (True, 2)])
def test_a_later_player_takes_their_board_only_before_the_start(league, started, place):
    cup = league([], reserves=1)
    ok(send(cup, SCHOOLS))
    if started:
        cup.start()
    ok(send(cup, f"{SCHOOLS}Eve Moss,Lake School,1,\n"))
    assert squads()["Lake School"].index("Eve Moss") == place


def test_a_school_column_serves_without_a_team_column(league):
    ok(send(league([]), "name;school\nAda Byron;Hill\nBo Chen;Lake\nDi Park;Hill\n"))
    assert squads() == {"Hill": ["Ada Byron", "Di Park"], "Lake": ["Bo Chen"]}


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("Ada Byron,n/a,,", "Line 2: It names no team"),
        ("Ada Byron,A,1.5,", "The board “1.5” is not a whole number"),
        ("Ada Byron,A,1,\nBo Chen,A,1,", "Another player of A has board 1 too"),
        ("Ada Byron,A,,x\nBo Chen,A,,x", "Line 3: Its team already has a captain"),
        ("Ada Byron,A,,\nBo Chen,A,,\nDi Park,A,,", "Line 4: A would have 3 players"),
    ],
)
def test_a_fault_is_named_and_nobody_is_entered(league, rows, says):
    response = send(league([]), f"name,team,board,captain\n{rows}\n")
    assert refusal(response) == (400, "invalid_roster") and says in response.json()["detail"]
    assert not Team.objects.exists()
