import sqlite3

from django.utils.translation import gettext as _

from web.refusals import Refusal


def explain(error: Exception) -> Refusal:
    """What to tell a user whose request the database could not take."""
    text = str(error).lower()
    if any(sign in text for sign in ("disk is full", "no space left", "disk i/o error")):
        detail = _(
            "The server's disk is full or cannot be written, so this was not saved. Nothing "
            "saved earlier is harmed. Try again once the operator has freed some space."
        )
        return Refusal(507, "disk_full", detail, retry_after=5)
    detail = _("The database cannot be used just now. Try again shortly.")
    return Refusal(503, "unavailable", detail, retry_after=1)


def is_damage(error: BaseException) -> bool:
    """Python's sqlite3 raises this class itself, and no subclass, for a corrupt or foreign file."""
    return sqlite3.DatabaseError in (type(error), type(error.__cause__))
