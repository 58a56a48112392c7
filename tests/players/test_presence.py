import pytest
from django.db import connection

from players import presence


@pytest.fixture
def arrivals(monkeypatch):
    seen = []
    monkeypatch.setattr(presence, "_noted", {})
    monkeypatch.setattr(presence.arrived, "send", lambda _, player_ids: seen.append(player_ids))
    return seen


def test_signs_of_life_are_written_together_and_only_the_absent_arrive(
    make_player, now, arrivals, django_assert_num_queries
):
    old, new, silent = (make_player(kind="bot") for _ in range(3))
    presence.touch(old.pk, 0)
    now.advance(30)
    old.refresh_from_db()
    with django_assert_num_queries(1) as queries:
        for bot in old, new:
            presence.note(bot.pk, bot.present_until_ms)
        presence.write_noted()
        presence.write_noted()
    in_order = "ASC FOR NO KEY UPDATE" in queries[0]["sql"]
    assert in_order == connection.features.has_select_for_update
    assert arrivals == [[old.pk], [new.pk]]
    now.advance(60)
    for bot in old, new, silent:
        bot.refresh_from_db()
    assert [presence.is_present(bot) for bot in (old, new, silent)] == [True, True, False]
