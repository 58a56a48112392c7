from collections import Counter
from dataclasses import replace
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.formats.ladder.format import TOLERANCE
from tournaments.formats.nearest import QueuedPlayer, pair_nearest

pair_ladder = partial(pair_nearest, tolerance=TOLERANCE)


def pairs(*players, others_busy=False):
    return {frozenset((a.id, b.id)) for a, b in pair_ladder(players, others_busy)}


def test_near_ratings_meet():
    field = [QueuedPlayer(n, rating) for n, rating in enumerate([1200, 1800, 1250, 1790])]
    assert pairs(*field) == {frozenset((0, 2)), frozenset((1, 3))}


def test_the_longest_wait_is_served_first():
    field = [QueuedPlayer(0, 1500), QueuedPlayer(1, 1501), QueuedPlayer(2, 2400, idle_seconds=5)]
    assert pairs(*field) == {frozenset((1, 2))}


def test_a_rematch_waits_only_while_someone_else_may_come_free():
    one, other = QueuedPlayer(0, 1500, recent=(1,)), QueuedPlayer(1, 1500, recent=(0,))
    assert not pairs(one, other, others_busy=True)
    assert pairs(one, other)
    assert pairs(replace(one, idle_seconds=TOLERANCE.patience_seconds), other, others_busy=True)


def test_a_mismatch_becomes_acceptable_with_waiting():
    weak, strong = QueuedPlayer(0, 1300), QueuedPlayer(1, 1700)
    assert not pairs(weak, strong, others_busy=True)
    assert pairs(replace(weak, idle_seconds=6), strong, others_busy=True)


def test_equal_players_all_meet_and_never_twice_running():
    field = [QueuedPlayer(n, 1500) for n in range(6)]
    meetings = Counter()
    for _ in range(30):
        for one, other in pair_ladder(field, others_busy=False):
            meetings[frozenset((one.id, other.id))] += 1
            assert one.recent[:1] != (other.id,)
            field[one.id] = replace(one, recent=(other.id, *one.recent)[:6])
            field[other.id] = replace(other, recent=(one.id, *other.recent)[:6])
    assert len(meetings) == 15


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(1400, 1410), st.booleans(), st.integers(0, 20)), max_size=30))
def test_nobody_is_paired_twice_or_left_out_needlessly(rows):
    field = [
        QueuedPlayer(n, rating, idle, house=house) for n, (rating, house, idle) in enumerate(rows)
    ]
    found = pair_ladder(field, others_busy=False)
    paired = [player for pair in found for player in pair]
    assert len(set(paired)) == len(paired)
    assert not any(one.house and other.house for one, other in found)
    left = set(field) - set(paired)
    assert len(left) <= 1 or all(player.house for player in left)
