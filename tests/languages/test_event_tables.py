"""An event's tables in another language than English."""

import re
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils.translation.trans_real import DjangoTranslation

from tests.tournaments.conftest import event  # noqa: F401
from tests.tournaments.events import ok
from tests.tournaments.pages.test_pages import page


@pytest.fixture
def started(event):  # noqa: F811
    def start(players, stages):
        cup = event(players, stages)
        cup.start()
        return cup

    return start


def reader(language):
    return Client(headers={"Accept-Language": language})


@pytest.mark.parametrize("tab", ["standings/", "standings/embed/"])
def test_a_shared_table_is_in_each_readers_language(started, tab):
    cup = started(2, "round_robin")
    ok(cup.put(cup.between("p1", "p2"), "draw"))
    for language, sonneborn_berger in [("ru", "0,25"), ("en", "0.25"), ("ru", "0,25")]:
        assert set(re.findall(r">(0.25)<", page(cup, tab, reader(language)))) == {sonneborn_berger}


def test_an_embedded_page_names_its_language(started):
    cup = started(2, "round_robin")
    assert '<html lang="ru">' in page(cup, "standings/embed/", reader("ru"))


def test_a_crosstable_translates_nothing_cell_by_cell(started):
    cup = started(20, "round_robin")
    cache.clear()
    with patch.object(
        DjangoTranslation, "gettext", autospec=True, side_effect=DjangoTranslation.gettext
    ) as looked_up:
        cells = page(cup, "crosstable/", reader("ru")).count('class="mark ')
    assert 0 < looked_up.call_count < cells == 20 * 19
