"""Where puzzles come from: the starter set, and a slow search through the site's public games."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef

from games.models import Game, Variant
from games.models.game import new_game_id
from games.rules import BUILT_IN
from games.workers.thinking import LOWEST_PRIORITY
from study.models.puzzles import ExaminedGame, Puzzle
from study.puzzles import finding, starter
from study.puzzles.rating import first_rating
from web import time
from web.child import ChildTimeout, run_in_child

SAMPLE = 500
GAME_SECONDS = 10


def add_starter_puzzles(**_: Any) -> None:
    variants = {v.slug: v for v in Variant.objects.all() if v.rules == BUILT_IN.get(v.slug)}
    # A site that has no puzzles has no daily puzzle yet that could change.
    daily_from = _a_day_not_begun() if Puzzle.objects.exists() else date.min
    puzzles = [_new(variants[s], found, daily_from) for s, found in starter.read() if s in variants]
    _store(puzzles)


def room_left() -> int:
    return max(0, settings.MAX_PUZZLES - Puzzle.objects.offered().exclude(game=None).count())


def mine() -> Iterator[Puzzle | None]:
    """Examine games of one random sample, and yield each one's new puzzle, or None.

    Nothing is noted as a game ends. The sample finds it, whether it was played, imported, or
    stored before there were puzzles, and costs the same however many games there are.
    Raises ChildTimeout if the machine is too busy.
    """
    if not (room := room_left()):
        return
    variants = _puzzle_variants()
    for game_id in _sample(list(variants)):
        claim, is_ours = ExaminedGame.objects.get_or_create(game_id=game_id)
        if not is_ours:
            continue
        variant_id, moves = Game.objects.values_list("variant", "moves").get(pk=game_id)
        try:
            puzzle = _examine(game_id, variants[variant_id], moves)
        except ChildTimeout:
            claim.delete()  # The machine is busy with better things, so the game keeps its turn.
            raise
        yield puzzle
        if (room := room - bool(puzzle)) == 0:
            return


def _puzzle_variants() -> dict[int, Variant]:
    """By a game's variant, that of its puzzles: the plain one with the same board and rule."""
    variants = list(Variant.objects.all())
    plain = {v.rules: v for v in reversed(variants) if finding.has_puzzles(v.rules)}
    return {v.pk: plain[v.rules.plain] for v in variants if v.rules.plain in plain}


def _sample(variant_ids: list[int]) -> list[str]:
    """Ids are random, so those that follow a random one are a fair sample, read from one index."""
    ids, start = Game.objects.order_by("pk").values_list("pk", flat=True), new_game_id()
    sample = list(ids.filter(pk__gte=start)[:SAMPLE])
    sample += ids.filter(pk__lt=start)[: SAMPLE - len(sample)]
    examined = Exists(ExaminedGame.objects.filter(pk=OuterRef("pk")))
    games = Game.objects.filter(~examined, pk__in=sample).exclude(moves=[])
    # These columns are compared here, as a query might prefer their indexes to that of the ids.
    rows = games.values_list("pk", "audience", "status", "variant")
    return [
        game_id
        for game_id, audience, status, variant_id in rows
        if not audience and status == Game.Status.FINISHED and variant_id in variant_ids
    ]


def _examine(game_id: str, variant: Variant, moves: list[Any]) -> Puzzle | None:
    stones = list(takewhile(bool, moves))  # After a pass, the colours no longer alternate.
    if len(stones) < 2 * variant.k:
        return None
    limits: dict[str, Any] = {"timeout": GAME_SECONDS, "lane": None, "niceness": LOWEST_PRIORITY}
    found = run_in_child(finding.best_puzzle, variant.rules, stones, **limits)
    if found is None:
        return None
    _store([_new(variant, found, _a_day_not_begun(), game_id)])
    return Puzzle.objects.filter(game=game_id).first()


def _a_day_not_begun() -> date:
    """With an hour to spare, for a transaction that is open at midnight."""
    return (time.now() + timedelta(hours=25)).date()


def _new(
    variant: Variant, found: finding.Found, daily_from: date, game_id: str | None = None
) -> Puzzle:
    return Puzzle(
        variant=variant,
        game_id=game_id,
        moves=found.moves,
        solution=found.solution,
        length=found.length,
        digest=finding.digest(variant.rules, found.moves),
        daily_from=daily_from,
        rating=first_rating(found.length),
    )


def _store(puzzles: list[Puzzle]) -> None:
    """A position that the site has already is left out."""
    same = Puzzle.objects.filter(digest__in=[puzzle.digest for puzzle in puzzles])
    known = set(same.values_list("digest", flat=True))
    Puzzle.objects.bulk_create([p for p in puzzles if p.digest not in known], ignore_conflicts=True)
