"""Which puzzle a person gets, and how they stand with it."""

from datetime import date
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Subquery
from django.db.models.functions import Abs
from django.utils.translation import gettext as _

from games.models import Variant
from games.models.actor import Actor
from games.queries.access import get_game
from games.storage.state import GameState
from players.models import Player
from ratings.maths import elo
from study.models.puzzles import Attempt, Puzzle, PuzzleResult
from study.puzzles.rating import SETTLED_AFTER, first_rating
from web import time
from web.refusals import or_404

SHORTEST_DAILY = 3
# 2**64 over the golden ratio. Its multiples fall as far from the earlier ones as they can.
_DAILY_STEP = 0x9E3779B97F4A7C15
# A visitor has no rating. They start with the easiest puzzles, and climb this much with each.
_VISITORS_STEP = 75


def offered() -> QuerySet[Puzzle]:
    return Puzzle.objects.offered().select_related("variant")


def puzzle_numbered(number: int) -> Puzzle:
    found = offered().filter(pk=number).first()
    return or_404(found, _("There is no such puzzle. It may have been withdrawn with its game."))


def variants_with_puzzles() -> QuerySet[Variant]:
    return Variant.objects.filter(pk__in=Puzzle.objects.offered().values("variant"))


def daily_puzzle(day: date | None = None) -> Puzzle | None:
    """Digests lie on a ring, and the day picks a point on it. So nothing needs to be stored.

    A new puzzle takes part from a later day, and a withdrawn one matters only if it was the choice.
    """
    day = day or time.now().date()
    ring = offered().filter(daily_from__lte=day, length__gte=SHORTEST_DAILY).order_by("digest")
    point = day.toordinal() * _DAILY_STEP % 2**64 >> 1
    return ring.filter(digest__gte=point).first() or ring.first()


def attempts_of(actor: Actor) -> QuerySet[Attempt]:
    if actor.player_id is not None:
        return Attempt.objects.filter(player=actor.player_id)
    return Attempt.objects.filter(player=None, guest_key=actor.guest_key)


def attempt_at(puzzle: Puzzle, actor: Actor) -> Attempt:
    """Until the first move, it is a row that has not been stored."""
    attempt = attempts_of(actor).filter(puzzle=puzzle).first()
    if attempt is None:
        guest_key = actor.guest_key if actor.player_id is None else ""
        attempt = Attempt(player_id=actor.player_id, guest_key=guest_key, plan=puzzle.solution)
        attempt.rated = _is_first(puzzle, actor)
    attempt.puzzle = puzzle
    return attempt


def _is_first(puzzle: Puzzle, actor: Actor) -> bool:
    """Whether it is a person's first attempt. One made before signing in counts as theirs."""
    if actor.player_id is None:
        return False
    is_person = Player.objects.filter(pk=actor.player_id, kind=Player.Kind.HUMAN).exists()
    return is_person and not _before_signing_in(actor).filter(puzzle=puzzle).exists()


def _before_signing_in(actor: Actor) -> QuerySet[Attempt]:
    return attempts_of(Actor(None, actor.guest_key))


def next_puzzle(actor: Actor, slug: str = "") -> Puzzle:
    """One whose rated attempt is half done; else the new one that is nearest to their rating.

    To someone who has tried them all, it is the one that they tried longest ago.
    """
    puzzles, tried = offered(), attempts_of(actor) | _before_signing_in(actor)
    if slug:
        puzzles = puzzles.filter(variant=Variant.objects.named(slug))
    new = puzzles.exclude(pk__in=tried.values("puzzle"))
    oldest = tried.filter(puzzle__in=puzzles).order_by("changed_at").values("puzzle")[:1]
    found = (
        puzzles.filter(pk__in=tried.filter(rated=True).values("puzzle")).first()
        or new.order_by(Abs(F("rating") - _level_of(actor)), "digest").first()
        or puzzles.filter(pk=Subquery(oldest)).first()
    )
    return or_404(found, _("This variant has no puzzles yet."), "no_puzzles")


def _level_of(actor: Actor) -> float:
    if actor.player_id is not None:
        last = last_result(actor.player_id)
        return last.after if last else elo.START
    solved = attempts_of(actor).filter(status=Attempt.Status.SOLVED).count()
    return first_rating(2) + _VISITORS_STEP * solved


def last_result(player_id: int) -> PuzzleResult | None:
    return PuzzleResult.objects.filter(player=player_id).order_by("-number").first()


def result_of(attempt: Attempt) -> PuzzleResult | None:
    """What the first attempt at its puzzle came to, if that was rated."""
    if attempt.player_id is None or attempt.rated:
        return None
    return PuzzleResult.objects.filter(player=attempt.player_id, puzzle=attempt.puzzle_id).first()


def record_of(player: Player) -> dict[str, Any]:
    """The puzzle rating, which is None before the first result, and what it rests on."""
    last = last_result(player.pk)
    if last is None:
        return {"rating": None, "provisional": True, "attempts": 0, "solved": 0}
    return {
        "rating": last.after,
        "provisional": last.number < SETTLED_AFTER,
        "attempts": last.number,
        **PuzzleResult.objects.filter(player=player).aggregate(
            solved=Count("pk", filter=Q(solved=True))
        ),
    }


def source_of(attempt: Attempt, viewer: Any) -> GameState | None:
    """The puzzle's game, under the names that the viewer may see. It would give the solution away.

    So it is None until the attempt is over, and also if an arbiter has since corrected its moves.
    """
    puzzle = attempt.puzzle
    if not attempt.over or puzzle.game_id is None:
        return None
    game = get_game(puzzle.game_id, viewer)
    return game if game.moves[: len(puzzle.moves)] == puzzle.moves else None


def export_for(player: Player) -> dict[str, Any]:
    attempts = Attempt.objects.filter(player=player).order_by("pk")
    results = PuzzleResult.objects.filter(player=player).order_by("number")
    return {
        "puzzle_attempts": list(attempts.values("puzzle", "status", "line", "move", "changed_at")),
        "puzzle_results": list(results.values("puzzle", "solved", "before", "after", "at")),
    }
