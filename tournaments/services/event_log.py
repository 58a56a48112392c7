"""The event's log."""

from typing import Any

from players.models import Player
from tournaments.log_wording import LOG_KINDS
from tournaments.models import Tournament
from tournaments.services.rights import System, account_of
from web.refusals import Refusal

MAX_REASON = 1000


def log(
    t: Tournament, actor: Player | System, kind: str, *, reason: str = "", **values: Any
) -> None:
    """`entry`, `match`, `old` and `new` go in their columns; the rest fills in the kind's text."""
    if len(reason) > MAX_REASON:
        raise Refusal(400, "invalid", f"Keep the reason to {MAX_REASON} characters.")
    about = {name: values.pop(name, None) for name in ("entry", "match", "old", "new")}
    if about["match"]:  # The title is kept with the entry, since a correction may remove the match.
        values["match"] = about["match"].title_values
    about |= {"actor": account_of(actor), "reason": reason, "action": LOG_KINDS[kind][0]}
    t.log.create(kind=kind, values=values, **about)
