"""The arena's pure parts: the score sheet and the pairing."""

from collections import Counter, defaultdict
from functools import reduce
from random import Random

import pytest

from tournaments.formats.arena import sheet
from tournaments.formats.arena.format import TOLERANCE, Arena, levels
from tournaments.formats.snapshot import QueuedPlayer

OUTCOMES = {"w": "1-0", "d": "draw", "l": "0-1", "+": "1-0 forfeit", "-": "0-1 forfeit"}


def pairs(*queue, others_busy=False):
    return {(a.id, b.id) for a, b in Arena().pair_queue(None, queue, others_busy)}


@pytest.mark.parametrize(
    ("games", "scores", "streak"),
    [
        ("wwww", [2, 2, 4, 4], True),
        ("wwdw", [2, 2, 2, 2], False),
        ("wwdd", [2, 2, 2, 1], False),
        ("wwlww", [2, 2, 0, 2, 2], True),
        ("wdwdw", [2, 1, 2, 1, 2], False),
        ("w+w-w", [2, 2, 4, 0, 2], False),
    ],
)
def test_a_game_scores_double_after_two_wins(games, scores, streak):
    letters = reduce(lambda so_far, game: sheet.extended(so_far, OUTCOMES[game], 0), games, "")
    row = sheet.standing_of(1, letters)
    assert [sheet.WORTH[letter] for letter in letters] == scores
    assert (row.points, sheet.on_streak(letters)) == (sum(scores), streak)
    won = games.count("w") + games.count("+")
    assert (row.won, row.drawn, row.forfeited) == (won, games.count("d"), games.count("-"))


def test_neighbours_in_the_standings_meet_and_the_lower_moves_first():
    level = levels([1, 2, 3, 4], {1: "l", 2: "ww", 3: "ll", 4: "wd"})
    assert pairs(*(QueuedPlayer(one, level[one]) for one in level)) == {(4, 2), (3, 1)}


def test_a_wide_gap_waits_two_seconds_at_most_and_a_rematch_longer():
    top, bottom = QueuedPlayer(1, 0), QueuedPlayer(2, 99)
    assert not pairs(top, bottom, others_busy=True)
    assert pairs(QueuedPlayer(1, 0, idle_seconds=2), bottom, others_busy=True)
    other = QueuedPlayer(2, 1, recent=(1,))
    assert not pairs(QueuedPlayer(1, 0, 5, (2,)), other, others_busy=True)
    assert pairs(QueuedPlayer(1, 0, TOLERANCE.patience_seconds, (2,)), other, others_busy=True)


@pytest.mark.parametrize("size", [2, 3, 5, 6, 31])
def test_over_many_games_nobody_starves_or_moves_first_much_more_than_second(size):
    dice, sheets, recent = Random(size), defaultdict(str), defaultdict(tuple)
    first_moves, last_played = Counter(), Counter()
    for turn in range(1, 101):
        level = levels(range(size), sheets)
        queue = [
            QueuedPlayer(n, level[n], turn - last_played[n], recent[n], first_moves=first_moves[n])
            for n in range(size)
        ]
        for lineup in sorted(pairs(*queue)):
            assert size == 2 or recent[lineup[0]][:1] != (lineup[1],)
            outcome = "1-0" if dice.random() < 0.5 + (lineup[1] - lineup[0]) / size else "0-1"
            for side, (one, other) in enumerate((lineup, lineup[::-1])):
                sheets[one] = sheet.extended(sheets[one], outcome, side)
                recent[one], last_played[one] = (other, *recent[one])[:6], turn
                first_moves[one] += -1 if side else 1
        assert all(turn - last_played[one] <= 1 for one in range(size))
        assert max(map(abs, first_moves.values())) <= 3
