"""Reviews of finished games: made on request, on the slow queue, and kept."""

import logging
import threading
from typing import Any

from celery import signature
from django.db import transaction

from games import store, thinking
from games.house.review import Remark
from games.jobs import nudge
from games.models.review import Review
from games.services.house import question_for
from games.state import GameState
from players.refusals import Refusal
from players.time import now, now_ms

MAX_PENDING = 50
MAX_ATTEMPTS = 3
LONGEST_SECONDS = 90

logger = logging.getLogger("inarow.house")

# Anyone may ask for a review, so reviews never take more than one of the slow queue's threads.
_one_at_a_time = threading.Lock()
_task = signature("games.tasks.review.make_review")


def why_no_review(game: GameState) -> Refusal | None:
    if game.playing:
        return Refusal(409, "game_running", "A game can be reviewed once it is over.")
    if not game.moves:
        return Refusal(409, "no_moves", "This game has no moves to review.")
    return None


def review_of(game: GameState) -> Review | None:
    return None if why_no_review(game) else Review.objects.filter(game=game.id).first()


def request_review(game: GameState) -> Review:
    """The game's review, queued if there is none yet or the last try failed."""
    if refusal := why_no_review(game):
        raise refusal
    review = review_of(game)
    if review and review.status != Review.Status.FAILED:
        return review
    if Review.objects.filter(status=Review.Status.PENDING).count() >= MAX_PENDING:
        detail = "Many reviews are waiting. Ask again in a minute."
        raise Refusal(429, "reviews_busy", detail, retry_after=60)
    with transaction.atomic():
        failed = Review.objects.filter(game=game.id, status=Review.Status.FAILED)
        failed.update(status=Review.Status.PENDING, attempts=0, taken_until_ms=0, asked_at=now())
        review, _ = Review.objects.get_or_create(game_id=game.id)
        nudge(_task)
    return review


def make_next_review() -> bool:
    """Work on the oldest review that nobody has taken. False if there was none, or no room."""
    if not _one_at_a_time.acquire(blocking=False):
        return False
    try:
        free = Review.objects.filter(status=Review.Status.PENDING, taken_until_ms__lte=now_ms())
        review = free.order_by("asked_at").first()
        if review:
            _attempt(review)
        return review is not None
    finally:
        _one_at_a_time.release()


def _attempt(review: Review) -> None:
    pending = Review.objects.filter(pk=review.pk, status=Review.Status.PENDING)
    if review.attempts >= MAX_ATTEMPTS:
        pending.update(status=Review.Status.FAILED)
        return
    lease_ms = 1000 * (LONGEST_SECONDS + thinking.HUNG_SECONDS)
    if not pending.filter(attempts=review.attempts).update(
        attempts=review.attempts + 1, taken_until_ms=now_ms() + lease_ms
    ):
        return
    game = store.load(review.pk)
    assert game is not None
    try:
        question = question_for(game, "house-strong")
        remarks = thinking.review_game(question, game.opening_length, LONGEST_SECONDS)
    except Exception:
        logger.exception("The review of game %s failed.", game.id)
        pending.update(taken_until_ms=0)
    else:
        pending.update(status=Review.Status.READY, remarks=[_as_json(r) for r in remarks])


def _as_json(remark: Remark) -> dict[str, Any]:
    return remark._asdict() | {"better": remark.line[0] if remark.line else None}
