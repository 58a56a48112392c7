"""Who may merge which accounts.

The duplicate is closed, so only someone who looks after it can ask. The kept account takes on its
results, so its holder must agree, unless the one who asks looks after that account too.
"""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from players.models import Merge, Player
from players.services import managed_accounts
from web import time
from web.refusals import Refusal, or_404

ASKED_FOR = timedelta(days=14)


def speaks_for(actor: Player, account: Player) -> bool:
    return actor == account or managed_accounts.managed_by(actor).filter(pk=account.pk).exists()


def require_may_ask(actor: Player, kept: Player, duplicate: Player) -> None:
    if not managed_accounts.managed_by(actor).filter(pk=duplicate.pk).exists():
        detail = (
            f"You do not look after {duplicate}, so you cannot close it. Keep it, and merge an "
            "account that you look after into it; or ask an administrator."
        )
        raise Refusal(403, "not_yours", detail, field="duplicate")
    if kept == duplicate:
        raise Refusal(400, "same_account", "These are one account. Name two.", field="keep")
    for field, account in ("duplicate", duplicate), ("keep", kept):
        if account.kind != Player.Kind.HUMAN:
            detail = f"{account} is not a person. Only people's accounts can be merged."
            raise Refusal(400, "humans_only", detail, field=field)
    if kept.closed_at:
        raise Refusal(409, "account_closed", "The account to keep has been closed.", field="keep")


def merges_of(actor: Player) -> QuerySet[Merge]:
    """Those that the actor may see."""
    managed = managed_accounts.managed_by(actor)
    theirs = Q(kept=actor) | Q(asked_by=actor) | Q(kept__in=managed) | Q(duplicate__in=managed)
    return _standing().filter(theirs).select_related("kept", "duplicate", "asked_by")


def waiting_for(holder: Player) -> QuerySet[Merge]:
    return _standing().filter(kept=holder, status=Merge.Status.ASKED).select_related("asked_by")


def _standing() -> QuerySet[Merge]:
    """A request that nobody answered lapses."""
    return Merge.objects.exclude(status=Merge.Status.ASKED, asked_at__lt=time.now() - ASKED_FOR)


def find_merge(actor: Player, merge_id: str) -> Merge:
    detail = _("There is no such merge. The request may have lapsed or been taken back.")
    return or_404(merges_of(actor).filter(pk=merge_id).first(), detail)


def require_may_answer(actor: Player, merge: Merge) -> None:
    if not speaks_for(actor, merge.kept):
        raise Refusal(403, "not_yours", _("Only the holder of the account that is kept can agree."))
