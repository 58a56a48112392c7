"""Any format, under any run of results, no-shows, withdrawals and corrections.

The workers' messages and deliveries come late, out of order and twice. FUZZ_ROUNDS=20 tries twenty
times as many runs.
"""

import os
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
    precondition,
    rule,
    run_state_machine_as_test,
)

from config.discovery import audits
from games.models import Delivery, Seat
from players.models import Player
from tests.tournaments.arenas import assert_points_recount
from tests.tournaments.events import DRAW, FIRST_WINS, SECOND_WINS, Event
from tests.tournaments.places import places_agree
from tests.tournaments.previews import enter_as_previewed
from tests.tournaments.teams.league import League
from tests.tournaments.teams.recount import assert_teams_recount
from tournaments.formats.duel.queries import progress_of
from tournaments.models import Entry, Match, Team, TeamMatch, Tournament
from tournaments.queries.shared_standings import shared_competitor_standings, shared_standings
from tournaments.queries.standings import competitor_standings, standings
from tournaments.queries.teams.matches import team_match_rows
from tournaments.scoring import match_score
from tournaments.services.advancing import lifecycle
from tournaments.services.entrants import withdrawals
from tournaments.services.matchplay import board_moves
from tournaments.services.rights import SYSTEM
from tournaments.services.teams import leaving, line_ups, reports
from web.refusals import Refusal

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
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
    "groups": [{"format": "round_robin", "groups": 2}],
    "swiss_then_league": [
        {"format": "swiss", "rounds": 2, "qualifiers": 3},
        {"format": "round_robin"},
    ],
    "ladder": [{"format": "ladder"}],
    # Two absences fit into its time, and a third runs it out.
    "arena": [{"format": "arena", "minutes": 25}],
    # So loose a test that two swept pairs decide it, and a split one would take that back.
    "duel": [{"format": "duel", "elo1": 400, "alpha": 0.3, "beta": 0.3, "max_pairs": 5}],
}
WITH_TEAMS = ("single_elimination", "groups_then_knockout", "swiss_then_league")
OPEN_ENDED = ("ladder", "arena", "duel")
TWO_PLAYER_RESULTS = ("1-0", "0-1", "draw", "1-0 forfeit", "0-1 forfeit", "0-0 forfeit")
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
        self.cup = self.verdict = None

    @initialize(players=st.integers(4, 6), games=st.integers(1, 2), online=st.booleans(), seed=pick)
    def start(self, players, games, online, seed):
        duel = self.name == "duel"
        self.cup = self.make_event(
            {"tables": min(players, 5), "duel": 2}.get(self.name, players),
            FORMATS[self.name],
            variant="trio" if self.name == "tables" else "tictactoe",
            venue="online" if online or self.name in OPEN_ENDED else "board",
            games_per_match={"duel": 2, "arena": 1}.get(self.name, games),
            clock={"move_ms": 10**9},
            **{"openings": ["a1", "b1", "b2"]} if duel else {},
        )
        if not duel and seed % 3 == 0:  # One more enters, and misses the check-in.
            self.cup.do("entries", player=self.cup.player("p9").name)
            Entry.objects.exclude(player__name="p9").update(checked_in=True)
            Tournament.objects.update(check_in=True)
        self.room = 3 if duel else 1
        Player.objects.filter(kind="bot").update(max_games=self.room)
        self.cup.settle.disorder(seed)
        self.cup.start().connect()

    def matches(self, *statuses):
        found = Match.objects.filter(status__in=statuses).select_related("stage", "tournament")
        return [m for m in found.order_by("pk") if not m.is_bye]

    def next_result(self, match, text):
        number = match_score.score(match.results, match.rules).next_game
        enter_as_previewed(match, [*match.results[:number], text])

    @rule(steps=st.lists(st.tuples(pick, pick), min_size=2, max_size=8))
    def enter_results(self, steps):
        for which, result in steps:
            if match := one_of(self.matches("ready", "playing"), which):
                self.next_result(match, one_of(self.choices[:2] * 2 + self.choices, result))
                self.cup.settle()

    @rule(steps=st.lists(st.tuples(pick, pick), min_size=1, max_size=6))
    def end_games(self, steps):
        for which, how in steps:
            if game := one_of((game for game in self.cup.running() if game.mover), which):
                self.end(game, how)

    def end(self, game, how):
        if self.name == "duel":
            free = [
                cell for cell, mark in enumerate("".join(game.as_json()["board"])) if mark == "."
            ]
            self.cup.play(game, [free.pop(how % len(free)), free.pop(how // 8 % len(free))])
            self.cup.resign(game, "p2" if how % 4 else "p1")
        elif how % 4 and self.name != "tables":
            self.cup.play(game, (DRAW, FIRST_WINS, SECOND_WINS)[how % 3])
        else:
            self.cup.resign(game, game.mover.name)

    @rule(which=pick, stones=st.integers(0, 3))
    def enter_moves(self, which, stones):
        """Too few to end a game, so that any result can follow. None at all ends a relay."""
        if match := one_of(self.matches("ready", "playing", "finished"), which):
            about = self.cup.organiser, match, max(len(match.results) - which % 2, 0)
            with suppress(Refusal):
                if stones:
                    board_moves.set_steps(*about, [(0, col) for col in range(stones)])
                else:
                    board_moves.remove_steps(*about)

    @rule(which=pick, result=pick)
    def correct(self, which, result):
        match = one_of(self.matches("finished"), which)
        if match is None:
            return
        enter_as_previewed(match, [one_of((None, *self.choices), result)])

    @rule(who=pick)
    def suspend_or_lift(self, who):
        player = one_of(Player.objects.filter(kind="bot").order_by("pk"), who)
        player.is_active = not player.is_active
        player.save()
        withdrawals.suspend_player(player)

    @precondition(lambda self: self.name in OPEN_ENDED)
    @rule(chance=pick)
    def end_the_event(self, chance):
        if chance > 45:
            with suppress(Refusal):
                (lifecycle.finish if chance % 2 else lifecycle.cancel)(
                    self.cup.organiser, self.cup.model
                )

    @rule()
    def catch_up(self):
        self.cup.settle.catch_up()
        self.cup.sweep()

    @rule(who=pick, disqualify=st.booleans())
    def withdraw_or_rejoin(self, who, disqualify):
        t = self.cup.model
        entry = one_of(t.entries.order_by("pk"), who)
        with suppress(Refusal):
            if entry.is_active:
                withdrawals.withdraw(SYSTEM, t, entry.player, disqualify=disqualify)
            else:
                withdrawals.rejoin(SYSTEM, t, entry.player)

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
            (lifecycle.resume if t.status == "paused" else lifecycle.pause)(SYSTEM, t)

    @invariant()
    def nobody_is_in_two_places(self):
        self.cup.assert_sound()
        playing = Counter(Seat.objects.filter(active=True).values_list("player", flat=True))
        open_ = Match.objects.exclude(status="finished")
        knockout = open_.filter(stage__format__endswith="elimination")
        placed = Counter(entry for match in knockout for entry in match.lineup if entry)
        assert max(playing.values(), default=0) <= self.room
        assert max(placed.values(), default=0) <= 1

    @invariant()
    def no_match_waits_for_an_inactive_account(self):
        inactive = set(Entry.objects.filter(player__is_active=False).values_list("pk", flat=True))
        assert not [m for m in self.matches("ready", "playing") if inactive & set(m.lineup)]

    @invariant()
    def an_event_that_is_over_plays_no_game(self):
        """But an arena's last games are played out."""
        over = ["cancelled"] if self.name == "arena" else Tournament.OVER
        assert self.cup.model.status not in over or not self.cup.running()

    @precondition(lambda self: self.name == "arena")
    @invariant()
    def an_arenas_points_are_those_of_its_games(self):
        if not Delivery.objects.filter(subscriber="tournaments").exists():
            assert_points_recount(self.cup)

    @precondition(lambda self: self.name == "arena")
    @rule(who=pick, paused=st.booleans())
    def sit_out_or_join(self, who, paused):
        self.cup.post("queue", player=f"p{1 + who % 4}", paused=paused)

    @invariant()
    def a_verdict_is_final(self):
        progress = progress_of(self.cup.model)
        verdict = progress and progress.verdict
        assert self.verdict in (None, verdict)
        if (
            verdict
            and not self.verdict
            and self.cup.model.log.filter(action="finished", actor=None)
        ):
            # It ended by itself, so either its test decided or a side has left.
            assert verdict != "stopped" or not all(s.entry.is_active for s in progress.sides)
        self.verdict = verdict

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
            lifecycle.resume(SYSTEM, self.cup.model)
        if self.name in ("ladder", "arena"):
            with suppress(Refusal):
                lifecycle.finish(self.cup.organiser, self.cup.model)
        for _ in range(500):
            self.cup.connect()
            self.cup.settle.catch_up()
            if matches := self.matches("ready", "playing"):
                self.next_result(matches[0], self.choices[0])
            elif self.name == "duel" and self.cup.model.status == Tournament.Status.RUNNING:
                self.cup.sweep()
            else:
                break
            self.a_verdict_is_final()
        self.cup.settle.disorder(None)
        assert not Delivery.objects.exists()
        assert self.cup.model.status in Tournament.OVER
        self.check_places()
        assert [fault for app in audits() for fault in app.differences()] == []

    def check_places(self):
        if self.name == "arena":
            assert_points_recount(self.cup)
        ranks, podium = places_agree(self.cup)
        for entry in Entry.objects.all():
            barred = entry.missed_check_in or entry.status == "disqualified"
            assert (ranks[entry.player.name] is None) == barred
        came = {
            name
            for match in self.cup.matches(status="finished")
            if len(match["players"]) > 1 and set(match["results"]) != {"0-0 forfeit"}
            for name in match["players"]
        }
        assert came >= podium.keys()


class AnyTeamEvent(AnyEvent):
    """Captains choose line-ups and report, and whole teams leave and return."""

    @initialize(
        sizes=st.lists(st.integers(1, 3), min_size=4, max_size=5),
        games=st.integers(1, 2),
        online=st.booleans(),
        seed=pick,
    )
    def start(self, sizes, games, online, seed):
        self.games, self.room = games, 1
        self.cup = self.make_event(
            sizes,
            FORMATS[self.name],
            teams={"boards": 2, "reserves": 1},
            venue="online" if online else "board",
            games_per_match=games,
            clock={"move_ms": 10**9},
        )
        Player.objects.filter(kind="bot").update(max_games=1)
        self.cup.settle.disorder(seed)
        self.cup.start().connect()

    def team(self, which):
        return one_of(Team.objects.order_by("pk"), which)

    @rule(which=pick, round=st.integers(1, 3), rests=pick)
    def choose_a_line_up(self, which, round, rests):
        team = self.team(which)
        picked = [entry.pk for entry in team.players if entry != one_of(team.players, rests)]
        with suppress(Refusal):
            line_ups.set_line_up(self.cup.organiser, team, round, picked)

    @rule(which=pick, result=pick, agreed=st.booleans())
    def report(self, which, result, agreed):
        rows = team_match_rows(TeamMatch.objects.order_by("pk"))
        if row := one_of((row for row in rows if row.open_boards), which):
            boards = {
                board.number: [one_of(self.choices, result + board.number)] * self.games
                for board in row.open_boards
            }
            for captain in filter(None, [t.acting_captain for t in row.entries[: 1 + agreed]]):
                reports.report(captain, row.match, boards)

    @rule(which=pick, disqualify=st.booleans())
    def withdraw_or_bring_back_a_team(self, which, disqualify):
        team = self.team(which)
        with suppress(Refusal):
            if team.is_active:
                leaving.withdraw_team(self.cup.organiser, team, disqualify=disqualify)
            else:
                leaving.bring_back(self.cup.organiser, team)

    @invariant()
    def kept_team_standings_are_never_behind(self):
        event = self.cup.model
        assert shared_competitor_standings(event) == competitor_standings(event)

    def check_places(self):
        assert_teams_recount(self.cup, 2, self.games)


@pytest.mark.timeout(120 * ROUNDS)
@pytest.mark.parametrize("name", [*FORMATS, *(f"teams:{name}" for name in WITH_TEAMS)])
def test_every_event_finishes_and_verifies(api, settle, make_player, now, caplog, name):
    organiser = make_player(organiser=True)
    teams, _, name = name.rpartition(":")
    machine, driver = (AnyTeamEvent, League) if teams else (AnyEvent, Event)

    def make_event(*args, **options):
        return driver(api, settle, organiser, *args, kind="bot", **options)

    run_state_machine_as_test(
        lambda: machine(name, make_event, now),
        settings=settings(max_examples=(2 if teams else 3) * ROUNDS, stateful_step_count=12),
    )
    # The workers log a fault and go on, so that one event cannot stop the others.
    assert not [record.getMessage() for record in caplog.records if record.exc_info]
