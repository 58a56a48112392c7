"""What may be the name of an account."""

import re

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from players.visibility import PSEUDONYM_PREFIX
from web.refusals import Refusal, bad_field

NAME_LENGTH = 40
CLOSED_PREFIX = "closed-"

# ASCII only, so that no two names look alike and both databases fold case the same way.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")
RESERVED_PREFIXES = ("house-", CLOSED_PREFIX, PSEUDONYM_PREFIX)


def check_name(name: str) -> None:
    """Refuse a name that no new account may have. Whether it is taken is not checked."""
    if len(name) > NAME_LENGTH or not _NAME.fullmatch(name):
        raise bad_field(
            "name",
            ngettext(
                "An account name has 1 to {count} character: letters a to z, digits, "
                "and after the first also '-', '_' and '.'. A display name may be in any script.",
                "An account name has 1 to {count} characters: letters a to z, digits, "
                "and after the first also '-', '_' and '.'. A display name may be in any script.",
                NAME_LENGTH,
            ).format(count=NAME_LENGTH),
        )
    for prefix in RESERVED_PREFIXES:
        if name.lower().startswith(prefix):
            detail = _("Names starting with '{prefix}' are reserved. Choose another.")
            raise Refusal(400, "reserved_name", detail.format(prefix=prefix), field="name")
