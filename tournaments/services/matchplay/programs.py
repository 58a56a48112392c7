"""Fixing which submission plays for each bot of a hosted event. The caller holds its lock."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from hosting.models import Submission
from players.models import Player
from tournaments.models import Entry, Tournament
from tournaments.queries.references import references_in
from tournaments.queries.submissions import choose, lacks_program, submissions_of
from tournaments.services.event_log import log
from tournaments.services.rights import SYSTEM
from web.refusals import Refusal


def pin(t: Tournament, entries: Iterable[Entry]) -> None:
    """For entries that begin to play. One whose submission is being checked is left waiting."""
    if not t.hosted:
        return
    bots = [e for e in entries if e.player.kind == Player.Kind.BOT and not e.hosted_version]
    sent = submissions_of(t, bots)
    for entry in bots:
        chosen = choose(t, entry, sent[entry.player_id])
        ready = chosen is not None and chosen.status == Submission.Status.READY
        entry.hosted_version = chosen.version if chosen and ready else ""
    Entry.everyone.bulk_update(bots, ["hosted_version"], batch_size=200)


def pin_at_start(t: Tournament) -> None:
    """A bot with nothing to play is left out, so that it is never paired and gets no bye."""
    if not t.hosted:
        return
    active = t.entries.filter(status=Entry.Status.ACTIVE)
    for entry in active.filter(lacks_program(t)):
        entry.status, entry.left_stage, entry.hosted_version = Entry.Status.WITHDRAWN, 1, ""
        entry.save(update_fields=["status", "left_stage", "hosted_version"])
        log(t, SYSTEM, "no_program", entry=entry)
    pin(t, [*active.select_related("player"), *references_in(t).values()])


def require_program(t: Tournament, entry: Entry) -> None:
    running = t.hosted and t.status != Tournament.Status.OPEN
    if running and t.entries.filter(lacks_program(t), pk=entry.pk).exists():
        detail = _("{name} has no working submission. Upload one first.")
        raise Refusal(409, "no_submission", detail.format(name=entry.player.name))
