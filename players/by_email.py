"""Signing in with an email address in place of the account name."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _

from players.models import Player
from web.refusals import Refusal

# A family may share an address. Each account that is tried costs a slow hash.
MOST_ACCOUNTS_TRIED = 3


class EmailBackend:
    """The password says which account is meant, so the address need not be confirmed."""

    def authenticate(
        self, request: HttpRequest | None, username: str = "", password: str = ""
    ) -> Player | None:
        if "@" not in username:
            return None
        holders = Player.objects.filter(email=username.lower(), kind="human", is_active=True)
        holders = holders.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
        # Strangers who type the address into their own accounts cannot push its holder out.
        tried = holders.order_by("-email_confirmed", "-email_vouched", "pk")[:MOST_ACCOUNTS_TRIED]
        fitting = [player for player in tried if player.check_password(password)]
        if len(fitting) > 1:
            detail = _("Several accounts have this address and password. Give the account name.")
            raise Refusal(400, "ambiguous_player", detail, field="username")
        if fitting:
            return fitting[0]
        # A failure takes equally long however many accounts have the address.
        for _attempt in range(MOST_ACCOUNTS_TRIED - len(tried)):
            make_password(password)
        raise PermissionDenied
