"""Finding entrants and their matches by a part of a name, as the active viewer sees it."""

from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet
from django.utils.translation import ngettext

from players import lookup
from players.likeness import tagged_name
from tournaments.models import Entry, Match, Tournament
from web.refusals import Refusal

MOST_FOUND = 500


def entries_called(t: Tournament, text: str) -> list[int]:
    """A hidden name finds nobody, or a search would tell who stands behind a pseudonym."""
    by_account = lookup.matching(text, "player__")
    entries = Entry.everyone.filter(tournament=t).select_related("player")
    named = {entry.pk for entry in entries.filter(by_account) if not entry.player.is_hidden}
    if not tagged_name(text.strip()):
        renamed = entries.filter(~Q(alias="") | Q(player__listed=False))
        named |= {entry.pk for entry in renamed if lookup.is_part_of(text, entry.plain_label)}
    return sorted(named)


def matches_of(t: Tournament, text: str) -> QuerySet[Match]:
    entries = entries_called(t, text)
    if len(entries) > MOST_FOUND:
        detail = ngettext(
            "That fits more than {count} entrant. Give more of the name.",
            "That fits more than {count} entrants. Give more of the name.",
            MOST_FOUND,
        ).format(count=MOST_FOUND)
        raise Refusal(400, "invalid", detail)
    seated = (Q(**{f"lineup__{seat}__in": entries}) for seat in range(t.variant.seats))
    return t.matches.filter(reduce(or_, seated)) if entries else t.matches.none()
