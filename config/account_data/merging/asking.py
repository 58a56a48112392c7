"""Asking for a merge, agreeing to it, and the transaction in which it begins."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from config.account_data.merging import rights
from config.account_data.merging.parts import Plan, parts_of
from games import alerts
from games.models.actor import Actor
from players.models import Merge, Player
from players.notifications import telling
from players.services import managed_accounts
from web.jobs import enqueue
from web.refusals import Refusal

Status = Merge.Status


def account_named(
    actor: Player, text: str, otherwise: Callable[[str], Player] = Player.objects.named
) -> Player:
    """Also one that is suspended or already merged, which the actor is then told."""
    merged = rights.merges_of(actor).values("duplicate")
    theirs = Q(pk__in=managed_accounts.managed_by(actor)) | Q(
        pk__in=merged, closed_at__isnull=False
    )
    return Player.objects.called(text).filter(theirs).first() or otherwise(text)


def begun_already(actor: Player, kept: Player, duplicate: Player) -> Merge | None:
    """The merge that this request repeats, if there is one."""
    for account in duplicate, kept:
        if account.merged_into_id and (account, account.merged_into_id) != (duplicate, kept.pk):
            detail = f"{account} has already been merged into another account."
            raise Refusal(409, "already_merged", detail)
    earlier = rights.merges_of(actor).filter(duplicate=duplicate, kept=kept)
    return earlier.first() if duplicate.merged_into_id else None


def preview(actor: Player, kept: Player, duplicate: Player) -> Plan:
    if begun_already(actor, kept, duplicate):
        raise Refusal(409, "already_merged", f"{duplicate} has already been merged into {kept}.")
    rights.require_may_ask(actor, kept, duplicate)
    return Plan.of(actor, kept, duplicate)


def ask(actor: Player, kept: Player, duplicate: Player, confirm: str) -> Merge:
    """Begin the merge, or ask the kept account's holder. Harmless to repeat."""
    if earlier := begun_already(actor, kept, duplicate):
        return earlier
    rights.require_may_ask(actor, kept, duplicate)
    with _holding(kept, duplicate):
        if earlier := begun_already(actor, kept, duplicate):
            return earlier
        _require_confirmed(preview(actor, kept, duplicate), confirm)
        waiting = rights.merges_of(actor).filter(duplicate=duplicate, status=Status.ASKED)
        merge = waiting.filter(kept=kept, asked_by=actor).first()
        if merge is None:
            Merge.objects.filter(duplicate=duplicate).delete()
            merge = Merge.objects.create(kept=kept, duplicate=duplicate, asked_by=actor)
        if rights.speaks_for(actor, kept):
            _begin(merge, kept, duplicate)
        else:
            telling.tell("merge", [telling.Told(kept.pk, merge.pk)])
        alerts.wake([Actor(kept.pk)])
        return merge


def accept(actor: Player, merge: Merge, confirm: str) -> Merge:
    """Harmless to repeat."""
    rights.require_may_answer(actor, merge)
    kept, duplicate = merge.kept, merge.duplicate
    with _holding(kept, duplicate):
        merge = rights.find_merge(actor, merge.pk)
        if not merge.begun:
            _require_confirmed(preview_of(actor, merge), confirm)
            _begin(merge, kept, duplicate)
        return merge


def preview_of(actor: Player, merge: Merge) -> Plan:
    """For a request that waits. It stands only while the one who made it could make it again."""
    if merge.status != Status.ASKED:
        raise Refusal(409, "not_waiting", _("This request has been answered."))
    plan = Plan.of(actor, merge.kept, merge.duplicate)
    if not (merge.asked_by.is_active and rights.speaks_for(merge.asked_by, merge.duplicate)):
        detail = _("Whoever asked no longer looks after {name}.").format(name=merge.duplicate)
        plan.refuse("not_theirs", detail)
    return plan


@transaction.atomic
def call_off(actor: Player, merge: Merge) -> None:
    """The holder declines, which the one who asked can see. Anyone else takes the request back."""
    waiting = Merge.objects.filter(pk=merge.pk, status__in=[Status.ASKED, Status.DECLINED])
    # The update takes the row's lock, and so settles a race with `accept`.
    if not waiting.update(status=Status.DECLINED):
        raise Refusal(409, "already_merged", _("This merge has begun, and cannot be undone."))
    if not rights.speaks_for(actor, merge.kept):
        waiting.delete()
    telling.take_back(telling.about("merge", merge.pk))
    alerts.wake([Actor(merge.kept_id)])


@contextmanager
def _holding(kept: Player, duplicate: Player) -> Iterator[None]:
    """A transaction that holds both accounts, which are read again."""
    with transaction.atomic():
        for part in parts_of(kept, duplicate):
            part.hold()
        for account in sorted([kept, duplicate], key=lambda each: each.pk):
            Player.objects.filter(pk=account.pk).update(kind=F("kind"))
            account.refresh_from_db()
        Merge.objects.filter(duplicate=duplicate).update(status=F("status"))
        yield


def _require_confirmed(plan: Plan, confirm: str) -> None:
    for code, detail in plan.obstacles:
        raise Refusal(409, "cannot_merge", detail, obstacle=code)
    if confirm != plan.fingerprint:
        detail = _("Nothing was merged. Look at what would move as it is now, and confirm that.")
        raise Refusal(409, "needs_confirmation", detail)


def _begin(merge: Merge, kept: Player, duplicate: Player) -> None:
    merge.status = Status.RUNNING
    merge.save(update_fields=["status"])
    telling.mark_read(telling.about("merge", merge.pk))
    Merge.objects.filter(kept=duplicate, status__in=[Status.ASKED, Status.DECLINED]).delete()
    for part in parts_of(kept, duplicate):
        part.begin()
    merge.refresh_from_db()
    enqueue("config.tasks.accounts.run_merge", merge.pk)
