"""After a merge, the figures are those of one account that played all the games."""

import random
from itertools import islice

import pytest

from config.account_data.merging import running
from config.tasks.accounts import resume_merges
from games.models import Game, Variant
from games.models.block import Block
from games.services.play.start import start_game
from players.models import Merge, Player
from ratings.models import Streak
from tests.tournaments.events import DRAW, FIRST_WINS, SECOND_WINS, assert_verifies, ok, refusal


def figures(office, name, known_as):
    client = office.api()
    statistics = ok(client.get(f"/api/v1/players/{name}/statistics/"))
    opponents = ok(client.get(f"/api/v1/players/{name}/opponents/"))["results"]
    text = str([statistics, sorted(map(str, opponents))])
    return text.replace(known_as, "")


@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_as_if_one_account_had_played_it(office, short_steps, monkeypatch, seed):
    """Each game is played twice: by the x's, of whom two are merged, and by the y's."""
    monkeypatch.setattr("games.merging.GAMES_AT_ONCE", 4)
    club, draw = office.club, random.Random(seed)
    for side in "xy":
        for name in "sam", "bob":
            office.add(f"{side}-{name}")
        office.add(f"{side}-deep", kind="bot")
        office.add(f"{side}-own", kind="bot", owner=club[f"{side}-sam"])
    office.add("x-lee", created_by=office.olga)
    office.add("x-pet", kind="bot", owner=club["x-lee"])
    office.add("y-pet", kind="bot", owner=club["y-sam"])
    twins = []
    for _ in range(24):
        pair = draw.sample(["sam", "lee", "bob", "deep", "own", "pet"], 2)
        if draw.random() < 0.4:
            pair = [draw.choice(["sam", "lee"]), "deep"]
        sides = (
            " ".join(f"x-{n}" for n in pair),
            " ".join(f"y-{n}" for n in pair).replace("lee", "sam"),
        )
        if set(pair) == {"sam", "lee"} or draw.random() < 0.3:
            places = draw.choice([(1, 2), (2, 1), (1, 1)])
            twins.append([club.report(names, places, settle=False) for names in sides])
        else:
            cells = draw.choice([FIRST_WINS, SECOND_WINS, DRAW])
            twins.append([club.play(names, cells) for names in sides])
    office.settle()
    [forecast] = office.preview(keep="x-sam", duplicate="x-lee")["ratings"]

    office.merge(keep="x-sam", duplicate="x-lee")

    verdicts = {g.pk: (g.rated, g.unrated_reason, g.counts) for g in Game.objects.all()}
    assert [verdicts[x] for x, _ in twins] == [verdicts[y] for _, y in twins]
    assert {"repeat", "same_person", ""} == {reason for _, reason, _ in verdicts.values()}
    ratings = club.ratings()
    assert forecast["after"] in (None, pytest.approx(ratings["x-sam"], abs=0.01))
    assert len(ratings) == 10
    for name in "sam", "bob", "deep", "own", "pet":
        assert ratings[f"x-{name}"] == ratings[f"y-{name}"]
        assert figures(office, f"x-{name}", "x-") == figures(office, f"y-{name}", "y-")


def test_the_preview_has_the_rating_that_the_merge_gives(office):
    club = office.club
    for names in "bob cy", "sam bob", "sam-lee cy", "sam-lee sam", "bob sam-lee", "sam cy":
        club.report(names)
    club.report("sam-lee bob", variant="gomoku")
    before, preview = club.ratings(), office.preview()
    counts = {moving["kind"]: moving["count"] for moving in preview["moves"]}
    assert counts == {"games": 4, "wins": 3, "losses": 1, "own_games": 1}
    forecasts = {row.pop("variant"): row for row in preview["ratings"]}
    assert forecasts["gomoku"] == {"kept": None, "duplicate": 1516, "after": 1516}
    assert forecasts["tictactoe"]["kept"] == pytest.approx(before["sam"], abs=0.01)
    office.merge()
    rows = ok(office.api().get("/api/v1/ratings/?player=sam"))["results"]
    assert {row["variant"]: (row["rating"], row["games"]) for row in rows} == {
        "tictactoe": (forecasts["tictactoe"]["after"], 4),
        "gomoku": (1516, 1),
    }


def test_a_long_replay_is_not_made_for_a_preview(office, monkeypatch):
    monkeypatch.setattr("ratings.merging.MOST_REPLAYED", 1)
    office.club.report("sam-lee bob")
    office.club.report("bob cy")
    assert [row["after"] for row in office.preview()["ratings"]] == [None]


def test_a_running_game_is_in_the_way_only_if_it_is_the_duplicates(office):
    variant, bob = Variant.objects.named("tictactoe"), office.club["bob"]
    start_game(variant, [office.sam, bob])
    fingerprint = office.preview()["fingerprint"]
    assert office.obstacles() == []
    game = start_game(variant, [office.duplicate, bob])
    assert office.obstacles() == ["running_game"]
    assert refusal(office.post(confirm=fingerprint)) == (409, "cannot_merge")
    ok(office.api(bob).post(f"/api/v1/games/{game.id}/resign/"))
    assert office.merge().seats.count() == 2


@pytest.mark.parametrize(
    ("hidden", "flags"),
    [
        ("sam", {"listed": False}),
        ("sam-lee", {"listed": False}),
        ("sam-lee", {"listed": False, "is_junior": True}),
    ],
)
def test_the_stricter_privacy_holds_for_old_games_too(office, hidden, flags):
    event = office.event("sam-lee bob").start()
    event.beat("sam-lee", "bob")
    game = office.club.report("sam bob")
    Player.objects.filter(name=hidden).update(**flags)
    kept = office.merge(office.admin)
    assert (kept.listed, kept.is_junior) == (False, "is_junior" in flags)
    visitor = office.api()
    pages = ["/api/v1/games/", f"/games/{game}/", f"{event.url}standings/", "/players/bob/games/"]
    for page in pages:
        text = visitor.get(page).text
        assert "bob" in text and not any(name in text for name in ("Sam Lee", "sam-lee", '"sam"'))
    assert visitor.get("/api/v1/players/sam-lee/").status_code == 404


def test_a_kill_at_any_step_leaves_the_site_sound_and_the_sweep_finishes(office, monkeypatch, now):
    monkeypatch.setattr("games.merging.GAMES_AT_ONCE", 1)
    event = office.event("sam-lee bob cy").start()
    for winner, loser in ("sam-lee", "bob"), ("cy", "sam-lee"), ("bob", "cy"):
        event.beat(winner, loser)
    office.club.report("sam sam-lee")
    with monkeypatch.context() as lost:
        lost.setattr("config.account_data.merging.asking.enqueue", lambda *_: None)
        office.ask(office.admin)
    merge = Merge.objects.get()
    for _ in islice(running.steps(merge), 3):
        assert_verifies()
    assert merge.duplicate.seats.count() == 1
    Merge.objects.update(held_until_ms=now.seconds * 1000 + running.LEASE_MS)
    for waited, status in (0, "running"), (running.LEASE_MS / 1000, "done"):
        now.advance(waited)
        resume_merges()
        office.settle()
        assert Merge.objects.get().status == status
    assert set(office.club.ratings()) == {"sam", "bob", "cy"}
    assert not Streak.objects.filter(competitor__player=merge.duplicate, length__gt=0)


def test_blocks_follow_the_person_who_cannot_block_themselves(office):
    lee, sam, bob = office.duplicate, office.sam, office.club["bob"]
    for player, blocked in (sam, lee), (lee, sam), (bob, lee), (bob, sam), (lee, bob):
        player.blocks.create(blocked=blocked)
    office.merge()
    pairs = Block.objects.values_list("player__name", "blocked__name")
    assert sorted(pairs) == [("bob", "sam"), ("sam", "bob")]
