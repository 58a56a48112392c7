import json

import pytest

from config.account_data.closing import close_account
from players.models import Club, Membership, Player
from tests.tournaments.events import ok, refusal
from tournaments.models import PastCategories, Tournament
from tournaments.tasks.season import store_past_categories

SCHOOLS = {"p1": "Elm", "p2": "Oakfield", "p3": "Secret Hill", "p4": "oakfield ", "p5": "Oakfield"}


@pytest.fixture
def cup(played):
    """p1 to p5 finish in that order. p3 and p4 are juniors."""
    made = played("p1 p2 p3 p4 p5")
    club = Club.objects.create(slug="riverside", name="Riverside")
    Membership.objects.create(club=club, player=made.organiser, role="secretary")
    for name, school in SCHOOLS.items():
        Membership.objects.create(
            club=club, player=made.player(name), categories={"School": school}
        )
    Tournament.objects.filter(pk=made.id).update(club=club)
    Player.objects.filter(name__in=["p3", "p4"]).update(is_junior=True, listed=False)
    return made


@pytest.fixture(params=["event", "series"])
def url(request, cup, series_of):
    return cup.url if request.param == "event" else series_of([cup], club="riverside")


def cut(client, url, category):
    rows = ok(client.get(f"{url}standings/", {"category": category}))["results"]
    return [(row["category_rank"], row["rank"]) for row in rows]


def prizes(client, url):
    found = ok(client.get(f"{url}prizes/", {"places": 1}))["results"]
    return {each["category"]: [row["player"] for row in each["winners"]] for each in found}


def test_the_organiser_cuts_by_every_category(cup, url):
    assert cut(cup.client, url, "junior") == [(1, 3), (2, 4)]
    assert cut(cup.client, url, "school: OAKFIELD") == [(1, 2), (2, 4), (3, 5)]
    assert prizes(cup.client, url) == {
        None: ["p1"],
        "junior": ["p3"],
        "School:Elm": ["p1"],
        "School:Oakfield": ["p2"],
        "School:Secret Hill": ["p3"],
    }
    file = json.loads(cup.client.get(f"{url}export/standings.json?category=junior").content)
    assert [(r["category_rank"], r["rank"], r["player"]) for r in file["standings"]] == [
        (1, 3, "p3"),
        (2, 4, "p4"),
    ]
    assert "junior,1,3,p3,p3,2" in cup.client.get(f"{url}export/prizes.csv").text
    assert refusal(cup.client.get(f"{url}standings/?category=juniour")) == (400, "invalid")
    assert refusal(cup.client.get(f"{url}export/prizes.csv?category=junior")) == (400, "invalid")


def test_an_outsider_gets_the_junior_list_and_no_hint_of_a_school(cup, url, api, client):
    cup.client.get(f"{url}export/prizes.csv")  # A copy kept for her must not reach them.
    table = url.removeprefix("/api/v1") + "standings/" * (url == cup.url)
    for outsider in (api(), cup.as_("p1")):
        assert cut(outsider, url, "junior") == [(1, 3), (2, 4)]
        assert cut(outsider, url, "School:Oakfield") == [(1, 2), (2, 5)]
        assert cut(outsider, url, "School:Secret Hill") == cut(outsider, url, "School:None") == []
        assert list(prizes(outsider, url)) == [None, "junior", "School:Elm", "School:Oakfield"]
    for address in (f"{url}prizes/", f"{url}export/prizes.csv", f"{table}prizes/"):
        text = client.get(address).text
        assert "Oakfield" in text and "Secret" not in text
        assert not [name for name in ('"p3"', ",p3,", ">p3<") if name in text]
    page = client.get(table, {"category": "School:Oakfield"}).text
    assert page.count('<th scope="row"') == 2 and "left out of every category" in page
    # The spelling that the club keeps would show that somebody goes there.
    assert "Secret Hill" not in client.get(table, {"category": "school:secret hill"}).text

    client.force_login(cup.organiser)
    assert client.get(table, {"category": "School:Oakfield"}).text.count('<th scope="row"') == 3


def test_a_prize_list_outlasts_a_birthday_and_a_change_of_school(cup, url, now, api):
    def move(name, **categories):
        Membership.objects.filter(player__name=name).update(categories=categories)

    store_past_categories()
    move("p1", School="Ash")  # A correction, in time.
    now.advance(8 * 86_400)
    store_past_categories()
    before = prizes(cup.client, url)
    assert (before["School:Ash"], before["junior"]) == (["p1"], ["p3"])
    Player.objects.filter(name="p3").update(is_junior=False, listed=True)
    Membership.objects.filter(player__name="p2").delete()
    move("p3", school="Ash")
    move("p5", School="Ash", Class="B")
    store_past_categories()
    assert prizes(cup.client, url) == before | {"Class:B": ["p5"]}
    assert "School:Secret Hill" not in prizes(api(), url)
    assert "Oakfield" in cup.as_("p2").get("/api/v1/me/export/").getvalue().decode()
    close_account(cup.player("p2"), "p2")
    store_past_categories()
    assert not PastCategories.objects.filter(entry__player__closed_at__isnull=False).exists()


def test_stored_categories_can_be_corrected(cup, url, now, client):
    def correct(name, **changes):
        return cup.client.patch(f"{cup.url}entries/{name}/categories/", changes)

    now.advance(8 * 86_400)
    store_past_categories()
    assert ok(correct("p1", categories={"school": "Ash", "Country": "EST"})) == {
        "junior": False,
        "categories": {"club": "", "country": "EST", "title": "", "School": "Ash"},
    }
    client.force_login(cup.organiser)
    page = f"/admin/tournaments/tournament/{cup.id}/categories/p2/"
    assert 'value="Oakfield"' in client.get(page).text
    client.post(page, {"action": "save", "junior": "on", "category-School": ""})
    found = prizes(cup.client, url)
    assert (found["School:Ash"], found["country:EST"], found["junior"]) == (["p1"], ["p1"], ["p2"])
    assert cut(cup.client, url, "School:Oakfield") == [(1, 4), (2, 5)]
    assert Membership.objects.get(player__name="p1").categories == {"School": "Elm"}
    assert "club, country" in correct("p1", categories={"Shoe": "9"}).json()["detail"]
    assert correct("p3", junior=False).json()["field"] == "junior"


def test_a_junior_who_comes_of_age_stays_one_for_the_season(cup, played, series_of, now):
    now.advance(8 * 86_400)
    store_past_categories()
    Player.objects.filter(name="p3").update(is_junior=False)
    later = played("p3 p4")
    assert prizes(cup.client, later.url)["junior"] == ["p4"]
    assert prizes(cup.client, series_of([cup, later]))["junior"] == ["p3"]


def test_a_junior_sees_their_own_school_and_not_another_juniors(cup):
    assert cut(cup.as_("p4"), cup.url, "School:Secret Hill") == []
    assert cut(cup.as_("p3"), cup.url, "School:Secret Hill") == [(1, 3)]


def test_an_event_without_a_club_cuts_by_what_its_roster_gave(event, api):
    cup = event(4, "single_elimination").start()
    Player.objects.filter(name__in=["p3", "p4"]).update(country="EE", is_junior=False)
    Player.objects.filter(name="p2").update(club="Tartu", title="GM")
    assert prizes(api(), cup.url)["country:EE"] == []  # Nobody has played.
    cup.play_out()
    assert cut(api(), cup.url, "country:EE") == [(1, 3), (1, 3)]
    found = prizes(api(), cup.url)
    assert (sorted(found["country:EE"]), found["club:Tartu"]) == (["p3", "p4"], ["p2"])
    assert found["title:GM"] == ["p2"]
