from collections import Counter

from django.db import connection

from games.services.play.clocks import flag_overdue
from games.services.uptime import downtime
from games.storage import store
from players.models import Player
from tests.tournaments.events import DRAW, FIRST_WINS, SECOND_WINS, ok, refusal
from tournaments.services.advancing import play
from tournaments.services.locking import locked
from tournaments.services.planning.demo import start_demo


def seated(game):
    return [seat.name for seat in game.seats]


def wait(cup, now, seconds, *present):
    """Let time pass with the sweep running and these bots polling."""
    for step in (0, seconds):
        now.advance(step)
        if present:
            cup.connect(*present)
        cup.sweep()


def test_match_alternates_sides_and_scores_once(online):
    cup = online(2, [{"format": "round_robin", "games_per_match": 3}]).start()
    assert cup.running() == []
    cup.connect()
    for order, cells in (("12", FIRST_WINS), ("21", SECOND_WINS), ("12", DRAW)):
        (game,) = cup.running()
        assert seated(game) == [f"p{seed}" for seed in order]
        cup.play(game, cells)
    (match,) = cup.matches()
    assert (match["results"], match["winner"]) == (["1-0", "1-0", "draw"], "p1")
    assert cup.standings() == {"p1": 1, "p2": 0}
    assert cup.standings("game_points") == {"p1": 2.5, "p2": 0.5}
    assert cup.status == "finished"


def test_max_games_holds_across_events(online):
    first, second = online(4, "round_robin").start(), online(4, "round_robin").start()
    Player.objects.filter(name__in=["p1", "p2", "p3"]).update(max_games=2)
    first.connect()
    most = Counter()
    while games := [(cup, game) for cup in (first, second) for game in cup.running()]:
        most |= Counter(name for _, game in games for name in seated(game))
        games[0][0].play(games[0][1], DRAW)
    assert most == {"p1": 2, "p2": 2, "p3": 2, "p4": 1}
    assert first.status == second.status == "finished"


def test_two_events_cannot_take_a_bots_last_slot_at_once(online, monkeypatch):
    first, second = online(2, "round_robin").start(), online(2, "round_robin").start()
    first.connect()
    monkeypatch.setattr("tournaments.store.slots_taken", lambda players: [])  # read too early
    with locked(second.model) as t:
        assert not play.start_match(t, t.matches.get())
    assert (len(first.running()), len(second.running())) == (1, 0)


def test_no_first_move_loses_the_point_but_no_rating(online, now):
    cup = online(2, "round_robin", clock={"move_ms": 5000}).start()
    cup.connect()
    now.advance(6)
    flag_overdue()
    cup.settle()
    assert cup.matches()[0]["results"] == ["0-1 forfeit"]
    assert cup.standings() == {"p2": 1, "p1": 0}
    assert cup.ratings() == {"p1": 1500, "p2": 1500}


def test_knockout_of_perfect_bots_ends_by_playoff_and_decider(online):
    cup = online(4, "single_elimination").start()
    cup.connect()
    while games := cup.running():
        cup.play(games[0], DRAW)
    assert [(m["results"], m["winner"], m["decided_by"]) for m in cup.matches()] == [
        (["draw"] * 3, winner, "higher_seed") for winner in ("p1", "p2", "p1")
    ]
    assert cup.standings("rank") == {"p1": 1, "p2": 2, "p3": 3, "p4": 3}
    rated = ok(cup.client.get("/api/v1/ratings/?variant=tictactoe"))["results"]
    assert sorted((row["games"], row["rating"]) for row in rated) == [
        (games, 1500) for games in (2, 2, 4, 4)
    ]


def test_less_time_decides_a_level_match(online, now):
    cup = online(2, "single_elimination", decider="less_time", playoff_games=1).start()
    cup.connect()
    for seconds in (5, 2):  # p1 thinks in game 1, p2 in game 2
        now.advance(seconds)
        cup.play(cup.running()[0], DRAW)
    assert [(m["winner"], m["decided_by"]) for m in cup.matches()] == [("p2", "less_time")]


def test_slow_and_absent_bots_do_not_hold_up_a_round_robin(online, now):
    cup = online(20, "round_robin", grace_seconds=60, rated=False, clock={"move_ms": 600_000})
    present = [f"p{seed}" for seed in range(1, 20)]
    cup.start().connect(*present)
    (slow,) = (game for game in cup.running() if "p2" in seated(game))

    def play_all_but(skipped):
        while games := [game for game in cup.running() if game.id != skipped]:
            for game in games:
                cup.resign(game)

    play_all_but(slow.id)
    assert len(cup.matches(status="finished")) == 17 * 16 // 2
    wait(cup, now, 61, *present)
    lost = [m for m in cup.matches(status="finished") if "p20" in m["players"]]
    assert len(lost) == 17, "no grace runs for the two who are still playing"
    play_all_but(None)
    wait(cup, now, 61, *present)
    assert cup.status == "finished"
    assert cup.standings()["p20"] == 0


def test_grace_does_not_run_during_a_pause_or_downtime(online, now):
    cup = online(2, "round_robin", grace_seconds=100).start()
    wait(cup, now, 40, "p1")
    cup.do("pause")
    wait(cup, now, 500, "p1")
    cup.do("resume")
    wait(cup, now, 40, "p1")
    downtime.beat()
    wait(cup, now, 500, "p1")
    downtime.beat()
    cup.sweep()
    (blocker,) = cup.rows("blockers")
    assert (blocker["players"], blocker["forfeit_in_seconds"]) == (["p2"], 20)
    for _ in range(40):
        now.advance(0.5)
        downtime.beat()
    cup.sweep()
    assert cup.matches()[0]["results"] == ["1-0 forfeit"]


def test_people_press_ready_and_are_expected_only_at_their_next_match(online, now):
    cup = online(4, "round_robin", kind="human").start()
    url = f"/api/v1/matches/{cup.between('p1', 'p4')['id']}/ready/"
    assert refusal(cup.as_("p2").post(url)) == (403, "not_a_player")
    assert ok(cup.as_("p1").post(url))["ready"] == ["p1"]
    wait(cup, now, 301)
    assert [m["results"] for m in cup.matches(status="finished")] == [
        ["1-0 forfeit"],
        ["0-0 forfeit"],
    ]
    (mine,) = ok(cup.as_("p1").get("/api/v1/me/matches/"))["results"]
    for name in mine["players"]:
        ok(cup.as_(name).post(f"/api/v1/matches/{mine['id']}/ready/"))
    cup.settle()
    assert [seated(game) for game in cup.running()] == [["p1", "p2"]]


def test_only_the_one_who_never_moved_must_press_ready_again(online, now):
    cup = online(2, "round_robin", kind="human", games_per_match=2, clock={"move_ms": 5000}).start()
    for name in ("p1", "p2"):
        ok(cup.as_(name).post(f"/api/v1/matches/{cup.matches()[0]['id']}/ready/"))
    cup.settle()
    now.advance(6)
    flag_overdue()
    cup.settle()
    wait(cup, now, 301)
    assert cup.matches()[0]["results"] == ["0-1 forfeit", "0-1 forfeit"]


def test_nobody_turning_up_still_ends_a_knockout(online, now):
    cup = online(4, "double_elimination", grace_seconds=5).start()
    wait(cup, now, 6)
    assert cup.status == "finished"
    assert [m["winner"] for m in cup.matches()] == [None, None]


def test_pause_stops_the_clocks_and_cancel_aborts_the_games(online, now):
    cup = online(4, "round_robin", clock={"initial_ms": 10_000}).start()
    cup.connect()
    cup.do("pause")
    now.advance(30)
    flag_overdue()
    cup.do("resume")
    done, running = cup.running()
    assert running.as_json()["move_time_ms"] == 10_000
    cup.play(done, FIRST_WINS)
    assert cup.do("cancel")["status"] == "cancelled"
    assert (store.load(running.id).status, store.load(done.id).rated) == ("aborted", True)
    assert refusal(cup.post("resume")) == (409, "tournament_over")


def test_one_match_over_the_board_in_an_online_event(online):
    cup = online(4, "single_elimination").start()
    match = cup.between("p2", "p3")
    ok(cup.client.patch(f"/api/v1/matches/{match['id']}/", {"venue": "board"}))
    cup.connect()
    (game,) = cup.running()
    cup.play(game, FIRST_WINS)
    assert [(b["kind"], b["match"]) for b in cup.rows("blockers")] == [("result", match["id"])]
    ok(cup.beat("p3", "p2"))
    assert [seated(game) for game in cup.running()] == [["p1", "p3"]]
    assert cup.ratings()["p3"] == 1516


def test_a_voided_game_is_played_again(online):
    cup = online(2, [{"format": "round_robin", "games_per_match": 2}]).start()
    cup.connect()
    cup.play(cup.running()[0], FIRST_WINS)
    assert ok(cup.put(cup.matches()[0], None))["status"] == "playing"
    cup.play(cup.running()[0], DRAW)
    (replay,) = cup.running()
    assert seated(replay) == ["p1", "p2"]
    cup.play(replay, DRAW)
    assert cup.matches()[0]["results"] == ["draw", "draw"]
    assert cup.ratings() == {"p1": 1500, "p2": 1500}


def test_tables_of_three_rotate_their_seats(online):
    cup = online(3, [{"format": "round_robin", "games_per_match": 3}], variant="trio").start()
    cup.connect()
    seatings = []
    while games := cup.running():
        seatings.append(seated(games[0]))
        cup.resign(games[0], "p1")
        cup.resign(games[0], "p3")
    assert seatings == [["p1", "p2", "p3"], ["p2", "p3", "p1"], ["p3", "p1", "p2"]]
    assert cup.matches()[0]["results"] == ["3-1-2"] * 3
    assert cup.standings("game_points") == {"p2": 3, "p3": 1.5, "p1": 0}


def test_withdrawing_after_moving_is_a_rated_loss(online):
    cup = online(2, [{"format": "round_robin", "games_per_match": 2}]).start()
    cup.connect()
    cup.play(cup.running()[0], (0, 4))
    ok(cup.as_("p2").post(f"{cup.url}withdrawals/", {}))
    cup.settle()
    assert cup.matches()[0]["results"] == ["1-0", "1-0 forfeit"]
    assert cup.ratings() == {"p1": 1516, "p2": 1484}


def test_demo_starts_house_games(make_player, settle):
    cup = start_demo(make_player(organiser=True))
    settle(queues=["events", "slow"])
    assert cup.matches.filter(status="playing").count() == 4


def test_a_large_event_starts_while_the_database_believes_its_tables_empty(event):
    if connection.vendor == "postgresql":
        # What a vacuum leaves between two events. The limit only ends a hang.
        connection.cursor().execute(
            "SET LOCAL statement_timeout = '30s'; UPDATE pg_class SET reltuples = 0, relpages = 6"
            " WHERE relname LIKE 'tournaments%' AND relkind = 'r'"
        )
    cup = event(20, "round_robin", kind="bot", venue="online")
    cup.connect()
    cup.start()
    assert len(cup.running()) == 10
