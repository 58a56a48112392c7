"""The puzzle rating, which is derived from a player's results in their order."""

from collections.abc import Iterable, Iterator

from django.db import transaction

from players.models import Player
from ratings.maths import elo
from study.models.puzzles import Attempt, Puzzle, PuzzleResult
from study.puzzles.rating import rating_after
from study.queries.puzzles import last_result


def hold(player_id: int | None) -> bool:
    """Lock the player's results until the transaction ends. False if the account is closed."""
    still_open = Player.objects.filter(pk=player_id or 0, closed_at=None)
    return bool(still_open.select_for_update(no_key=True).values_list("pk"))


def rate(attempt: Attempt, solved: bool) -> None:
    """Move both ratings. The player must be held."""
    assert attempt.player_id is not None
    whose = {"player_id": attempt.player_id, "puzzle_id": attempt.puzzle_id}
    if PuzzleResult.objects.filter(**whose).exists():
        return  # It came with an account that was merged into this one.
    puzzle = Puzzle.objects.select_for_update(no_key=True).get(pk=attempt.puzzle_id)
    result = PuzzleResult(**whose, solved=solved, puzzle_rating=puzzle.rating)
    _follow(last_result(attempt.player_id), result).save()
    puzzle.rating = rating_after(puzzle.rating, puzzle.result_count, result.before, not solved)
    puzzle.result_count += 1
    puzzle.save(update_fields=["rating", "result_count"])


def replayed(results: Iterable[PuzzleResult]) -> Iterator[PuzzleResult]:
    """The results, numbered and rated afresh as all of one player's."""
    last = None
    for result in results:
        yield (last := _follow(last, result))


@transaction.atomic
def combine(kept: Player, duplicate: Player) -> None:
    """Give one account the results of both. Of two at one puzzle, the earlier was the first."""
    hold(kept.pk)
    # The holder has seen these puzzles, so what the kept account has begun is no first attempt.
    seen = Attempt.objects.filter(player=duplicate, rated=False).values("puzzle")
    Attempt.objects.filter(player=kept, puzzle__in=seen).update(rated=False)
    if not PuzzleResult.objects.filter(player=duplicate).exists():
        return
    both = PuzzleResult.objects.filter(player__in=[kept, duplicate])
    firsts: dict[int, PuzzleResult] = {}
    for result in both.order_by("at", "pk"):
        result.player = kept
        firsts.setdefault(result.puzzle_id, result)
    both.delete()
    PuzzleResult.objects.bulk_create(replayed(firsts.values()))


def _follow(last: PuzzleResult | None, result: PuzzleResult) -> PuzzleResult:
    earlier, result.before = (last.number, last.after) if last else (0, elo.START)
    result.number = earlier + 1
    result.after = rating_after(result.before, earlier, result.puzzle_rating, result.solved)
    return result
