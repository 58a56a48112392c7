import pytest

from games.house import timing
from games.house.timing import Turn, allot, plan

LONGEST = 2000


def turn(name, allowed=60_000, started=0, in_tournament=False, thinks=True):
    times = allot(started, started + allowed, None, 0, LONGEST)
    return Turn(name, 0, in_tournament, thinks, *times)


def serve(turns, tournaments_next=False):
    """One thinker, whose every search runs late and whose moves take 5 ms to store."""
    now, served, turns = 0, [], list(turns)
    while turns:
        chosen = plan(turns, now, None, tournaments_next)
        now += min(chosen.wait_ms, chosen.think_ms + 5) + 5
        served.append((chosen, now))
        turns.remove(chosen.turn)
        tournaments_next = not chosen.turn.in_tournament
    return served


def test_a_game_alone_gets_the_longest_think():
    assert plan([turn("a")], 0, None, True).think_ms == LONGEST


@pytest.mark.parametrize("games", [1, 10, 80])
def test_the_more_games_wait_the_less_each_is_thought_about(games):
    served = serve([turn(str(n), allowed=1000) for n in range(games)])
    assert served[-1][1] < 1000
    assert served[0][0].think_ms > 500 // games or games > 10


@pytest.mark.parametrize(("bank", "increment"), [(3000, 0), (60_000, 0), (1000, 100)])
def test_a_bank_outlasts_a_full_board(bank, increment):
    for _ in range(113):
        fair, due, last = allot(0, bank, bank, increment, LONGEST)
        assert fair <= due <= last < bank
        bank += increment - fair - timing.HANDLING_MS
    assert bank > 0


@pytest.mark.parametrize(("bank", "searches"), [(10_000, False), (60_000, True)])
def test_nothing_is_searched_if_a_round_of_the_queue_would_drain_a_bank(bank, searches):
    times = *allot(0, bank, bank, 0, LONGEST), timing.pace(bank, 0)
    crowd = [Turn(str(n), 0, False, True, *times) for n in range(40)]
    assert plan(crowd[:4], 0, None, True).wait_ms
    assert bool(plan(crowd, 0, None, True).wait_ms) == searches


def test_a_crowd_of_guests_takes_nothing_from_a_tournament_game():
    guests = [turn(str(n), started=-1000) for n in range(300)]
    first, second = (p for p, _ in serve([*guests, turn("final", in_tournament=True)])[:2])
    assert first.think_ms <= timing.HURRIED_MS
    assert (second.turn.game_id, second.think_ms) == ("final", LONGEST)


def test_a_busy_tournament_leaves_turns_for_a_guest():
    event = [turn(str(n), in_tournament=True) for n in range(50)]
    order = [chosen.turn.game_id for chosen, _ in serve([*event, turn("guest")], True)]
    assert order.index("guest") == 1


def test_while_every_thinker_is_busy_only_what_cannot_wait_is_played():
    assert plan([turn("patient")], 0, 1500, True) is None
    for hasty in (turn("blitz", allowed=500), turn("easy", thinks=False)):
        chosen = plan([turn("patient"), hasty], 0, 1500, True)
        assert (chosen.turn, chosen.hurried) == (hasty, True)


def test_reflexes_go_together_but_take_no_search_or_large_board_along():
    late = [turn(str(n), allowed=1000)._replace(cells=225) for n in range(20)]

    def count(turns):
        return len(timing.plans(turns, 950, None, True))

    assert [count([]), count([turn("a"), turn("b")]), count([*late[:3], turn("a")])] == [0, 1, 3]
    assert [count(late), count([one._replace(cells=52 * 52) for one in late])] == [13, 1]


def test_with_the_flag_about_to_fall_the_move_is_a_reflex():
    assert plan([turn("late", allowed=1000)], 950, None, True).wait_ms == 0
