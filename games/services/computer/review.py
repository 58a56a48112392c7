"""Reviews of finished games: made on request, on the slow queue, and kept."""

import logging
import threading
from typing import Any

from django.db import transaction
from django.db.models import Min
from django.dispatch import Signal
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.house import STRONGEST
from games.models.review import Review
from games.storage import store
from games.storage.state import GameState
from games.workers import thinking
from web.jobs import enqueue
from web.refusals import Refusal
from web.time import now, now_ms

# For each person or address, so that a whole class behind one address can ask at once.
MAX_PENDING = 50
MAX_ATTEMPTS = 3
PROOF_SECONDS = 90
ESTIMATE_SECONDS = 20

logger = logging.getLogger("inarow.house")

# Sent with `game` and `viewer` before a review is queued. A receiver may raise a Refusal.
review_asked = Signal()

# Anyone may ask for a review, so reviews never take more than one of the slow queue's threads.
_one_at_a_time = threading.Lock()


def why_no_review(game: GameState) -> Refusal | None:
    if game.playing:
        return Refusal(409, "game_running", _("A game can be reviewed once it is over."))
    if not game.moves:
        return Refusal(409, "no_moves", _("This game has no moves to review."))
    return None


def review_of(game: GameState) -> Review | None:
    return None if why_no_review(game) else Review.objects.filter(game=game.id).first()


def request_review(game: GameState, share: str, viewer: Any = None) -> Review:
    """The game's review. It is queued in the caller's `share` if there is none, if the last try
    failed, or if it lacks estimates.
    """
    if refusal := why_no_review(game):
        raise refusal
    review = review_of(game)
    if review and review.status == Review.Status.PENDING:
        return review
    if review and review.status == Review.Status.READY and not review.lacks_estimates:
        return review
    if viewer is not None:
        review_asked.send(None, game=game, viewer=viewer)
    asker = salted_hmac("review", share, algorithm="sha256").hexdigest()
    pending = Review.objects.filter(status=Review.Status.PENDING)
    theirs = list(pending.filter(asker=asker).values_list("turn", flat=True))
    if len(theirs) >= MAX_PENDING:
        detail = ngettext(
            "You have {count} review waiting. Ask again in a minute.",
            "You have {count} reviews waiting. Ask again in a minute.",
            MAX_PENDING,
        ).format(count=MAX_PENDING)
        raise Refusal(429, "reviews_busy", detail, retry_after=60)
    turn = max(theirs) + 1 if theirs else pending.aggregate(now=Min("turn", default=0))["now"]
    place = {"asker": asker, "turn": turn, "asked_at": now()}
    with transaction.atomic():
        if review:
            as_read = Review.objects.filter(pk=game.id, asked_at=review.asked_at)
            as_read.update(status=Review.Status.PENDING, attempts=0, taken_until_ms=0, **place)
        review, _created = Review.objects.get_or_create(game_id=game.id, defaults=place)
        enqueue("games.tasks.review.make_review")
    return review


def make_next_review() -> bool:
    """Work on the next review that nobody has taken. False if there was none, or no room."""
    if not _one_at_a_time.acquire(blocking=False):
        return False
    try:
        free = Review.objects.filter(status=Review.Status.PENDING, taken_until_ms__lte=now_ms())
        review = free.order_by("turn", "asked_at").first()
        if review:
            _attempt(review)
        return review is not None
    finally:
        _one_at_a_time.release()


def _attempt(review: Review) -> None:
    pending = Review.objects.filter(pk=review.pk, status=Review.Status.PENDING)
    if review.attempts >= MAX_ATTEMPTS:
        # Where only the estimates were wanted, the remarks still stand.
        status = Review.Status.READY if review.remarks else Review.Status.FAILED
        pending.update(status=status, asker="")
        return
    lease_ms = 1000 * (PROOF_SECONDS + ESTIMATE_SECONDS + 2 * thinking.HUNG_SECONDS)
    if not pending.filter(attempts=review.attempts).update(
        attempts=review.attempts + 1, taken_until_ms=now_ms() + lease_ms
    ):
        return
    game = store.load(review.pk)
    assert game is not None
    try:
        remarks = _with_estimates(game, review.remarks or _remarks(game))
    except Exception:
        logger.exception("The review of game %s failed.", game.id)
        pending.update(taken_until_ms=0)
    else:
        pending.update(status=Review.Status.READY, asker="", remarks=remarks)


def _remarks(game: GameState) -> list[dict[str, Any]]:
    question = thinking.Question(STRONGEST, game.replay(), game.id)
    remarks = thinking.review_game(question, game.opening_length, PROOF_SECONDS)
    return [one._asdict() | {"better": one.line[0] if one.line else None} for one in remarks]


def _with_estimates(game: GameState, remarks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    values = [remark["after"] for remark in remarks]
    found = thinking.estimate_game(game.replay(), values, ESTIMATE_SECONDS) if values else []
    return [one | {"estimate": estimate} for one, estimate in zip(remarks, found, strict=True)]
