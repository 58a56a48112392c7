from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone, translation

from web.wording import decimal, listed, number, place, when

EVENING = datetime(2026, 3, 7, 18, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "rank, text", [(1, "1st"), (2, "2nd"), (3, "3rd"), (4, "4th"), (11, "11th"), (112, "112th")]
)
def test_a_place_has_its_english_ending(rank, text):
    assert place(rank) == text


def test_a_time_is_shown_in_the_given_zone_or_else_the_readers():
    with timezone.override("Europe/Moscow"):
        assert when(EVENING, "zoned") == "7 Mar 2026, 21:30 MSK"
        assert when(EVENING, "appointment", ZoneInfo("Asia/Tokyo")) == "Sun 8 Mar 2026, 03:30 JST"
        assert when(date(2026, 3, 7)) == "7 Mar 2026"


def test_numbers_and_lists():
    assert [number(12345), number(1.5, -1), number(2, -1)] == ["12,345", "1.5", "2"]
    assert [listed("ABC"[:size]) for size in range(4)] == ["", "A", "A and B", "A, B and C"]


def test_a_decimal_has_the_readers_point_and_no_needless_zero():
    assert [decimal(each, 2) for each in (0, 1200, 10.5, 1 / 3)] == ["0", "1200", "10.5", "0.33"]
    with translation.override("ru"):
        assert decimal(0.25, 6) == "0,25"
