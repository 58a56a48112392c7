"""From a match's games to its result, without writing anything.

A side is a place in the match's lineup, and a seat is a colour in one game. Players may change
seats during a game, so a side is always found by the seat in which its player began.
"""

from collections import Counter
from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import replace
from typing import TypeVar

from django.db.models import Q

from games.models import Game
from tournaments.models import Entry, Match
from tournaments.scoring import match_score
from tournaments.scoring.results import NOBODY_CAME, Result, forfeit_by, from_order

T = TypeVar("T")


def starting_order(sides: Sequence[T], number: int) -> list[T]:
    """Who starts game `number` in which seat. Each game moves the players on by one."""
    return [sides[(seat + number) % len(sides)] for seat in range(len(sides))]


def result_of(game: Game, seated: Sequence[int], lineup: Sequence[int]) -> str | None:
    """What a game counts as in its match; None while it runs, and if it was aborted or voided.

    `seated` has the id of the entry in each seat.
    """
    if game.status != Game.Status.FINISHED:
        return None
    if len(lineup) > 2:
        ruled = game.reason == "reported"
        absent = {seat for _, seat, reason in game.drop_outs if reason == "forfeit" and not ruled}
        places = [None if seat.index in absent else seat.place for seat in game.seats.all()]
        return str(from_order([places[seated.index(entry)] for entry in lineup]))
    forfeit = game.reason == "forfeit"
    if game.winner is None:
        return NOBODY_CAME if forfeit else "draw"
    winner = seated[game.winner]
    return str(Result(tuple(1 if one == winner else None if forfeit else 2 for one in lineup)))


def can_play(entry: Entry) -> bool:
    """An entry stays active if its account was closed or suspended after the event ended."""
    return entry.is_active and entry.player.is_active


def set_result(match: Match, number: int, text: str | None) -> None:
    match.results += [None] * (number + 1 - len(match.results))
    match.results[number] = text
    match.walkover = False
    if match.live_number == number:
        match.live_number = None


def forfeit_rest(match: Match, absent: Sequence[bool]) -> None:
    while (number := match_score.score(match.results, match.rules).next_game) is not None:
        set_result(match, number, str(forfeit_by(absent)))


def rescore(
    match: Match, leavers: Callable[[], Container[int]], ruled: Collection[int] = ()
) -> match_score.Score:
    """Set the match's outcome from its results, with forfeits by the entries that cannot play.

    `leavers` gives their ids, and is called only if a game is to come.
    """
    score = match_score.score(match.results, match.rules)
    to_come = score.result is None and match.live_number is None
    if to_come and not match.stage.rules.single_games:
        out = leavers()
        if any(absent := [entry in out for entry in match.lineup]):
            score = _score_without(match, absent)
    _trim(match, score.length)
    match.outcome, match.winner_id, match.decided_by = "", None, ""
    if score.result is not None:
        side, match.decided_by = winning_side(match, score.result, ruled)
        match.outcome = str(score.result)
        match.winner_id = None if side is None else match.lineup[side]
    return score


def _score_without(match: Match, absent: Sequence[bool]) -> match_score.Score:
    # Leaving a queue is no offence: the games played stand and the rest are dropped.
    if match.stage.rules.has_queue and match.results and all(match.results):
        return match_score.score(match.results, replace(match.rules, games=len(match.results)))
    untouched = not any(match.results)
    forfeit_rest(match, absent)
    match.walkover = untouched
    return match_score.score(match.results, match.rules)


def _trim(match: Match, length: int) -> None:
    """Drop the games that a changed result has made needless."""
    del match.results[length:]
    if match.live_number is not None and match.live_number >= length:
        match.live_number = None
    while match.results and match.results[-1] is None:
        match.results.pop()


def winning_side(
    match: Match, result: Result, ruled: Collection[int] = ()
) -> tuple[int | None, str]:
    """Who takes a match with this result, and by which decider if it ended level.

    The games numbered in `ruled` are about to get a result, so they count even if void now.
    """
    if result.winner is not None or result.forfeit or not match.rules.needs_winner:
        return result.winner, ""
    by_time = match.stage.options.get("decider") == "less_time"
    seeds = [match.stage.seeds.index(entry) for entry in match.lineup]
    return match_score.decide(seeds, used_ms(match, ruled) if by_time else None)


def used_ms(match: Match, ruled: Collection[int]) -> list[int] | None:
    """Each side's thinking time; None unless every game was played on the site's clock."""
    counting = Q(void=False) | Q(number__in=ruled)
    games = match.games.filter(
        counting, number__lt=len(match.results), game__source=Game.Source.PLAYED
    )
    seats = list(games.values_list("game__seats__player", "game__seats__index", "game__used_ms"))
    if len(seats) < len(match.results) * len(match.lineup):
        return None
    spent: Counter[int] = Counter()
    for player, seat, used in seats:
        spent[player] += used[seat]
    players = dict(Entry.objects.filter(pk__in=match.lineup).values_list("pk", "player"))
    return [spent[players[entry]] for entry in match.lineup]
