"""The Gomocup bridge against stand-ins that have the quirks of real engines."""

import math
import os
import sys
import time
from pathlib import Path

import pytest
from inarow_bot import Resign, Variant
from inarow_bot._gomocup import pace, session, swap2
from inarow_bot._gomocup.engine import Engine
from inarow_bot._position import IllegalMove
from inarow_bot._procedures import playing_procedures
from inarow_bot._process import EngineError

from games import rules
from tests.client.positions import position

STAND_IN = Path(__file__).with_name("stand_in_engine.py")
# Seat 1 is to move, and wins at row 2, column 9 alone.
WIN_IN_ONE = [(2, 4), (2, 5), (9, 9), (2, 6), (11, 9), (2, 7), (13, 9), (2, 8), (13, 1)]


class Heard:
    def __init__(self, path):
        self.path = path

    @property
    def lines(self):
        return [line.partition(" ")[2] for line in self.path.read_text().splitlines()]

    @property
    def processes(self):
        return {int(line.split()[0]) for line in self.path.read_text().splitlines()}


@pytest.fixture
def heard(tmp_path):
    return Heard(tmp_path / "heard.log")


@pytest.fixture
def start(heard):
    engines = []

    def start(*quirks, rules=("freestyle",), variants=(), command=None):
        command = command or [sys.executable, "-S", str(STAND_IN), str(heard.path), *quirks]
        engines.append(Engine(command, rules, {"max_memory": "1000"}))
        engines[-1].start(variants, processes=1)
        return engines[-1]

    yield start
    for engine in engines:
        engine.close()


def play_three(engine, **limits):
    """The engine's first three moves against an opponent far away."""
    moves = []
    for reply in [(9, 9), (11, 3), (13, 7)]:
        moves += [engine(position(moves=moves, **limits)), reply]
    return moves[::2]


FIRST_CELLS = [(0, 0), (0, 1), (0, 2)]


def test_a_game_goes_on_by_turn_with_column_first(start, heard):
    engine = start()
    assert play_three(engine) == FIRST_CELLS
    assert [line for line in heard.lines if line.startswith(("BEGIN", "TURN"))] == [
        "BEGIN",
        "TURN 9,9",
        "TURN 3,11",
    ]
    assert engine.version == "Stand-in 1.2"


@pytest.mark.parametrize(
    "quirks",
    [
        *("silent", "error-per-word", "chatty lone-cr lower-case", "suggests", "colours-by-line"),
        *("wordy", "no-book", "needs-rule"),
    ],
)
def test_one_process_serves_games_in_turn(start, heard, quirks):
    engine = start(*quirks.split())
    started = heard.processes
    assert play_three(engine) == FIRST_CELLS
    assert engine(position(moves=WIN_IN_ONE, game_id="g2")) == (2, 9)
    assert engine(position(moves=[(5, 5)], game_id="g3")) == (0, 0)
    assert heard.processes == started


def test_only_standard_settings_are_sent_and_memory_only_once(start, heard):
    play_three(start())
    assert heard.lines.count("INFO max_memory 1000") == 1
    keys = {line.split()[1] for line in heard.lines if line.startswith("INFO")}
    assert keys == {"rule", "game_type", "max_memory", "timeout_turn", "timeout_match", "time_left"}


def test_the_owner_declares_the_rules(start, heard):
    renju, caro = Variant("renju", 15, 15, 5, "renju"), Variant("caro", 15, 15, 5, "caro")
    engine = start(rules=["freestyle", "caro"])
    assert "--rules" in engine.why_unplayable(renju)
    assert engine.why_unplayable(caro) is None
    engine(position("caro"))
    assert "INFO rule 9" in heard.lines
    with pytest.raises(EngineError, match="Cannot play renju"):
        start(variants=[renju])


def test_a_rule_that_the_engine_refuses_is_not_played(start):
    caro = Variant("caro", 15, 15, 5, "caro")
    engine = start("no-rule-9", "no-rule-4", rules=["freestyle", "caro"])
    assert "refuses the caro rule (ERROR Unknown rule id: 9)" in engine.why_unplayable(caro)
    for slug in ("caro", "renju"):  # An organiser can seat it in either, declared or not.
        with pytest.raises(Resign, match=f"refuses the {slug} rule"):
            engine(position(slug, game_id=slug, think_time=60, time_left=120))
    assert engine(position("standard")) == engine(position(game_id="g2")) == (0, 0)
    with pytest.raises(EngineError, match="Cannot play caro: the engine refuses"):
        start("no-rule-9", rules=["caro"], variants=[caro])


def test_checking_a_complaint_about_a_rule_holds_up_no_game(start, heard):
    engine = start("no-rule-9", "held-reload")
    assert engine(position("caro", think_time=0.1)) == (0, 0)
    assert engine(position(moves=WIN_IN_ONE, game_id="g2")) == (2, 9)
    heard.path.with_suffix(".go").touch()
    with pytest.raises(Resign, match="refuses the caro rule"):
        engine(position("caro", [(0, 0), (9, 9)], think_time=60, time_left=120))


def test_a_long_version_loses_its_remark_in_brackets(start):
    assert start("wordy").version == "Stand-in 1.2"


def test_an_engine_that_knows_no_rule_setting_plays_only_freestyle(start):
    engine = start("error-per-word", rules=["freestyle", "exact"])
    assert engine.why_unplayable(Variant("gomoku", 15, 15, 5)) is None
    assert "refuses" in engine.why_unplayable(Variant("standard", 15, 15, 5, "exact"))


def test_an_engine_that_refuses_freestyle_alone_does_not_play_it(start):
    with pytest.raises(EngineError, match="refuses the freestyle rule"):
        start("no-rule-0")


def test_an_error_about_another_setting_refuses_no_rule(start):
    engine = start("no-game-type", rules=["renju"])
    assert engine(position("renju")) == (0, 0)


def swap2_steps(engine, played, count):
    """The engine's next steps, as the library would ask for them."""
    play, steps = playing_procedures(engine, engine.choose_opening), list(played)
    for _ in range(count):
        steps.append(play(position("swap2", steps, think_time=0.3)))
    return steps[len(played) :]


@pytest.mark.parametrize(
    ("quirks", "steps"),
    [
        ("swap2=SWAP lower-case", ["black"]),
        ("swap2=9,3", ["white", (3, 9)]),
        ("swap2=9,3+1,2 chatty", ["add", (3, 9), (2, 1)]),
        ("swap2=9,3 owners", ["white", (3, 9)]),
    ],
)
def test_a_reply_to_swap2board_becomes_the_site_s_steps(start, heard, quirks, steps):
    engine = start(*quirks.split(), rules=["exact"])
    assert swap2_steps(engine, [(7, 7), (0, 1), (7, 8)], len(steps)) == steps
    assert ("1,0,1" if "owners" in quirks else "1,0") in heard.lines


def test_the_engine_opens_swap2_and_then_gets_the_whole_position(start, heard):
    engine = start("swap2=SWAP", rules=["exact"])
    opening = swap2_steps(engine, [], 3)
    assert opening == [(2, 3), (4, 5), (5, 4)]
    added = [*opening, "add", (9, 9), (9, 10)]
    assert swap2_steps(engine, added, 1) == ["black"]
    assert swap2_steps(engine, [*added, "black", (0, 0)], 1) == [(0, 1)]
    assert heard.lines[-8:] == [
        "BOARD",
        "3,2,1",
        "5,4,2",
        "4,5,1",
        "9,9,2",
        "10,9,1",
        "0,0,2",
        "DONE",
    ]


@pytest.mark.parametrize("quirk", ["silent", "unknown", "swap2=0,0"])
def test_the_default_stands_in_for_a_missing_or_bad_swap2_reply(start, heard, monkeypatch, quirk):
    monkeypatch.setattr(session, "OPTIONAL_SECONDS", 0.2)
    monkeypatch.setattr(swap2, "OPTIONAL_SECONDS", 0.1)
    engine = start(quirk, rules=["exact"])
    assert swap2_steps(engine, [(0, 0), (7, 7), (14, 14)], 2) == ["white", (0, 1)]


def test_a_pass_is_never_sent_as_the_opponent_s_stone(start, heard):
    engine, variant = start(), rules.Variant(15, 15, 5, passing=True)
    moves = [(9, 0), (9, 2), (9, 4), (9, 6), (9, 8), (9, 10)]
    moves += [engine(position(variant, moves)), "pass", (12, 12), "pass"]
    assert engine(position(variant, moves)) == (0, 1)
    assert heard.lines[-3:] == ["0,0,1", "12,12,1", "DONE"]


@pytest.mark.parametrize("quirk", ["deaf", "deaf-silently"])
def test_a_lost_request_is_sent_again_as_a_position(start, heard, quirk):
    engine = start(quirk)
    assert play_three(engine, think_time=0.5) == FIRST_CELLS
    if "LOST" in heard.lines:  # On a busy machine the request may come after the deaf spell.
        assert "BOARD" in heard.lines[heard.lines.index("LOST") :]


def test_a_lost_restart_is_sent_again(start, heard):
    engine = start("deaf-silently")
    assert engine(position()) == (0, 0)
    assert engine(position(moves=WIN_IN_ONE, game_id="g2")) == (2, 9)
    assert heard.lines.count("START 15") == 1


def test_a_slow_answer_is_not_taken_for_the_next_one(start):
    assert play_three(start("dawdle-once"), think_time=0.1) == FIRST_CELLS


def test_a_move_that_comes_in_the_pause_before_a_reset_is_played(start, monkeypatch):
    monkeypatch.setattr(session, "PAUSE_SECONDS", 30)
    assert start("dawdle-once")(position(think_time=0.1, time_left=0.4)) == (0, 0)


def test_the_slow_first_search_is_made_before_any_game(start, heard):
    engine = start("slow-first")
    assert heard.lines.count("DONE") == 2
    assert engine(position(time_left=1.4)) == (0, 0)


def turn_limits(heard):
    return [int(line.split()[2]) for line in heard.lines if line.startswith("INFO timeout_turn")]


def test_an_engine_that_takes_four_times_its_limit_is_told_under_a_quarter(start, heard):
    assert play_three(start("shares-a-core"), think_time=0.4) == FIRST_CELLS
    assert max(turn_limits(heard)[2:]) <= 400 * pace.SHARE_OF_THINK_TIME / 4


def test_a_missed_deadline_shortens_the_next_limit(start, heard, monkeypatch):
    monkeypatch.setattr(session, "LATE_SECONDS", 30)
    engine = start("dawdle-once")
    with pytest.raises(EngineError, match="in time"):
        engine(position(think_time=0.1, time_left=0.4))
    engine(position(game_id="g2", think_time=10))
    assert turn_limits(heard)[-1] < 1000


def test_the_whole_limit_comes_back_with_moves_that_keep_to_it(monkeypatch):
    engine, now = pace.Pace(), [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def limit_before_taking(share):
        limit = engine.limit_for(1, now[0])
        now[0] += limit * share + pace.DELAY_SECONDS
        engine.answered()
        return limit

    assert [limit_before_taking(share) for share in (4, 0, 0)] == pytest.approx(
        [1, 0.177, 0.177], 0.01
    )
    limits = [limit_before_taking(0.9) for _ in range(30)]
    assert limits == sorted(limits) and limits[0] < 0.18 and 0.9 < limits[-1] <= 1


def test_sizes_that_the_engine_refuses_are_declined_or_resigned(start):
    engine = start("only-20", "silent")
    assert engine(position("gomoku-20")) == (0, 0)
    assert "15x15" in engine.why_unplayable(Variant("gomoku", 15, 15, 5))
    assert "no answer to RECTSTART 12,9" in engine.why_unplayable(Variant("wide", 12, 9, 5))
    for slug in ("gomoku", "tictactoe", "connect4", "connect6", "trio"):
        with pytest.raises(Resign, match=f"Cannot play {slug}"):
            engine(position(slug))
    assert engine(position("gomoku-20", game_id="g2")) == (0, 0)


def test_a_rectangle_is_started_width_first(start, heard):
    assert start()(position(rules.Variant(12, 9, 5), [(8, 11)])) == (0, 0)
    assert {"RECTSTART 12,9", "11,8,2"} <= set(heard.lines)


def test_an_engine_that_will_not_exit_is_killed(start, heard):
    start("immortal").close()
    assert heard.lines[-1] == "END"
    with pytest.raises(ProcessLookupError):
        os.kill(heard.processes.pop(), 0)


def test_limits_are_never_zero_and_leave_the_margin_out(start, heard):
    engine = start("zero-is-default")
    assert engine(position(think_time=0, time_left=4)) == (0, 0)
    assert "INFO timeout_turn 1" in heard.lines
    engine(position(game_id="g2", clock={"initial_ms": 60_000}, think_time=2, time_left=59.5))
    limits = {line.split()[1]: line.split()[2] for line in heard.lines if line.startswith("INFO")}
    assert int(limits["timeout_turn"]) < 2000
    assert int(limits["timeout_match"]) == 60_000
    assert 50_000 < int(limits["time_left"]) <= 59_500
    engine(position(game_id="g3", clock={"initial_ms": 30 * 86_400_000}))
    assert f"INFO timeout_match {2**31 - 1}" in heard.lines


@pytest.mark.parametrize("quirk", ["off-board-once", "occupied-once", "crash-once"])
def test_a_bad_reply_or_a_crash_costs_no_move(start, quirk):
    assert start(quirk)(position(moves=WIN_IN_ONE)) == (2, 9)


def test_an_engine_that_keeps_answering_illegally_is_reported(start):
    with pytest.raises(IllegalMove, match=r"answered -1,-1.*off the 15x15 board"):
        start("always-illegal")(position())


def test_an_engine_that_cannot_clear_its_board_gets_a_process_for_each_game(start):
    engine = start("one-game")
    assert play_three(engine) == FIRST_CELLS
    assert engine(position(moves=WIN_IN_ONE, game_id="g2")) == (2, 9)


@pytest.mark.parametrize("quirks", ["dawdle-once", "dawdle-once silent"])
def test_an_engine_that_is_only_late_keeps_its_process(start, heard, monkeypatch, quirks):
    monkeypatch.setattr(session, "OPTIONAL_SECONDS", 0.2)
    monkeypatch.setattr(session, "LATE_SECONDS", 30)
    engine = start(*quirks.split())
    with pytest.raises(EngineError, match="in time"):
        engine(position(think_time=0.1, time_left=0.4))
    assert engine(position(moves=WIN_IN_ONE)) == (2, 9)
    assert len(heard.processes) == 1


def test_an_engine_that_loads_for_longer_than_a_turn_is_started_only_once(start, heard):
    engine = start("crash-once", "slow-reload")
    for _ in range(2):
        with pytest.raises(EngineError, match="in time"):
            engine(position(think_time=0.1, time_left=0.2))
    assert engine(position(moves=WIN_IN_ONE)) == (2, 9)
    assert len(heard.processes) == 2


def test_a_hung_engine_is_replaced(start, heard, monkeypatch):
    monkeypatch.setattr(session, "LATE_SECONDS", 0.1)
    engine = start("hang-once")
    with pytest.raises(EngineError, match="no move in time"):
        engine(position(think_time=0.1, time_left=0.5))
    assert play_three(engine) == FIRST_CELLS
    assert len(heard.processes) == 2


@pytest.mark.parametrize("time_left", [300, math.inf])
def test_a_hung_engine_is_replaced_while_the_move_can_still_be_made(start, monkeypatch, time_left):
    monkeypatch.setattr(session, "HUNG_SECONDS", 0.3)
    engine = start("hang-once")
    started = time.monotonic()
    assert engine(position(moves=WIN_IN_ONE, think_time=0.3, time_left=time_left)) == (2, 9)
    assert time.monotonic() - started < 60  # when the stand-in would wake


def test_an_engine_runs_in_its_own_folder_and_never_sees_the_token(
    start, heard, tmp_path, monkeypatch
):
    program = tmp_path / "my engine" / "pbrain-x"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\n"{sys.executable}" "{STAND_IN}" "{heard.path}"\n')
    program.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INAROW_TOKEN", "secret")
    start(command=["my engine/pbrain-x"])
    assert heard.lines[0] == f"cwd={program.parent.resolve()} token=None"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["./no-such-engine"], "was not found"),
        ([str(STAND_IN)], "is not executable"),
        ([sys.executable, "-c", "raise SystemExit('no weights')"], "status 1.*no weights"),
    ],
)
def test_an_engine_that_cannot_start_says_why(start, command, message):
    with pytest.raises(EngineError, match=message):
        start(command=command)
