"""Bringing a locked pool's results and running totals into line with its games."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from games.storage import bulk
from ratings.models import Fit, Pool, Result, Streak
from ratings.models.summaries import PairTotals
from ratings.queries.facts import Facts, SeatResult, counted_results
from ratings.queries.tallies import COUNTS, TABLES, Run, Tally, personal


def count_games(pool: Pool, games: Sequence[Facts]) -> None:
    """Take back what each game was last counted as, and count it as what it is now."""
    counted = counted_results([game.id for game in games])
    changed = [game for game in games if game.results != counted.get(game.id, [])]
    tally = Tally()
    for game in changed:
        tally.count(game, counted.get(game.id, []), -1)
        tally.count(game, game.results)
    add_tally(pool, tally)
    # A corrected game keeps its rows, and so its place in histories and streaks.
    rows = ((game.id, *result, pool.pk) for game in changed for result in game.results)
    bulk.put(Result, ("game_id", "seat"), (*SeatResult._fields[1:], "pool_id"), rows)
    new = [r for game in changed if game.id not in counted for r in personal(game.results)]
    _extend_streaks(pool, new)
    corrected = [
        _outcomes(counted[game.id]) ^ _outcomes(game.results)
        for game in changed
        if game.id in counted
    ]
    recount_streaks(
        pool, {competitor for each in corrected for competitor, *_ in each if competitor}
    )


def _outcomes(results: Sequence[SeatResult]) -> set[tuple[int | None, int, str]]:
    """All that streaks take from a game."""
    return {(result.competitor_id, result.seat, result.outcome) for result in personal(results)}


def add_tally(pool: Pool, tally: Tally) -> None:
    for table in TABLES:
        bulk.add(table, table.KEY, COUNTS, tally.rows(table))
    events = {row[1] for row in tally.rows(PairTotals)}
    bulk.add(Fit, ("event", "pool_id"), ("revision",), ((event, pool.pk, 1) for event in events))


def streak_from_results(pool_id: int, competitor: int) -> Run:
    results = Result.objects.filter(competitor=competitor, pool=pool_id, audience="")
    outcomes = results.filter(counted=True).order_by("id").values_list("outcome", flat=True)
    run = Run()
    for outcome, equal in groupby(outcomes):
        run = run.then(outcome, len(list(equal)))
    return run


def recount_streaks(pool: Pool, competitors: Iterable[int]) -> None:
    _write_streaks(pool, {each: streak_from_results(pool.pk, each) for each in competitors})


def _extend_streaks(pool: Pool, results: Sequence[SeatResult]) -> None:
    stored = Streak.objects.filter(pool=pool, competitor__in={r.competitor_id for r in results})
    runs = {row[0]: Run(*row[1:]) for row in stored.values_list("competitor", *Run._fields)}
    for result in results:
        runs[result.competitor_id] = runs.get(result.competitor_id, Run()).then(result.outcome)
    _write_streaks(pool, runs)


def _write_streaks(pool: Pool, runs: dict[int, Run]) -> None:
    rows = ((competitor, pool.pk, *run) for competitor, run in runs.items())
    bulk.put(Streak, ("competitor_id", "pool_id"), Run._fields, rows)
