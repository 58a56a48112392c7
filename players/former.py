"""What people were known by before their accounts were merged, for imports that still say so."""

from collections import defaultdict

from django.db.models import QuerySet

from players.models import Merge, Player


class FormerAccounts:
    """The duplicates that were merged into any of `among`, fetched once."""

    def __init__(self, among: QuerySet[Player]) -> None:
        merged = Merge.objects.filter(
            kept__in=among.values("pk"), duplicate__closed_at__isnull=False
        )
        self.merges = list(merged.select_related("kept", "duplicate").order_by("asked_at"))
        self.by_account = {merge.duplicate.name.lower(): merge.kept for merge in self.merges}
        self._of: dict[int, list[Merge]] = defaultdict(list)
        for merge in self.merges:
            self._of[merge.kept_id].append(merge)

    def labels(self, account: Player) -> list[str]:
        return [merge.former_label for merge in self._of[account.pk] if merge.former_label]

    def addresses(self, account: Player) -> list[str]:
        """Each was confirmed, or given by an organiser."""
        return [merge.former_email for merge in self._of[account.pk] if merge.former_email]

    def has_other_address(self, account: Player, email: str) -> bool:
        """Whether a list that gives this address seems to mean someone else."""
        return bool(email and account.email) and email not in (
            account.email,
            *self.addresses(account),
        )
