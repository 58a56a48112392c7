"""The last step of closing an account. config.account_data.closing takes the others."""

from django.db import transaction
from django.utils.translation import gettext_noop

from players.account_names import CLOSED_PREFIX
from players.models import Identity, Player, Preferences
from players.services import namesakes, tokens
from web import time

# Stored in English, and translated where they are shown.
LABEL = gettext_noop("Closed account")
MERGED_LABEL = gettext_noop("Merged account")


def erase(player: Player, merged_into: Player | None = None) -> None:
    """Keep the row, and nothing in it that says who it was or lets anyone in.

    A duplicate keeps its name, hidden, until the account that it was merged into is closed too.
    """
    blank = Player(
        pk=player.pk,
        name=f"{CLOSED_PREFIX}{player.pk}",
        display_name=LABEL,
        kind=player.kind,
        is_active=False,
        closed_at=time.now(),
        merged_into_id=player.merged_into_id,
    )
    if merged_into:
        blank.name, blank.display_name = player.name, MERGED_LABEL
        blank.merged_into, blank.listed = merged_into, False
    blank.set_unusable_password()
    with transaction.atomic():
        # Saving a fresh instance resets every other column, those added later included.
        blank.save(force_update=True)
        namesakes.refresh([player])
        tokens.tokens_of(player).delete()
        player.links.all().delete()
        Identity.objects.filter(player=player).delete()
        if not merged_into:
            player.keyholders.all().delete()
            player.keys_held.all().delete()
            player.notifications.all().delete()
        Preferences.objects.filter(player=player).delete()
        player.letters.all().delete()
        Player.objects.filter(created_by=player).update(created_by=None)
    player.refresh_from_db()
