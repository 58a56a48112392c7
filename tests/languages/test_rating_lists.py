"""Rating lists and figures in Russian, which writes 1.5 as 1,5."""

import re

import pytest
from django.template import Context, Template
from django.utils import translation

from players.models import Player
from ratings.models.lists import ListRow
from tests.ratings.conftest import Club
from tests.ratings.lists.kept import Kept
from tests.ratings.test_pages import words
from web.wording import when

SHAPE = re.compile(r"<(?:svg|line|circle|rect|text|path|polygon|polyline) [^>]*>")


@pytest.fixture
def club(make_player, settle):
    club = Club(make_player, settle)
    club.play("a b", [0, 3, 1, 4, 2]), club.play("b a", [4, 0, 1, 2, 8, 3, 7])
    club.play("a b", [0, 3, 1, 4, 2])
    return club


@pytest.fixture
def page(client):
    def fetch(path, language):
        response = client.get(path, headers={"Accept-Language": language})
        assert (response.status_code, response["Content-Language"]) == (200, language)
        return response.content.decode()

    return fetch


def assert_drawn_alike(page, path):
    english, russian = (
        [re.sub(r'aria-label="[^"]*"', "", tag) for tag in SHAPE.findall(page(path, language))]
        for language in ("en", "ru")
    )
    assert any(re.search(r'"\d+\.\d+%"', tag) for tag in english), "no fraction is drawn"
    assert russian == english


def test_a_rating_lists_chart_has_russian_dates_on_the_same_axes(
    api, settle, make_player, now, page
):
    kept = Kept(api, settle, make_player("olga", organiser=True))
    kept.event(2).start().beat("p1", "p2")
    kept.publish(), kept.publish(days=1)
    path = ListRow.objects.order_by("-publication__date").first().get_absolute_url()
    assert_drawn_alike(page, path)
    english, russian = (re.findall(r'dy="1.5em"[^>]*>([^<]*)', page(path, x)) for x in ("en", "ru"))
    days = sorted(set(ListRow.objects.values_list("publication__date", flat=True)))
    with translation.override("ru"):
        assert russian == [when(day) for day in days] != english


def test_figures_for_people_have_a_decimal_comma(club, page):
    assert "5.7" in words(page("/variants/tictactoe/", "en"))
    assert "5,7" in words(page("/variants/tictactoe/", "ru"))
    chances = Template("{% load ratings %}{{ 0.625|likelihood }} {{ 1|likelihood }}")
    with translation.override("ru"):
        assert chances.render(Context()) == "62,5% &gt; 99,9%"


@pytest.mark.parametrize("language", ["en", "ru"])
def test_head_to_head_names_both_players_in_its_title_and_heading(club, page, language):
    html = page("/head-to-head/?player=a&opponent=b", language)
    for tag in ("title", "h1"):
        heading = re.search(f"<{tag}.*?</{tag}>", html)[0]
        assert {"a", "b"} <= set(re.sub("<.*?>", " ", heading).split())


def test_a_list_keeps_a_published_name_unless_it_is_still_the_accounts(monkeypatch):
    monkeypatch.setattr(Player, "plain_label", "in the reader's language")
    closed = Player(display_name="Closed account")
    assert ListRow(name="Closed account", player=closed).label == "in the reader's language"
    assert (
        ListRow(name="Kaldmaa, Liis", player=Player(display_name="Liis")).label == "Kaldmaa, Liis"
    )
    assert ListRow(name="Kaldmaa, Liis").label == "Kaldmaa, Liis"
