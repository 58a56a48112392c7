from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from knox.crypto import hash_token

from games.models import Game
from games.models.uptime import Gap
from games.services import events
from games.services.play.callers import Token, identify_all
from players import presence
from players.services.tokens import issue_token
from tests.tournaments.admin.desk import Desk
from tests.tournaments.arenas import assert_points_recount, scores
from tests.tournaments.events import DRAW, FIRST_WINS, assert_verifies, ok, refusal
from tests.tournaments.open_ended import names, play
from tournaments.formats.arena import playing, scorebook
from tournaments.models import Match, Tournament
from tournaments.services import jobs
from web.time import now_ms


@pytest.fixture
def arena(online):
    def make(players, minutes=10, **options):
        stages = [{"format": "arena", "minutes": minutes}]
        cup = online(players, stages, **{"clock": {"move_ms": 10**9}, **options}).start()
        if cup.kind == "bot":
            cup.connect()
        return cup

    return make


def win(cup, *winners):
    for name in winners:
        [game] = [game for game in cup.running() if name in names(game)]
        cup.resign(game, next(other for other in names(game) if other != name))


def tables(cup):
    return {frozenset(names(game)) for game in cup.running()}


def paused(cup):
    return {row["player"] for row in cup.rows("entries") if row["paused"]}


def test_two_alone_take_turns_to_move_first_and_a_streak_scores_double(arena):
    cup = arena(2)
    win(cup, "p1", "p1", "p1")
    assert [row["streak"] for row in cup.rows("sheets")] == [True, False]
    cup.play(cup.running()[0], DRAW)
    win(cup, "p1")
    assert scores(cup) == {"p1": [2, 2, 4, 2, 2], "p2": [0, 0, 0, 1, 0]}
    assert cup.standings() == {"p1": 12, "p2": 1}
    assert [match["players"][0] for match in cup.matches()] == ["p2", "p1"] * 3
    assert ok(cup.client.get(cup.url))["points"] == {"win": 2, "draw": 1, "bye": 2}
    assert b"p1,,active,1,,12" in cup.client.get(f"{cup.url}export/standings.csv").content


def test_a_rematch_waits_for_others_and_winners_meet_winners(arena, now):
    cup = arena(4)
    win(cup, "p1")
    assert tables(cup) == {frozenset(["p3", "p4"])}
    win(cup, "p4")
    assert tables(cup) == {frozenset(["p1", "p4"]), frozenset(["p2", "p3"])}
    win(cup, "p1")
    now.advance(20)
    cup.sweep()
    assert len(tables(cup)) == 2


def test_everyone_has_one_game_at_a_time_whatever_their_max_games(arena):
    cup = arena(0)
    for name in ("p1", "p2", "p3"):
        ok(cup.as_(name).patch("/api/v1/me/", {"max_games": 5}))
        ok(cup.as_(name).post(f"{cup.url}entries/", {}))
    cup.connect()
    cup.sweep()
    assert len(cup.running()) == 1


def test_a_game_counts_by_when_it_ended_and_the_last_ones_are_played_out(arena, now):
    cup = arena(6, minutes=0.5)
    in_time, late, unfinished = cup.running()
    cells = [divmod(cell, 3) for cell in FIRST_WINS]
    now.advance(29)
    play(in_time, cells)
    now.advance(2)
    play(late, cells)
    cup.sweep()  # Neither ending has been delivered when the sweep finishes the event.
    final = cup.standings()
    assert (cup.status, [game.id for game in cup.running()]) == ("finished", [unfinished.id])
    assert {name for name in final if final[name]} == {names(in_time)[0]}
    assert_verifies()
    cup.play(unfinished, FIRST_WINS)
    assert (cup.standings(), cup.running()) == (final, [])
    assert [match["games"] for match in cup.matches()] == [[in_time.id]]
    assert Game.objects.filter(event=cup.id, rated=True).count() == 3
    now.advance(600)
    ok(cup.put(cup.matches()[0], "draw"))
    assert scores(cup) == {name: [1] for name in names(in_time)}
    assert_verifies()


def test_before_the_sweep_a_late_game_neither_counts_nor_leads_to_another(arena, now):
    cup = arena(4, minutes=0.5)
    in_time, late = cup.running()
    play(in_time)
    now.advance(31)
    cup.play(late, FIRST_WINS)
    assert (cup.status, cup.running()) == ("running", [])
    assert scores(cup).keys() == set(names(in_time))
    cup.sweep()
    assert len(cup.matches()) == 1


def test_a_pause_of_the_event_gives_its_time_back(arena, now):
    cup = arena(2)
    now.advance(60)
    cup.do("pause")
    now.advance(3600)
    cup.sweep()
    ok(cup.beat("p1", "p2"))
    assert (cup.status, cup.standings()["p1"]) == ("paused", 2)
    Gap.objects.create(since_ms=now_ms() - 100_000, until_ms=now_ms())
    cup.sweep()
    cup.do("resume")
    assert (cup.model.time_left, cup.standings()["p1"]) == (timedelta(minutes=9), 2)


@pytest.mark.parametrize("seconds_down", [30, 5000])
def test_downtime_is_given_back(arena, now, seconds_down):
    cup = arena(2)
    now.advance(60 + seconds_down)
    Gap.objects.create(since_ms=now_ms() - 1000 * seconds_down, until_ms=now_ms())
    cup.sweep()
    assert (cup.status, cup.model.time_left) == ("running", timedelta(minutes=9))


def test_the_minutes_can_change_while_it_runs_but_not_its_end_or_by_a_new_zone(arena, now):
    now.advance(0.123456)
    cup = arena(2)
    now.advance(300)
    cup.connect()

    def patch(**changes):
        return cup.client.patch(cup.url, changes)

    read = ok(patch(stages=[{"format": "arena", "minutes": 12.5}], time_zone="Asia/Tokyo"))
    ok(patch(ends_at=read["ends_at"], points=read["points"], name="Longer"))
    assert refusal(patch(stages=[{"format": "arena", "minutes": 4}])) == (400, "invalid")
    assert patch(ends_at=None).json()["field"] == "ends_at"
    assert cup.model.time_left.total_seconds() == pytest.approx(450)
    win(cup, "p1")
    cup.do("finish")
    now.advance(1)
    win(cup, "p2")
    assert cup.standings() == {"p1": 2, "p2": 0}
    assert refusal(patch(stages=[{"format": "arena", "minutes": 99}])) == (409, "already_started")


def test_pausing_and_leaving_keep_the_game_the_points_and_the_streak(arena):
    cup = arena(2)
    win(cup, "p1")
    assert refusal(cup.as_("p2").post(f"{cup.url}queue/", {"player": "p1"})) == (403, "not_yours")
    assert ok(cup.as_("p1").post(f"{cup.url}queue/", {"paused": True}))["paused"]
    win(cup, "p1")
    assert not cup.running()
    cup.do("queue", player="p1")
    cup.do("withdrawals", player="p1")
    win(cup, "p1")
    assert not cup.running()
    cup.do("entries", player="p1")
    win(cup, "p1")
    assert scores(cup)["p1"] == [2, 2, 4, 4]
    cup.do("withdrawals", player="p1", disqualify=True)
    assert cup.standings("rank") == {"p2": 1, "p1": None}


def test_corrections_and_voided_games_redo_the_streak(arena):
    cup = arena(2)
    win(cup, "p1", "p2", "p1", "p1")
    assert scores(cup)["p1"] == [2, 0, 2, 2]
    second = cup.matches()[1]
    assert second["players"] == ["p1", "p2"]
    ok(cup.put(second, "1-0"))
    assert scores(cup)["p1"] == [2, 2, 4, 4]
    cup.do("withdrawals", player="p2")
    ok(cup.put(second, None))
    assert scores(cup) == {"p1": [2, 2, 4], "p2": [0, 0, 0]}
    assert cup.matches()[1]["status"] == "waiting"
    ok(cup.put(second, "draw"))
    assert scores(cup)["p1"] == [2, 1, 2, 2]
    assert_points_recount(cup)


def test_a_bot_that_misses_games_is_paused_for_longer_each_time(arena, now):
    cup = arena(2, minutes=60)
    for pause in (70, 140):
        [match] = cup.matches(status="playing")
        ok(cup.put(match, "1-0 forfeit" if match["players"][0] == "p1" else "0-1 forfeit"))
        for seconds, out in ((pause - 1, {"p2"}), (1, set())):
            now.advance(seconds)
            cup.connect()
            cup.sweep()
            assert (paused(cup), len(cup.running())) == (out, 1 - len(out))


def test_a_person_with_a_token_is_present_by_polling(arena, now):
    cup = arena(2, kind="human")

    def poll(name, **headers):
        token = issue_token(cup.player(name))
        identify_all([Token(hash_token(token), **headers)])
        presence.write_noted()
        cup.settle()

    poll("p1")
    poll("p2", practice=True)
    assert not cup.running()
    poll("p2")
    win(cup, "p1")
    now.advance(70)
    cup.sweep()
    assert not cup.running()
    for name in ("p1", "p2"):
        ok(cup.as_(name).get("/api/v1/turns/"))
    cup.sweep()
    assert len(cup.running()) == 1


def test_a_person_plays_while_the_page_is_open_and_is_paused_after_walking_away(arena, client, now):
    cup = arena(2, kind="human")

    def press(name, action="here"):
        client.force_login(cup.player(name))
        url = f"/tournaments/{cup.id}/arena/act/"
        page = client.post(url, {"action": action}, headers={"Accept": "application/json"})
        cup.sweep()
        return page.text

    assert "Finding you an opponent" in press("p1")
    assert not cup.running()
    press("p2")
    win(cup, "p1")
    assert not cup.running()
    now.advance(playing.BREATHER_SECONDS)
    cup.sweep()
    [game] = cup.running()
    assert names(game) == ("p1", "p2")
    banner = press("p1")
    assert all(text in banner for text in ("9:57", "#1 of 2", "2 points", f"/games/{game.id}/"))
    assert ">Pause<" in client.get(f"/games/{game.id}/").text

    # Thinking long about a first move is no absence, and neither is leaving on the other's turn.
    now.advance(40)
    press("p1")
    cup.play(game, [4])
    now.advance(29)
    press("p1")
    assert cup.running()
    now.advance(2)
    press("p1")
    assert (cup.matches()[-1]["results"], paused(cup)) == (["1-0 forfeit"], {"p2"})
    now.advance(5)
    assert "You missed your last game" in press("p2")
    assert not cup.running()
    press("p2", "join")
    assert cup.running()
    assert "You sit out after this game" in press("p2", "pause")


def test_house_players_meet_each_other_only_if_nobody_else_is_entered(arena):
    for others, games in ((1, 0), (0, 1)):
        cup = arena(others, kind="human")
        for name in ("house-random", "house-easy"):
            ok(cup.client.post(f"{cup.url}entries/", {"player": name}))
        playing.supply(cup.model.stage())
        assert len(cup.running()) == games
        ok(cup.client.post(f"{cup.url}cancel/", {}))


def test_each_game_takes_one_of_the_openings(arena):
    cup = arena(2, openings=["a1", "b2"])
    first = cup.running()[0].moves
    win(cup, "p1")
    assert [] != first != cup.running()[0].moves != []


def test_only_new_matches_are_read(arena, monkeypatch):
    cup, added = arena(2), []
    win(cup, "p1", "p2", "p1")
    add = scorebook.Scorebook.add
    monkeypatch.setattr(scorebook.Scorebook, "add", lambda *a: added.append(a) or add(*a))
    win(cup, "p1")
    kept = scores(cup)
    assert len(added) == 1
    cache.clear()
    assert (scores(cup), len(added)) == (kept, 5)


def test_a_pile_of_endings_shares_a_transaction_and_a_message(arena, monkeypatch):
    cup, passes = arena(6), []
    for game in cup.running():
        play(game)
    one_pass = playing._pass
    monkeypatch.setattr(playing, "_pass", lambda stage: passes.append(one_pass(stage)))
    connection.run_on_commit.clear()
    deliver, groups = events._deliver, []
    monkeypatch.setattr(events, "_deliver", lambda *a: groups.append(len(a[1])) or deliver(*a))
    events.deliver_pending()
    cup.settle()
    assert groups == [3, 3], "one for the event's results, and one for the ratings"
    assert (len(passes), len(cup.running()), sum(cup.standings().values())) == (1, 3, 6)


def test_endings_that_come_together_share_one_pass(arena, settings, monkeypatch):
    cup, asked = arena(2), []
    stage = cup.model.stage()
    settings.GATHER_SECONDS = 600
    monkeypatch.setattr(playing, "_rests_until", {})
    monkeypatch.setattr(jobs, "serve_event_in", lambda seconds, event: asked.append(event))
    playing.supply(stage)
    with CaptureQueriesContext(connection) as queries:
        playing.supply(stage)
        playing.supply(stage)
    assert (len(queries), asked) == (0, [cup.id])


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"stages": [{"format": "arena", "minutes": 0}]}, "minutes", "above 0"),
        ({"stages": [{"format": "arena"}, {"format": "single_elimination"}]}, "format", "only"),
        ({"venue": "board"}, "venue", "played online"),
        ({"variant": "trio"}, "format", "two players"),
        ({"games_per_match": 2}, "games_per_match", "one game"),
        ({"points": {"win": 3}}, "points_win", "2 for a win"),
        ({"ends_at": "2099-01-01T12:00"}, "ends_at", "minutes"),
    ],
)
def test_what_an_arena_cannot_be_is_refused(api, make_player, changes, field, words):
    body = {"name": "Arena", "variant": "gomoku", "stages": [{"format": "arena"}], **changes}
    answer = api(make_player(organiser=True)).post("/api/v1/tournaments/", body)
    assert (answer.status_code, answer.json()["field"]) == (400, field)
    assert words in answer.json()["detail"]


def test_it_is_made_from_the_preset_and_lengthened_in_the_admin(make_player, settle, now):
    desk = Desk(make_player(organiser=True), settle)
    form = desk.open("/admin/tournaments/tournament/add/?preset=quick")
    form.press("Create", {"name": "Friday", "stage1-minutes": 7.5})
    event = Tournament.objects.get()
    desk.at(event, "start/").press("Start the event")
    desk.at(event, "settings/").press("Save", {"stage1-minutes": 20})
    event.refresh_from_db()
    assert (event.time_left, event.grace_seconds) == (timedelta(minutes=20), 30)
    assert (event.initial_ms, event.points_win, Match.objects.count()) == (120_000, 2, 0)


def test_points_and_grace_follow_a_change_of_format_unless_they_were_chosen(online):
    cup = online(0, [{"format": "arena"}])

    def change(format, **more):
        event = ok(cup.client.patch(cup.url, {"stages": [{"format": format}], **more}))
        return [*event["points"].values(), event["grace_seconds"]]

    assert change("swiss") == [1, 0.5, 1, 300]
    assert change("arena") == [2, 1, 2, 30]
    assert change("swiss", points={"win": 2, "draw": 1}, grace_seconds=60) == [2, 1, 2, 60]
    assert change("round_robin") == [2, 1, 2, 60]
    assert change("arena") == [2, 1, 2, 60]


def test_they_follow_it_in_the_admin_too(make_player, settle):
    desk = Desk(make_player(organiser=True), settle)
    settings = Tournament.objects.values_list("points_win", "points_bye", "grace_seconds")
    form = desk.open("/admin/tournaments/tournament/add/")
    form.press("Create", {"name": "Friday", "stage1-format": "arena"})
    assert settings.get() == (2, 2, 30)
    desk.at(Tournament.objects.get(), "settings/").press("Save", {"stage1-format": "swiss"})
    assert settings.get() == (1, 1, 300)
