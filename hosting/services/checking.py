"""Building each new submission, and trying it in a practice game."""

import logging
from collections import Counter

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from games.models import Variant
from hosting.bots.bot import why_unplayable
from hosting.faults import BadSource, BuildFailed, SiteTrouble
from hosting.models import Submission
from hosting.queries import contests
from hosting.runner import practice
from hosting.services import availability, submissions
from hosting.services.programs import program_of
from players.notifications.telling import Told, tell
from web.time import now_ms

logger = logging.getLogger("inarow.hosting")

checked = Signal()  # submission; sent in the transaction that makes it ready or failed

# Longer than any build and practice game, so a claim lapses only if its worker has died.
_CLAIM_MS = 180_000
_RETRY_MS = 5000
_MOST_ATTEMPTS = 5
# For want of an event, a bot has to get through one of these: it may know only one game.
_PRACTICE_VARIANTS = ("connect4", "gomoku", "tictactoe")
_LONGEST_LOG = 64_000
_GAVE_UP = "The site could not run this, through no fault of the program. Upload it again later."


def check_waiting() -> None:
    while (waiting := _next()) and not availability.why_not_here():
        mine = Submission.objects.filter(pk=waiting.pk, attempts=waiting.attempts)
        if mine.update(attempts=F("attempts") + 1, claimed_until_ms=now_ms() + _CLAIM_MS):
            _check(waiting)


def release_claims() -> None:
    """After a restart, the worker that was checking is gone."""
    Submission.objects.filter(status=Submission.Status.CHECKING).update(claimed_until_ms=0)


def _next() -> Submission | None:
    """The oldest of whoever has the fewest unchecked, so that a class's zip holds nobody up."""
    unchecked = Submission.objects.filter(status=Submission.Status.CHECKING).order_by("created_at")
    rows = list(unchecked.values_list("pk", "uploaded_by", "claimed_until_ms"))
    load, now = Counter(person for _, person, _ in rows), now_ms()
    free = [(pk, person) for pk, person, until in rows if until <= now]
    for pk, _ in sorted(free, key=lambda row: load[row[1]]):
        if found := unchecked.filter(pk=pk, claimed_until_ms__lte=now).first():
            return found
    return None


def _check(submission: Submission) -> None:
    if submission.attempts >= _MOST_ATTEMPTS:
        _finish(submission, False, _GAVE_UP)
        return
    try:
        _finish(submission, *_try_out(submission))
    except (BadSource, BuildFailed) as error:
        _finish(submission, False, str(error))
    except Exception as error:
        text = "Could not check submission %s: %s"
        logger.error(text, submission.pk, error, exc_info=not isinstance(error, SiteTrouble))
        program_of.cache_clear()
        Submission.objects.filter(pk=submission.pk).update(claimed_until_ms=now_ms() + _RETRY_MS)


def _try_out(submission: Submission) -> tuple[bool, str]:
    """Whether the program works, and the log that says so or why not."""
    variants = [submission.variant] if submission.variant else _practice_variants()
    unplayable = [why_unplayable(submission.protocol, variant.rules) for variant in variants]
    if all(unplayable):
        return False, str(unplayable[0])
    program = program_of(submission.sha256, submission.filename, submission.protocol)
    entered = contests.events.contests_of(submission.player)
    contest = next((each for each in entered if each.id == submission.event), None)
    memory_mb = contest.memory_mb if contest else contests.DEFAULT_MEMORY_MB
    clock = contest.clock if contest else None
    limits = [clock.move_ms, clock.initial_ms] if clock else []
    limit_ms = min(filter(None, [*limits, practice.MOVE_MS]))
    reports = []
    for variant in (v for v, why in zip(variants, unplayable, strict=True) if not why):
        fault, report = practice.practise(program, variant.rules, variant.slug, limit_ms, memory_mb)
        if not fault:
            return True, "\n\n".join(filter(None, [program.log.strip(), report]))
        reports.append(report)
        if fault in ("timeout", "memory"):
            break  # Another board would cost as long, and is unlikely to help.
    return False, "\n\n".join(filter(None, [program.log.strip(), reports[0]]))


def _practice_variants() -> list[Variant]:
    return [Variant.objects.named(slug) for slug in _PRACTICE_VARIANTS]


@transaction.atomic
def _finish(submission: Submission, works: bool, log: str) -> None:
    submission.status = (Submission.Status.READY if works else Submission.Status.FAILED).value
    if len(log) > _LONGEST_LOG:
        log = f"{log[: _LONGEST_LOG // 2]}\n[…]\n{log[-_LONGEST_LOG // 2 :]}"
    submission.log = log.replace("\0", "")
    unchecked = Submission.objects.filter(pk=submission.pk, status=Submission.Status.CHECKING)
    if unchecked.update(status=submission.status, log=submission.log):
        checked.send(Submission, submission=submission)
        if works:
            submissions.hold(submission.player_id)
            submissions.adopt(submission)
        else:
            bot = submission.player
            tell("failed_submission", [Told(bot.owner_id, bot.pk, submission.pk)], replace=True)
