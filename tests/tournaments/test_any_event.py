"""Any format, under any run of results, no-shows, withdrawals and corrections."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from config.discovery import modules_of
from games.models import Seat
from players.models import Player
from players.refusals import Refusal
from tests.tournaments.events import DRAW, Event
from tournaments.formats import scoring
from tournaments.formats.results import TWO_PLAYER_RESULTS
from tournaments.models import Match, Tournament
from tournaments.queries.shared_standings import shared_standings
from tournaments.queries.standings import standings
from tournaments.services import lifecycle, results, withdrawals

FORMATS = {
    "round_robin": [{"format": "round_robin"}],
    "tables": [{"format": "round_robin"}],
    "swiss": [{"format": "swiss", "rounds": 3}],
    "single_elimination": [{"format": "single_elimination", "third_place": True}],
    "double_elimination": [{"format": "double_elimination"}],
    "groups_then_knockout": [
        {"format": "round_robin", "groups": 2, "qualifiers": 3},
        {"format": "double_elimination"},
    ],
    "swiss_then_league": [
        {"format": "swiss", "rounds": 2, "qualifiers": 3},
        {"format": "round_robin"},
    ],
}
TABLE_RESULTS = ("1-2-3", "3-1-1", "2-x-1", "x-x-x")
pick = st.integers(0, 59)


def one_of(items, index):
    items = list(items)
    return items[index % len(items)] if items else None


class AnyEvent(RuleBasedStateMachine):
    def __init__(self, name, make_event, now):
        super().__init__()
        self.name, self.make_event, self.now = name, make_event, now
        self.choices = TABLE_RESULTS if name == "tables" else TWO_PLAYER_RESULTS
        self.savepoint = transaction.savepoint()
        self.cup = None

    @initialize(players=st.integers(4, 6), games=st.integers(1, 2), online=st.booleans())
    def start(self, players, games, online):
        self.cup = self.make_event(
            min(players, 5) if self.name == "tables" else players,
            FORMATS[self.name],
            variant="trio" if self.name == "tables" else "tictactoe",
            venue="online" if online else "board",
            games_per_match=games,
            clock={"move_ms": 10**9},
        ).start()
        self.cup.connect()

    def matches(self, *statuses):
        found = Match.objects.filter(status__in=statuses).select_related("stage", "tournament")
        return [m for m in found.order_by("pk") if not m.is_bye]

    def enter(self, match, texts):
        with suppress(Refusal):
            results.enter_results(None, match, texts, confirm=True)

    def next_result(self, match, text):
        number = scoring.score(match.results, match.rules).next_game
        self.enter(match, [*match.results[:number], text])

    @rule(steps=st.lists(st.tuples(pick, pick), min_size=2, max_size=8))
    def enter_results(self, steps):
        for which, result in steps:
            if match := one_of(self.matches("ready", "playing"), which):
                self.next_result(match, one_of(self.choices[:2] * 2 + self.choices, result))
                self.cup.settle()

    @rule(which=pick, draw=st.booleans())
    def end_a_game(self, which, draw):
        if game := one_of((game for game in self.cup.running() if not game.paused), which):
            if draw and self.name != "tables":
                self.cup.play(game, DRAW)
            else:
                self.cup.resign(game, game.mover.name)

    @rule(which=pick, result=pick)
    def correct(self, which, result):
        if match := one_of(self.matches("finished"), which):
            self.enter(match, [one_of((None, *self.choices), result)])

    @rule(who=pick, disqualify=st.booleans())
    def withdraw_or_rejoin(self, who, disqualify):
        t = self.cup.model
        entry = one_of(t.entries.order_by("pk"), who)
        with suppress(Refusal):
            if entry.is_active:
                withdrawals.withdraw(None, t, entry.player, disqualify=disqualify)
            else:
                withdrawals.rejoin(None, t, entry.player)

    @rule(who=pick)
    def stay_away(self, who):
        for _ in range(2):
            self.now.advance(301)
            self.cup.connect(*(f"p{seed}" for seed in range(1, 7) if seed != 1 + who % 6))
            self.cup.sweep()

    @rule()
    def pause_or_resume(self):
        t = self.cup.model
        with suppress(Refusal):
            (lifecycle.resume if t.status == "paused" else lifecycle.pause)(None, t)

    @invariant()
    def nobody_is_in_two_places(self):
        self.cup.assert_sound()
        playing = Counter(Seat.objects.filter(active=True).values_list("player", flat=True))
        open_ = Match.objects.exclude(status="finished").exclude(stage__format="round_robin")
        knockout = open_.exclude(stage__format="swiss").values_list("lineup", flat=True)
        placed = Counter(entry for lineup in knockout for entry in lineup if entry)
        assert max([0, *playing.values(), *placed.values()]) <= 1

    @invariant()
    def kept_standings_are_never_behind(self):
        event = self.cup.model
        assert shared_standings(event) == standings(event)

    def teardown(self):
        try:
            if self.cup:
                self.finish()
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def finish(self):
        with suppress(Refusal):
            lifecycle.resume(None, self.cup.model)
        self.cup.settle()
        while matches := self.matches("ready", "playing"):
            self.next_result(matches[0], self.choices[0])
            self.cup.settle()
        assert self.cup.model.status == Tournament.Status.FINISHED
        assert len(self.cup.standings()) == Player.objects.filter(entries__isnull=False).count()
        assert [fault for app in modules_of("audit") for fault in app.differences()] == []


@pytest.mark.parametrize("name", FORMATS)
def test_every_event_finishes_and_verifies(api, settle, make_player, now, name):
    organiser = make_player(organiser=True)

    def make_event(*args, **options):
        return Event(api, settle, organiser, *args, kind="bot", **options)

    run_state_machine_as_test(
        lambda: AnyEvent(name, make_event, now),
        settings=settings(max_examples=3, stateful_step_count=12),
    )
