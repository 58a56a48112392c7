"""Playing a puzzle: each move is judged, and the site replies."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games import rules
from games.models.actor import Actor
from games.workers.thinking import LOWEST_PRIORITY
from players.models import Player
from study.models.puzzles import Attempt, Puzzle, PuzzleResult
from study.puzzles.judging import Judgement, at_a_glance, judge_in_time
from study.queries.puzzles import attempt_at
from study.services.puzzles import results
from web import child, time
from web.refusals import Refusal

Status, Verdict = Attempt.Status, Attempt.Verdict

JUDGES = 2  # Moves that one process judges at once.
WAIT_SECONDS = 10
HOUSE_SECONDS = 4
HUNG_SECONDS = 20
GUESTS_KEPT = timedelta(days=2)
_LANE = "puzzles"

logger = logging.getLogger("inarow.puzzles")
_judges = threading.Semaphore(JUDGES)


def play(puzzle: Puzzle, actor: Actor, seq: int, row: int | None, col: int) -> Attempt:
    """Answer `seq` with a move. The same move again is harmless, and an illegal one is refused."""
    attempt = attempt_at(puzzle, actor)
    if attempt.seq == seq:
        if attempt.over:
            raise Refusal(409, "attempt_over", _("This attempt is over. Start the puzzle again."))
        try:
            move = [*puzzle.after(attempt.line).play(row, col)[1:]]
        except rules.IllegalMove as error:
            raise Refusal(400, error.code, str(error)) from None
        with _a_judge():
            _claim_and_judge(_stored(attempt), seq, move)
        attempt = attempt_at(puzzle, actor)
    last_row, last_col = attempt.move or (None, None)
    if attempt.seq != seq + 1 or last_col != col or row not in (None, last_row):
        detail = _("The attempt has moved on, perhaps in another tab. Look at the board again.")
        raise Refusal(409, "stale_seq", detail)
    return attempt


def give_up(puzzle: Puzzle, actor: Actor) -> Attempt:
    """End the attempt as failed, which shows the solution."""
    while not (attempt := _stored(attempt_at(puzzle, actor))).over:
        _change(attempt, status=Status.FAILED, move=None, verdict="")
    return attempt


def retry(puzzle: Puzzle, actor: Actor) -> Attempt:
    """Start again, unrated, if the attempt is over."""
    if (attempt := attempt_at(puzzle, actor)).over:
        fresh = {"line": [], "plan": puzzle.solution, "move": None, "refutation": None}
        _change(attempt, status=Status.PLAYING, verdict="", **fresh)
    return attempt_at(puzzle, actor)


def forget_old_guests() -> None:
    old = Attempt.objects.filter(player=None, changed_at__lt=time.now() - GUESTS_KEPT)
    Attempt.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:5000])).delete()


def forget_player(player: Player) -> None:
    """The puzzles keep the ratings that the player's results gave them."""
    Attempt.objects.filter(player=player).delete()
    PuzzleResult.objects.filter(player=player).delete()


@contextmanager
def _a_judge() -> Iterator[None]:
    """Also a move that needs no search waits its turn, or the refusal would tell which it is."""
    if not _judges.acquire(timeout=WAIT_SECONDS):
        detail = _("Many moves are being judged. Yours was not played: send it again in a moment.")
        raise Refusal(429, "puzzles_busy", detail, retry_after=2)
    try:
        yield
    finally:
        _judges.release()


def _stored(attempt: Attempt) -> Attempt:
    if attempt.pk is not None:
        return attempt
    whose = {"puzzle": attempt.puzzle, "player": attempt.player, "guest_key": attempt.guest_key}
    start = {"plan": attempt.plan, "rated": attempt.rated}
    return Attempt.objects.get_or_create(**whose, defaults=start)[0]


def _claim_and_judge(attempt: Attempt, seq: int, move: list[int]) -> None:
    """Of moves that are sent together, the first to arrive counts, not the quickest to judge.

    So it is stored before it is judged. Any later request judges that move instead of its own,
    which also finishes the work of a process that was killed.
    """
    row = Attempt.objects.filter(pk=attempt.pk, seq=seq)
    row.exclude(verdict=Verdict.JUDGING).update(move=move, verdict=Verdict.JUDGING)
    if claimed := row.select_related("puzzle__variant").first():
        _change(claimed, **_outcome(claimed))


def _outcome(attempt: Attempt) -> dict[str, Any]:
    """The fields that follow from the attempt's move."""
    assert attempt.move is not None
    played = [*attempt.line, attempt.move]
    game = attempt.puzzle.after(played)
    if game.outcome and game.outcome.winner is not None:
        return {"status": Status.SOLVED, "verdict": Verdict.BEST, "line": played, "plan": []}
    if game.outcome:
        judgement = Judgement("wrong")
    elif attempt.plan[:1] == [attempt.move]:
        judgement = Judgement("wins", attempt.plan[1:])
    else:
        judgement = _judge(game)
    if judgement.verdict in ("unproved", "unjudged"):
        # The move may win, so it must cost nothing. Nor may it be a free guess at the rating.
        return {"verdict": judgement.verdict, "rated": False}
    line = [list(cell) for cell in judgement.line]
    if judgement.verdict == "wrong":
        refutation = line[0] if line else None
        return {"status": Status.FAILED, "verdict": Verdict.WRONG, "refutation": refutation}
    reply, *plan = line
    is_best = plan and (len(plan) < len(attempt.plan) or not attempt.plan)
    verdict = Verdict.BEST if is_best else Verdict.SLOWER
    return {"verdict": verdict, "line": [*played, reply], "plan": plan}


def _judge(game: rules.Game) -> Judgement:
    """A child gives way to all other work, so plain moves do not wait for one."""
    if judgement := at_a_glance(game):
        return judgement
    limits: dict[str, Any] = {"timeout": HUNG_SECONDS, "lane": _LANE, "niceness": LOWEST_PRIORITY}
    try:
        return child.run_in_child(judge_in_time, game, HOUSE_SECONDS, **limits)
    except child.ChildFailed as error:
        logger.warning("A puzzle's move could not be judged: %s", error)
        return Judgement("unjudged")


def _change(attempt: Attempt, **fields: Any) -> None:
    """Store the fields and rate an ending, unless the attempt has changed since it was read."""
    ends = fields.get("status", Status.PLAYING) != Status.PLAYING
    fields |= {"seq": attempt.seq + 1, "changed_at": time.now()} | (
        {"rated": False} if ends else {}
    )
    with transaction.atomic():
        is_rated = ends and attempt.rated and results.hold(attempt.player_id)
        if Attempt.objects.filter(pk=attempt.pk, seq=attempt.seq).update(**fields) and is_rated:
            results.rate(attempt, solved=fields["status"] == Status.SOLVED)
