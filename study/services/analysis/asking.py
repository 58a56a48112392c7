"""Asking for the house's opinion. A request never waits for a search: the caller asks again."""

from dataclasses import asdict
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import rules
from games.house.opinion import opinion
from study.models.search import Search
from study.queries.fair_play import require_fair_play
from study.queries.positions import step_names
from study.services.analysis.searching import as_json
from web.jobs import enqueue
from web.refusals import Refusal
from web.time import now, now_ms

MAX_EACH = 4  # Unfinished searches of one person or address,
MAX_IN_ALL = 24  # and of the whole site. Visitors are refused from half of that.
# A search that has not begun is dropped once nobody has asked for it for this long.
STALE_MS = 6000
LONGEST_WAIT = timedelta(seconds=30)

_UNFINISHED = (Search.Status.WAITING, Search.Status.RUNNING)


def key_of(game: rules.Game) -> str:
    return sha256(f"{game.variant} {step_names(game)}".encode()).hexdigest()


def ask_for_opinion(
    game: rules.Game, viewer: Any, share: str, instead_of: str = ""
) -> dict[str, Any] | None:
    """The opinion, or None while it is being formed.

    `instead_of` is the key of a search that this caller has asked for and no longer wants.
    """
    if game.outcome:
        return as_json(opinion(game))  # It is the referee's, and needs no search.
    # At every request, as the asker's own game may reach the position while they wait.
    require_fair_play(viewer, game)
    key = key_of(game)
    search = Search.objects.filter(pk=key, kept_until_ms__gt=now_ms()).first()
    if search is None:
        _queue(key, game, viewer, share, instead_of)
    elif search.status == Search.Status.FAILED:
        raise _busy()
    elif search.status == Search.Status.WAITING:
        _keep_waiting(search)
    return search.opinion if search else None


def _queue(key: str, game: rules.Game, viewer: Any, share: str, instead_of: str) -> None:
    asker = salted_hmac("analysis", share, algorithm="sha256").hexdigest()
    unwanted = Search.objects.filter(pk=instead_of, asker=asker, status=Search.Status.WAITING)
    unfinished = Search.objects.filter(status__in=_UNFINISHED, kept_until_ms__gt=now_ms())
    # Counted before the transaction, so that a refusal never takes SQLite's lock from a move.
    askers = list(unfinished.exclude(pk__in=unwanted).values_list("asker", flat=True))
    if askers.count(asker) >= MAX_EACH:
        detail = ngettext(
            "You have {count} position waiting. Ask again in a few seconds.",
            "You have {count} positions waiting. Ask again in a few seconds.",
            MAX_EACH,
        )
        raise _busy(detail.format(count=MAX_EACH))
    if len(askers) >= (MAX_IN_ALL if viewer.is_authenticated else MAX_IN_ALL // 2):
        raise _busy()
    search = Search(
        key=key,
        rules=asdict(game.variant),
        steps=step_names(game),
        kept_until_ms=now_ms() + STALE_MS,
        asker=asker,
        turn=askers.count(asker),
    )
    with transaction.atomic():
        (unwanted | Search.objects.filter(pk=key, kept_until_ms__lte=now_ms())).delete()
        Search.objects.bulk_create([search], ignore_conflicts=True)
        enqueue("study.tasks.analysis.search_a_position")


def _keep_waiting(search: Search) -> None:
    if now() - search.asked_at > LONGEST_WAIT:
        raise _busy()
    if search.kept_until_ms - now_ms() < STALE_MS * 2 // 3:  # Most requests need not write.
        waiting = Search.objects.filter(pk=search.pk, status=Search.Status.WAITING)
        waiting.update(kept_until_ms=now_ms() + STALE_MS)


def _busy(detail: str = "") -> Refusal:
    detail = detail or _("The house is busy. Ask again in a few seconds.")
    return Refusal(429, "analysis_busy", detail, retry_after=5)
