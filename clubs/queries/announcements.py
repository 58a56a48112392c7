from typing import Any

from players.models import Club


def may_read(user: Any, club: Club) -> bool:
    """The club's page is public, but what it tells its members, juniors among them, is not."""
    if not user.is_authenticated:
        return False
    return user.is_superuser or club.memberships.filter(player=user.pk).exists()
